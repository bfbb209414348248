import { fromPromise } from "xstate";
import type { Effect } from "../../machines/effect.ts";
import { itemMachine } from "../../machines/item-machine.ts";
import { loopMachine } from "../../machines/loop-machine.ts";
import { itemEffects } from "./item-effects.ts";
import { loopEffects } from "./loop-effects.ts";
import type { RunScope } from "./run-scope.ts";

/** The charts with their real effects. None begins before `flush` has written its transition. */
export function loopLogic(scope: RunScope, flush: () => void): typeof loopMachine {
  function actor<Input, Output>(effect: Effect<Input, Output>) {
    return fromPromise<Output, Input>(async ({ input, signal }) => {
      // XState starts an actor in the middle of the transition that leads to it.
      await Promise.resolve();
      flush();
      signal.throwIfAborted();
      return effect(input, signal);
    });
  }

  const item = itemEffects(scope);
  const loop = loopEffects(scope);
  return loopMachine.provide({
    actors: {
      open: actor(loop.open),
      usageCheck: actor(loop.usageCheck),
      select: actor(loop.select),
      wait: actor(loop.wait),
      sleep: actor(loop.sleep),
      review: actor(loop.review),
      close: actor(loop.close),
      item: itemMachine.provide({
        actors: {
          prepare: actor(item.prepare),
          providerExecute: actor(item.providerExecute),
          stage: actor(item.stage),
          enqueue: actor(item.enqueue),
          verify: actor(item.verify),
          awaitTurn: actor(item.awaitTurn),
          land: actor(item.land),
          recover: actor(item.recover),
          park: actor(item.park),
          verifyBaseline: actor(item.verifyBaseline),
          release: actor(item.release),
        },
      }),
    },
  });
}
