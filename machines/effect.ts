import { fromPromise } from "xstate";

/** Something that a chart asks the outside world to do. Input and output are plain JSON. */
export type Effect<Input, Output> = (input: Input, signal: AbortSignal) => Promise<Output>;

export type InputOf<Work> = Work extends Effect<infer Input, unknown> ? Input : never;
export type OutputOf<Work> = Work extends Effect<never, infer Output> ? Output : never;

/** The events with which XState tells a chart how one of its effects ended. */
export type EffectEvent<Output> =
  | { type: `xstate.done.actor.${string}`; output: Output }
  | { type: `xstate.error.actor.${string}`; error: unknown };

/** Stands for an effect in `setup()` until the real one arrives through `provide`. */
export function declared<Work>() {
  return fromPromise<OutputOf<Work>, InputOf<Work>>(() => new Promise(() => {}));
}
