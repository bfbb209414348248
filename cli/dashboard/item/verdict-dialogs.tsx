import { useEffect, useState } from "preact/hooks";
import type { BacklogAddress } from "../../../schemas/dashboard.ts";
import { someOf } from "../../../schemas/text.ts";
import { useAction } from "../shell/action.tsx";
import { postAction } from "../shell/api.ts";
import { useDraft } from "../shell/draft.ts";
import { Dialog } from "../shell/parts.tsx";

interface Props {
  place: BacklogAddress;
  id: string;
  onClose(this: void): void;
}

export function ReworkDialog({ place, id, onClose }: Props) {
  const { typed, field, discard } = useDraft(place, `rework ${id}`);
  const { busy, problem, run } = useAction([typed.feedback]);
  function rework(event: SubmitEvent) {
    event.preventDefault();
    run(() => postAction("rework", { ...place, id }, typed).then(discard), onClose);
  }
  return (
    <Dialog title={`Rework item ${id}`} onClose={onClose}>
      <form onSubmit={rework}>
        <p class="hint">The item is pending again, and its next agent gets your feedback.</p>
        <label>
          Feedback <textarea {...field("feedback")} rows={5} required autofocus />
        </label>
        {problem}
        <footer>
          <button class="primary" disabled={busy}>
            Reopen it
          </button>
        </footer>
      </form>
    </Dialog>
  );
}

export function RejectDialog({ place, id, onClose }: Props) {
  const { typed, field, discard } = useDraft(place, `reject ${id}`);
  const { busy, problem, run } = useAction();
  const [dependents, setDependents] = useState<string[]>();
  const send = (body: object) => postAction("reject", { ...place, id }, body);
  useEffect(() => run(async () => setDependents((await send({ dryRun: true })).dependents)), []);
  function reject(event: SubmitEvent) {
    event.preventDefault();
    run(() => send(typed).then(discard), onClose);
  }
  return (
    <Dialog title={`Reject item ${id}`} onClose={onClose}>
      <form onSubmit={reject}>
        <p class="hint">
          Its change leaves the branch by a revert, which must pass verify. Its work is kept, and it
          does not run again until you unblock it.
        </p>
        {!!dependents?.length && (
          <p class="callout warning">
            These landed items depend on it, and stay: {someOf(dependents)}.
          </p>
        )}
        <label>
          Reason <textarea {...field("reason")} rows={3} autofocus />
        </label>
        {problem}
        <footer>
          <button class="primary" disabled={busy || !dependents}>
            {busy && dependents ? "Verifying the revert…" : "Revert it"}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
