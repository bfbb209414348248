import { fromPromise } from "xstate";
import type { Effect } from "../../../machines/effect.ts";
import { itemMachine } from "../../../machines/item/item-machine.ts";
import { loopMachine } from "../../../machines/loop/loop-machine.ts";
import { queueMachine } from "../../../machines/queue/queue-machine.ts";
import { capture, execute, prepare, probe } from "./attempting.ts";
import { inspect } from "./inspect.ts";
import { land } from "./landing.ts";
import { loopEffects } from "./loop-effects.ts";
import { park, recover } from "./parking.ts";
import { addFindings, review } from "./review.ts";
import type { RunScope } from "./run-scope.ts";
import { stack } from "./stack.ts";
import { Verifier } from "./verifier.ts";

/** The charts with their real effects. None begins before `flush` has written its transition. */
export function loopLogic(scope: RunScope, flush: () => void): typeof loopMachine {
  function actor<Input, Output>(
    effect: Effect<Input, Output>,
    subjectOf: (input: Input) => string = () => "loop",
  ) {
    return fromPromise<Output, Input>(async ({ input, signal }) => {
      // XState starts an actor in the middle of the transition that leads to it.
      await Promise.resolve();
      flush();
      return scope.running.run(subjectOf(input), signal, () => effect(input, signal));
    });
  }

  function itemActor<Input extends { itemId: string }, Output>(
    effect: (scope: RunScope, input: Input, signal: AbortSignal) => Promise<Output>,
  ) {
    return actor<Input, Output>(
      (input, signal) => effect(scope, input, signal),
      ({ itemId }) => `item ${itemId}`,
    );
  }

  const loop = loopEffects(scope);
  const verifier = new Verifier(scope);
  return loopMachine.provide({
    actors: {
      open: actor(loop.open),
      usageCheck: actor(loop.usageCheck),
      select: actor(loop.select),
      wait: actor(loop.wait),
      sleep: actor(loop.sleep),
      review: actor((request, signal) => review(scope, request, signal)),
      addFindings: actor((request) => addFindings(scope, request)),
      close: actor(loop.close),
      queue: queueMachine.provide({
        actors: {
          stack: actor(
            (request) => stack(scope, request),
            () => "queue",
          ),
          awaitCapacity: actor(verifier.awaitCapacity, () => "queue"),
          verifyBase: actor(verifier.verifyBase, () => "queue"),
        },
      }),
      item: itemMachine.provide({
        actors: {
          prepare: itemActor(prepare),
          execute: itemActor(execute),
          capture: itemActor(capture),
          probe: itemActor(probe),
          inspect: itemActor(inspect),
          verify: actor(verifier.verify, ({ itemId }) => `item ${itemId}`),
          land: itemActor(land),
          recover: itemActor(recover),
          park: itemActor(park),
        },
      }),
    },
  });
}
