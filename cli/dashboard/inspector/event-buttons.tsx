import { useState } from "preact/hooks";
import type { ProjectProps } from "../project/project.tsx";
import { Questions } from "../project/questions.tsx";
import { StopDialog } from "../project/run-dialogs.tsx";
import { useAction } from "../shell/action.tsx";
import { postAction } from "../shell/api.ts";
import { Dialog, Empty } from "../shell/parts.tsx";

/** The three events that a person can send to the loop. */
export function EventButtons(props: ProjectProps) {
  const { place, status } = props;
  const [dialog, setDialog] = useState<"cancel" | "answer">();
  const { busy, problem, run } = useAction([status.loopState, props.items]);
  const close = () => setDialog(undefined);
  const asking = status.backlogSummary.needsHuman > 0;
  return (
    <section>
      <div class="events">
        <button
          disabled={busy}
          onClick={() => run(() => postAction("control", { ...place }, { type: "RESUME" }))}
        >
          RESUME
        </button>
        <button disabled={!status.lock.alive} onClick={() => setDialog("cancel")}>
          CANCEL
        </button>
        <button disabled={!asking} onClick={() => setDialog("answer")}>
          ANSWER
        </button>
      </div>
      {problem}
      {dialog === "cancel" && <StopDialog place={place} onClose={close} />}
      {dialog === "answer" && (
        <Dialog title="Open questions" onClose={close}>
          <Questions {...props} />
          {!asking && <Empty>Every question is answered.</Empty>}
        </Dialog>
      )}
    </section>
  );
}
