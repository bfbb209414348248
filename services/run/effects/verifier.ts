import { describeFailure, type Failure } from "../../../machines/item/failure.ts";
import type { ItemEffects } from "../../../machines/item/item-effects.ts";
import type { QueueEffects } from "../../../machines/queue/queue-setup.ts";
import { someOf } from "../../../schemas/text.ts";
import type { Work } from "../../../schemas/work.ts";
import { verifyCommit, type VerifyJob } from "../../attempt/verify-commit.ts";
import { queuedRefOf } from "../../store/parked.ts";
import { hasPassed, verifyKey } from "../../store/passed-trees.ts";
import { commandFor } from "../../store/paths.ts";
import { CapacityMeter } from "../../system/capacity.ts";
import { adviceOnRedBase } from "../../attempt/red-base.ts";
import { verifyWorkspace } from "../../workspace/pool.ts";
import { sandboxHint } from "../../workspace/sandbox/status.ts";
import { messageFor } from "./item-message.ts";
import { type Verified, verifyOnWorker } from "./on-workers.ts";
import type { RunScope } from "./run-scope.ts";

/** Runs verifies, each in the first workspace for verify that is free. */
export class Verifier {
  readonly #scope: RunScope;
  readonly #running = new Map<number, { ended: Promise<unknown>; signal: AbortSignal }>();
  readonly #meter = new CapacityMeter();

  constructor(scope: RunScope) {
    this.#scope = scope;
  }

  readonly verify: ItemEffects["verify"] = async ({ work, alone, ...order }, signal) => {
    const job = { ...order, message: messageFor(this.#scope, work), ref: queuedRefOf(work) };
    const { result } = await this.#meter.watch(() => this.#run(job, alone, signal));
    return result.kind === "failed"
      ? { ...result, failure: await this.#withHints(result.failure, work) }
      : result;
  };

  readonly awaitCapacity: QueueEffects["awaitCapacity"] = (_, signal) => this.#meter.spare(signal);

  readonly verifyBase: QueueEffects["verifyBase"] = async (request, signal) => {
    const { paths, options, branch } = this.#scope;
    const { itemId, commit, onto, sound, alone, failure: cause, isLastAttempt } = request;
    const byHook = cause.kind === "hook";
    // Before an item is blocked the base is verified in any case: a database may have gone down since.
    if (
      !byHook &&
      !isLastAttempt &&
      hasPassed(paths, await verifyKey(paths, commit, options.verifyCommand))
    )
      return {};
    const steps = byHook
      ? { message: messageFor(this.#scope, { itemId, agentMessages: [] }), command: "" }
      : {};
    const { result, advice } = await this.#run(
      { itemId, commit, onto, sound, baseline: true, ...steps },
      alone,
      signal,
    );
    if (result.kind !== "failed") return {};
    const lines = [
      `Verify was already failing before item ${itemId}, which stays pending. ${describeFailure(result.failure)}`,
      ...advice,
      `Make it pass on ${branch}, or correct profile.verify in .rauf.json. Try it with: ${commandFor(paths, "doctor", "--run-verify")}`,
    ];
    return { redBase: { itemId, message: lines.join("\n") } };
  };

  async #run(
    job: Omit<VerifyJob, "command">,
    alone: boolean,
    signal: AbortSignal,
  ): Promise<Verified> {
    const { options, branch, workers } = this.#scope;
    // One that was aborted may still hold a port.
    const inTheWay = () =>
      [...this.#running.values()].filter((other) => alone || other.signal.aborted);
    while (inTheWay().length > 0) await Promise.allSettled(inTheWay().map(({ ended }) => ended));
    signal.throwIfAborted();
    let number = 0;
    while (this.#running.has(number)) number++;
    const whole = { command: options.verifyCommand, branch, ...job };
    const ended = (
      workers && options.verifyCommand !== ""
        ? verifyOnWorker(this.#scope, workers, whole, signal)
        : this.#runHere(whole, number, signal)
    ).finally(() => this.#running.delete(number));
    this.#running.set(number, { ended, signal });
    return ended;
  }

  async #runHere(job: VerifyJob, number: number, signal: AbortSignal): Promise<Verified> {
    const workspace = verifyWorkspace(this.#scope, number, this.#scope.options.parallel);
    const result = await verifyCommit(this.#scope, workspace, job, signal);
    const isRedBase = job.baseline && result.kind === "failed";
    return { result, advice: isRedBase ? await adviceOnRedBase(workspace) : [] };
  }

  async #withHints(failed: Failure, { ignoredEdits }: Work): Promise<Failure> {
    const hints = [
      ignoredEdits &&
        `It ran without the ignored files that the agent wrote, since no commit has them: ${someOf(ignoredEdits.files)}.`,
      await sandboxHint(this.#scope.settings, failed.detail),
    ];
    return { ...failed, reason: [failed.reason, ...hints].filter(Boolean).join(" ") };
  }
}
