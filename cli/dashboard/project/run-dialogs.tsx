import type { ItemRow, BacklogAddress } from "../../../schemas/dashboard.ts";
import { useAction } from "../shell/action.tsx";
import { postAction } from "../shell/api.ts";
import { useDraft } from "../shell/draft.ts";
import { useView } from "../shell/live.ts";
import { Dialog } from "../shell/parts.tsx";

interface Props {
  place: BacklogAddress;
  onClose(this: void): void;
}

export function StartDialog({ place, items, onClose }: Props & { items: ItemRow[] }) {
  const { busy, problem, run } = useAction([items]);
  const { typed, field, discard } = useDraft(place, "start");
  const { defaults = {} } = useView("project", { ...place }).data ?? {};
  const review = field("review");
  /** An emptied field falls back to the marker's value, so it goes on showing that. */
  const setting = (
    name: "agent" | "model" | "parallel" | "iterations" | "maxCost",
    otherwise: string,
  ) => ({
    ...field(name, defaults[name]),
    placeholder: String(defaults[name] ?? otherwise),
  });
  function start(event: SubmitEvent) {
    event.preventDefault();
    const text = (name: string) => typed[name]?.trim() || undefined;
    const number = (name: string) => (text(name) ? Number(text(name)) : undefined);
    const flags = {
      agent: text("agent"),
      model: text("model"),
      parallel: number("parallel"),
      iterations: number("iterations"),
      maxCost: number("maxCost"),
      review: text("review") ? true : undefined,
    };
    run(() => postAction("start", { ...place }, flags).then(discard), onClose);
  }
  return (
    <Dialog title="Start a run" onClose={onClose}>
      <form onSubmit={start}>
        <p class="hint">The run goes on when this page and the server are closed.</p>
        <div class="fields">
          <label>
            Agent <input {...setting("agent", "The default")} />
          </label>
          <label>
            Model <input {...setting("model", "The agent's")} />
          </label>
        </div>
        <div class="fields">
          <label>
            Agents at once
            <input {...setting("parallel", "1")} type="number" min={1} max={64} />
          </label>
          <label>
            Iterations <input {...setting("iterations", "Auto")} type="number" min={1} />
          </label>
          <label>
            Cost limit, $
            <input {...setting("maxCost", "None")} type="number" min={0.01} step="any" />
          </label>
        </div>
        <label class="check">
          <input
            type="checkbox"
            checked={!!review.value}
            onInput={() => review.onInput({ currentTarget: { value: review.value ? "" : "on" } })}
          />
          Review the work afterwards
        </label>
        {problem}
        <footer>
          <button class="primary" disabled={busy}>
            Start the run
          </button>
        </footer>
      </form>
    </Dialog>
  );
}

export function StopDialog({ place, onClose }: Props) {
  const { busy, problem, run } = useAction();
  const cancel = (now: boolean) =>
    run(() => postAction("control", { ...place }, { type: "CANCEL", now }), onClose);
  return (
    <Dialog title="Stop the run" onClose={onClose}>
      <p class="hint">
        Nothing is lost either way: unfinished edits are parked, and come back when you resume.
      </p>
      {problem}
      <footer>
        <button disabled={busy} onClick={() => cancel(true)}>
          End the agents now
        </button>
        <button class="primary" disabled={busy} onClick={() => cancel(false)}>
          Let running items finish
        </button>
      </footer>
    </Dialog>
  );
}
