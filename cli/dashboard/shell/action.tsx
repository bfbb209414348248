import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../../schemas/error.ts";
import { Icon } from "./icon.tsx";
import { refresh } from "./live.ts";

/**
 * Runs what a button asks for, once however often it is clicked, until the page shows the result.
 * `problem` says why it was refused, until it is dismissed or `circumstances` change.
 */
export function useAction(circumstances: unknown[] = []) {
  const [state, setState] = useState<{ busy?: boolean; error?: string }>({});
  const running = useRef(false);
  const dismiss = () => setState(({ busy }) => ({ busy }));
  useLayoutEffect(dismiss, circumstances);

  async function perform(task: () => Promise<unknown>, then?: () => void) {
    running.current = true;
    setState({ busy: true });
    const error = await task().then(() => undefined, messageOf);
    await refresh(["backlog", "run"]);
    // The page is drawn first, so that what the task itself has changed does not dismiss its refusal.
    await new Promise((resolve) => setTimeout(resolve));
    running.current = false;
    setState({ error });
    if (error === undefined) then?.();
  }

  return {
    busy: state.busy,
    run(this: void, task: () => Promise<unknown>, then?: () => void) {
      if (!running.current) void perform(task, then);
    },
    problem: state.error && (
      <div class="callout danger refusal">
        <p role="alert">{state.error}</p>
        <button type="button" class="quiet" title="Dismiss" onClick={dismiss}>
          <Icon name="close" />
        </button>
      </div>
    ),
  };
}
