import { useState } from "preact/hooks";
import { formatDuration, formatTime } from "../../../schemas/format.ts";
import { post } from "../shell/api.ts";
import { Progress, StateBadge } from "../shell/badges.tsx";
import { RunFacts } from "../shell/facts.tsx";
import { Icon } from "../shell/icon.tsx";
import { useNow, useView } from "../shell/live.ts";
import { Problem, useAction } from "../shell/parts.tsx";
import { folderName, go } from "../shell/route.ts";
import type { ProjectProps } from "./project.tsx";
import { StartDialog, StopDialog } from "./run-dialogs.tsx";

export function Heading({ place, status }: ProjectProps) {
  const [dialog, setDialog] = useState<"start" | "stop">();
  const { busy, error, run } = useAction();
  const { lock, loopState, sleepUntil, backlogSummary } = status;
  const { pending, inProgress, deferred } = backlogSummary;
  const resumable = lock.alive
    ? loopState === "SLEEPING_LIMIT"
    : loopState !== "IDLE" && (pending + inProgress + deferred > 0 || !!status.reviewPending);
  const resume = () => run(() => post("control", { ...place }, { type: "RESUME" }));
  const close = () => setDialog(undefined);

  return (
    <>
      <section class="heading">
        <div class="title">
          <h1 class="clip" title={place.project}>
            {folderName(place.project)}
          </h1>
          <StateBadge status={status} />
          <BacklogChoice place={place} />
        </div>
        <div class="buttons">
          {lock.alive ? (
            <button onClick={() => setDialog("stop")}>
              <Icon name="stop" /> Stop
            </button>
          ) : (
            <button class={resumable ? "" : "primary"} onClick={() => setDialog("start")}>
              {!resumable && <Icon name="play" />} Start
            </button>
          )}
          {resumable && (
            <button class="primary" disabled={busy} onClick={resume}>
              <Icon name="play" /> {lock.alive ? "Wake now" : "Resume"}
            </button>
          )}
        </div>
        <RunFacts status={status} />
        <Progress summary={backlogSummary} />
      </section>
      <Problem text={lock.alive ? undefined : error} />
      {status.stopping && status.activeItems.length > 0 && (
        <p class="callout info">Stopping. No further item will start.</p>
      )}
      {sleepUntil && <Sleep until={sleepUntil} live={lock.alive} />}
      {dialog === "start" && <StartDialog place={place} onClose={close} />}
      {dialog === "stop" && <StopDialog place={place} onClose={close} />}
    </>
  );
}

function BacklogChoice({ place }: Pick<ProjectProps, "place">) {
  const backlogs = useView("project", { ...place }).data?.backlogs ?? [];
  if (backlogs.every((backlog) => backlog === ".rauf")) return null;
  return (
    <select
      aria-label="Backlog"
      value={place.backlog}
      onChange={({ currentTarget }) => go({ backlog: currentTarget.value, run: undefined })}
    >
      {[...new Set([...backlogs, place.backlog])].map((backlog) => (
        <option value={backlog}>{backlog}</option>
      ))}
    </select>
  );
}

function Sleep({ until, live }: { until: string; live: boolean }) {
  const left = Date.parse(until) - useNow(true);
  return (
    <p class="callout warning">
      {live ? "Sleeping until" : "The usage limit lasts until"} {formatTime(until)}
      {left > 0 && `, which is in ${formatDuration(left)}`}.
    </p>
  );
}
