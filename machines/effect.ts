import { fromPromise } from "xstate";

/** Something that a chart asks the outside world to do. Input and output are plain JSON. */
export type Effect<Input, Output> = (input: Input, signal: AbortSignal) => Promise<Output>;

export type InputOf<Task> = Task extends Effect<infer Input, unknown> ? Input : never;
export type OutputOf<Task> = Task extends Effect<never, infer Output> ? Output : never;

/** Stands for an effect in `setup()` until the real one arrives through `provide`. */
export function declared<Task>() {
  return fromPromise<OutputOf<Task>, InputOf<Task>>(() => new Promise(() => {}));
}

/** An action or a guard whose `params` are the output of the effect that has just ended. */
export function withOutput<const Type extends string>(type: Type) {
  return { type, params: <Output>({ event }: { event: { output: Output } }) => event.output };
}

/** An action or a guard whose `params` are the event. */
export function withEvent<const Type extends string>(type: Type) {
  return { type, params: <Event>({ event }: { event: Event }) => event };
}

export function withParams<const Type extends string, const Params>(type: Type, params: Params) {
  return { type, params };
}
