import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Views } from "../../../schemas/dashboard.ts";
import { formatDuration, formatSpend, formatTime } from "../../../schemas/format.ts";
import { stageOf } from "../../../schemas/state-labels.ts";
import type { Query } from "../shell/api.ts";
import { useView } from "../shell/live.ts";
import { Empty, Problem } from "../shell/parts.tsx";

/** An agent's text goes to its transcript and is no event, so nothing announces it. */
const TRANSCRIPT_POLL_MS = 500;

export function TranscriptPane({ query, status }: { query: Query; status: Views["status"] }) {
  const active = status.activeItems.find(({ itemId }) => itemId === query.id);
  const { doing, spend } = status.activity.find(({ itemId }) => itemId === query.id) ?? {};
  const { data, error } = useView(
    "transcript",
    { ...query, stage: active?.state, doing },
    undefined,
    active && TRANSCRIPT_POLL_MS,
  );
  const attempts = useMemo(() => data?.map(attempt), [data]);
  return (
    <>
      <Problem text={error} />
      {active && (
        <p class="facts">
          <span class="dot info alive">{stageOf(active.state)}</span>
          <span>attempt {active.attempt}</span>
          <span>{active.provider}</span>
          <span>{spend && formatSpend(spend)}</span>
        </p>
      )}
      {data?.length === 0 && <Empty>No agent has worked on this item yet.</Empty>}
      {!!data?.length && <Tail>{attempts}</Tail>}
    </>
  );
}

function attempt({ startedAt, provider, model, entries, omitted }: Views["transcript"][number]) {
  return (
    <>
      <span class="entry start">
        {[formatTime(startedAt), provider, model].filter(Boolean).join(" · ")}
      </span>
      {omitted > 0 && (
        <span class="entry note">{omitted} earlier entries: see rauf log --item</span>
      )}
      {entries.map(({ kind, name, text }) => (
        <span class={`entry ${kind}`}>
          {kind === "tool" && <b>{name} </b>}
          {text}
        </span>
      ))}
    </>
  );
}

export function Verify({ result }: { result: Views["history"]["verify"] }) {
  if (!result) return <Empty>No verify command has run on this item.</Empty>;
  return (
    <>
      <p class={`dot ${result.passed ? "success" : "danger"}`}>
        The last run {result.passed ? "passed" : "failed"}, in {formatDuration(result.durationMs)}
      </p>
      <Tail>{result.outputTail || "It printed nothing."}</Tail>
    </>
  );
}

/** Output that stays scrolled to its end, unless the reader has scrolled away from it. */
function Tail({ children }: { children: ComponentChildren }) {
  const element = useRef<HTMLPreElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (following.current) element.current?.scrollTo(0, element.current.scrollHeight);
  }, [children]);
  return (
    <pre
      ref={element}
      class="output"
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        following.current = scrollHeight - scrollTop - clientHeight < 24;
      }}
    >
      {children}
    </pre>
  );
}
