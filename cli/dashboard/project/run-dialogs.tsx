import type { Place } from "../../../schemas/dashboard.ts";
import { post } from "../shell/api.ts";
import { Dialog, fieldsOf, Problem, useAction } from "../shell/parts.tsx";

interface Props {
  place: Place;
  onClose(this: void): void;
}

export function StartDialog({ place, onClose }: Props) {
  const { busy, error, run } = useAction();
  function start(field: (name: string) => string) {
    const text = (name: string) => field(name).trim() || undefined;
    const number = (name: string) => (text(name) ? Number(text(name)) : undefined);
    const flags = {
      agent: text("agent"),
      model: text("model"),
      parallel: number("parallel"),
      iterations: number("iterations"),
      maxCost: number("maxCost"),
      review: text("review") ? true : undefined,
    };
    run(() => post("start", { ...place }, flags), onClose);
  }
  return (
    <Dialog title="Start a run" onClose={onClose}>
      <form onSubmit={(event) => start(fieldsOf(event))}>
        <p class="hint">The run goes on when this page and the server are closed.</p>
        <div class="fields">
          <label>
            Agent <input name="agent" placeholder="The project's" />
          </label>
          <label>
            Model <input name="model" placeholder="The project's" />
          </label>
        </div>
        <div class="fields">
          <label>
            Workers
            <input name="parallel" type="number" min={1} max={64} placeholder="One, in place" />
          </label>
          <label>
            Iterations <input name="iterations" type="number" min={1} placeholder="Automatic" />
          </label>
          <label>
            Cost limit, $
            <input name="maxCost" type="number" min={0.01} step={0.01} placeholder="None" />
          </label>
        </div>
        <label class="check">
          <input name="review" type="checkbox" /> Review the work afterwards
        </label>
        <Problem text={error} />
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
  const { busy, error, run } = useAction();
  const cancel = (now: boolean) =>
    run(() => post("control", { ...place }, { type: "CANCEL", now }), onClose);
  return (
    <Dialog title="Stop the run" onClose={onClose}>
      <p class="hint">
        Nothing is lost either way: unfinished edits are parked, and come back when you resume.
      </p>
      <Problem text={error} />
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
