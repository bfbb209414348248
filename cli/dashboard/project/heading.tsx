import { useState } from "preact/hooks";
import { ItemDiff } from "../item/item-diff.tsx";
import { useAction } from "../shell/action.tsx";
import { postAction } from "../shell/api.ts";
import { BacklogProgress, StateBadge } from "../shell/badges.tsx";
import { Icon } from "../shell/icon.tsx";
import { useView } from "../shell/live.ts";
import { Dialog } from "../shell/parts.tsx";
import { folderName, go, RUN_START } from "../shell/route.ts";
import type { ProjectProps } from "./project.tsx";
import { StartDialog, StopDialog } from "./run-dialogs.tsx";
import { RunFacts } from "./run-facts.tsx";
import { RunNotices } from "./run-notices.tsx";

export function Heading(props: ProjectProps) {
  const { place, route, status, items } = props;
  const { lock, loopState, backlogSummary, run } = status;
  const [dialog, setDialog] = useState<"start" | "stop" | "diff">();
  const action = useAction([loopState, items]);
  const { pending, inProgress, deferred } = backlogSummary;
  const resumable = lock.alive
    ? run?.wait !== undefined && status.activeItems.every(({ state }) => state === "retrying")
    : loopState !== "IDLE" && (pending + inProgress + deferred > 0 || !!status.reviewPending);
  const resume = () => action.run(() => postAction("control", { ...place }, { type: "RESUME" }));
  const close = () => setDialog(undefined);

  return (
    <>
      <section class="heading">
        <div class="title">
          <h1 class="clip" title={place.project}>
            {folderName(place.project)}
          </h1>
          {route.run ? (
            <span class="badge neutral">Earlier run</span>
          ) : (
            <StateBadge status={status} />
          )}
          <BacklogChoice place={place} />
        </div>
        <div class="buttons">
          {!route.run && backlogSummary.done > 0 && (
            <button onClick={() => setDialog("diff")}>Changes</button>
          )}
          {route.run ? (
            <button onClick={() => go({ ...RUN_START, run: undefined })}>To the latest run</button>
          ) : lock.alive ? (
            <button onClick={() => setDialog("stop")}>
              <Icon name="stop" /> Stop
            </button>
          ) : (
            <button class={resumable ? "" : "primary"} onClick={() => setDialog("start")}>
              {!resumable && <Icon name="play" />} Start
            </button>
          )}
          {resumable && !route.run && (
            <button class="primary" disabled={action.busy} onClick={resume}>
              <Icon name="play" /> {lock.alive ? "Wake now" : "Resume"}
            </button>
          )}
        </div>
        <RunFacts {...props} />
        {!route.run && <BacklogProgress status={status} />}
      </section>
      {action.problem}
      {run && <RunNotices run={run} status={route.run ? undefined : status} />}
      {dialog === "start" && <StartDialog place={place} items={items} onClose={close} />}
      {dialog === "diff" && (
        <Dialog sheet title="Changes on this branch" onClose={close}>
          <ItemDiff query={{ ...place }} stage={String(backlogSummary.done)} />
        </Dialog>
      )}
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
      onChange={({ currentTarget }) =>
        go({ ...RUN_START, backlog: currentTarget.value, run: undefined })
      }
    >
      {[...new Set([...backlogs, place.backlog])].map((backlog) => (
        <option value={backlog}>{backlog}</option>
      ))}
    </select>
  );
}
