import "./timeline.css";
import { useMemo } from "preact/hooks";
import type { AttemptSpan, Span } from "../../../schemas/timeline.ts";
import { oneLine } from "../../../schemas/text.ts";
import type { ProjectProps } from "../project/project.tsx";
import { RunChoice } from "../project/run-choice.tsx";
import { Legend, OUTCOMES } from "../shell/badges.tsx";
import { clock } from "../shell/clock.ts";
import { useNow, useView } from "../shell/live.ts";
import { Empty, Problem } from "../shell/parts.tsx";
import { go, linkWith } from "../shell/route.ts";
import { useZoom } from "../shell/zoom.tsx";
import { AttemptList, linkToFailure, shownAs } from "./attempt-list.tsx";

const TICK_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600];

export function Timeline(props: ProjectProps) {
  const { place, route } = props;
  const page = Number(route.page ?? 0);
  const setPage = (to: number) => go({ page: to > 0 ? String(to) : undefined });
  const { data, error } = useView("timeline", { ...place, run: route.run, page }, "run");
  const { zoom, buttons } = useZoom([1, 2, 4, 8, 16, 32], 1);
  const { attempts = [], earlier = 0, later = 0 } = data ?? {};
  const second = Math.ceil(useNow(attempts.some(({ end }) => end === undefined)) / 1000);
  const lanes = useMemo(
    () => (
      <>
        <Lanes attempts={attempts} now={second * 1000} zoom={zoom} />
        <AttemptList attempts={attempts} now={second * 1000} />
      </>
    ),
    [data, second, zoom, location.hash],
  );
  return (
    <section class="panel">
      <div class="toolbar">
        <RunChoice {...props} />
        <Legend
          outcomes={[
            "done",
            "in_progress",
            "needs_human",
            "failed",
            "blocked",
            "deferred",
            "interrupted",
          ]}
        />
        {earlier > 0 && <button onClick={() => setPage(page + 1)}>{earlier} earlier</button>}
        {later > 0 && <button onClick={() => setPage(page - 1)}>{later} later</button>}
        {buttons}
      </div>
      <Problem text={error} />
      {attempts.length > 0 ? lanes : data && <Empty>No attempt has been made in this run.</Empty>}
    </section>
  );
}

function Lanes({ attempts, now, zoom }: { attempts: AttemptSpan[]; now: number; zoom: number }) {
  const start = Math.min(...attempts.map((attempt) => attempt.start));
  const whole = { start, end: Math.max(start + 1000, ...attempts.map(({ end = now }) => end)) };
  const lanes = lanesOf(attempts);
  const position = (part: Span, { start: from, end: to = now }: Span) => {
    const percent = (ms: number) => `${(100 * ms) / (to - from || 1)}%`;
    return { left: percent(part.start - from), width: percent((part.end ?? now) - part.start) };
  };
  return (
    <>
      <div class="timeline">
        <div class="lanes-viewport">
          <div class="lanes" style={{ width: `${zoom * 100}%` }}>
            {ticks(whole, 6 * zoom).map(({ time, label }) => (
              <small class="tick" style={position({ start: time, end: time }, whole)}>
                {label}
              </small>
            ))}
            {lanes.map((lane) => (
              <div class="lane">
                {lane.map((attempt) => (
                  <a
                    key={attempt.seq}
                    class={`bar ${OUTCOMES[shownAs(attempt)].tone} ${attempt.endUnknown ? "open-ended" : ""}`}
                    style={position(attempt, whole)}
                    href={
                      linkToFailure(attempt) ??
                      (attempt.review ? undefined : linkWith({ item: attempt.itemId }))
                    }
                    title={oneLine(`${attempt.itemId} ${attempt.title}`)}
                  >
                    <code>{attempt.itemId}</code>
                    {attempt.phases.map((phase) => (
                      <i
                        class={`${phase.kind} ${phase.result?.passed === false ? "failed" : ""}`}
                        style={position(phase, attempt)}
                      />
                    ))}
                  </a>
                ))}
              </div>
            ))}
          </div>
        </div>
      </div>
      <p class="hint timeline-key">
        <span class="bar-key agent">agent at work</span>
        <span class="bar-key verify">verify</span>
        <span class="bar-key verify failed">failed verify</span>
      </p>
    </>
  );
}

/** Each attempt takes the first lane that is free. */
function lanesOf(attempts: AttemptSpan[]): AttemptSpan[][] {
  const lanes: AttemptSpan[][] = [];
  for (const attempt of attempts) {
    const free = lanes.find((lane) => (lane.at(-1)?.end ?? Infinity) <= attempt.start);
    if (free) free.push(attempt);
    else lanes.push([attempt]);
  }
  return lanes;
}

/** Round times within the span, `most` at most. */
function ticks({ start, end }: { start: number; end: number }, most: number) {
  const least = (end - start) / most / 1000;
  const step =
    1000 * (TICK_SECONDS.find((seconds) => seconds >= least) ?? Math.ceil(least / 3600) * 3600);
  const first = Math.ceil(start / step) * step;
  return Array.from({ length: Math.ceil((end - first) / step) }, (_, index) => {
    const time = first + index * step;
    return { time, label: clock(time).slice(0, step < 60_000 ? 8 : 5) };
  });
}
