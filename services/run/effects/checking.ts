import type { OutputOf } from "../../../machines/effect.ts";
import { describeFailure, type Failure, failure } from "../../../machines/item/failure.ts";
import type { Inspection, ItemEffects, VerifyResult } from "../../../machines/item/item-effects.ts";
import type { QueueEffects, StackRequest } from "../../../machines/queue/queue-setup.ts";
import type { Item } from "../../../schemas/backlog.ts";
import { someOf } from "../../../schemas/text.ts";
import type { Work } from "../../../schemas/work.ts";
import { verifyCommit, type VerifyJob } from "../../attempt/verify-commit.ts";
import { findItem } from "../../backlog/transitions.ts";
import { inspectWork } from "../../checks/inspect-work.ts";
import { commitAside, setRef } from "../../git/trees.ts";
import { headOfBranch } from "../../landing/branch.ts";
import { carryOnto } from "../../landing/carry.ts";
import { commitMessage } from "../../landing/commit-message.ts";
import { hasSameWording, queuedRefOf } from "../../store/parked.ts";
import { hasPassed, verifyKey } from "../../store/passed-trees.ts";
import { commandFor } from "../../store/paths.ts";
import { adviceOnRedBase } from "../../attempt/red-base.ts";
import { verifyWorkspace } from "../../workspace/pool.ts";
import { sandboxHint } from "../../workspace/sandbox/status.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { RunScope } from "./run-scope.ts";

const REFUSAL = /^\W*(no|nope|never|don'?t|do not)\b/i;

export const REWORDED = failure("reworded", "The item was reworded while its agent worked.");

export async function inspect(
  scope: RunScope,
  { itemId, work }: { itemId: string; work: Work },
): Promise<Inspection> {
  const {
    checkout,
    projectPath,
    marker,
    options: { verifyCommand },
  } = scope;
  const item = findItem(scope.store.read(), itemId);
  if (!hasSameWording(work, item)) return { failure: REWORDED, notes: [] };
  const protect = marker.options?.protect ?? [];
  const { failures, notes, weakened } = await inspectWork({
    checkout,
    projectPath,
    work,
    item,
    protect,
    verifyCommand,
  });
  const [reason, ...more] = failures;
  if (reason !== undefined) return { failure: failure("work", reason, more.join("\n")), notes };
  if (work.ignoredEdits) {
    const { files, folder } = work.ignoredEdits;
    notes.push(
      `The agent wrote ignored files, which are in no commit: ${someOf(files)}. Copies are in ${folder}`,
    );
  }
  if (!weakened || verifyCommand === "")
    return { notes: [...notes, ...(weakened ? [weakened.facts] : [])] };
  return isAllowed(weakened.files, work, item)
    ? { notes: [...notes, `${weakened.facts} A human has allowed that.`] }
    : { notes, weakened };
}

function isAllowed(files: string[], { askedAbout }: Work, { humanAnswer }: Item): boolean {
  return (
    humanAnswer !== undefined &&
    !REFUSAL.test(humanAnswer) &&
    files.every((file) => askedAbout.includes(file))
  );
}

export async function stack(
  { checkout, branch }: RunScope,
  request: StackRequest,
): Promise<OutputOf<QueueEffects["stack"]>> {
  const { work } = request;
  const onto = request.after ?? (await headOfBranch(checkout, branch));
  if (onto === work.base)
    return { ...request, stacked: { onto, commit: work.commit }, conflicts: [] };
  const { tree, conflicts } = await carryOnto(checkout, work, onto);
  const commit = await commitAside(
    checkout.top,
    { base: onto, tree },
    `Queued work of item ${request.itemId}`,
  );
  await setRef(checkout.top, queuedRefOf(work), commit);
  return { ...request, stacked: { onto, commit }, conflicts };
}

/** Runs verifies, each in the first workspace for verify that is free. */
export class Verifier {
  readonly #scope: RunScope;
  readonly #running = new Map<number, { ended: Promise<unknown>; signal: AbortSignal }>();

  constructor(scope: RunScope) {
    this.#scope = scope;
  }

  readonly verify: ItemEffects["verify"] = async ({ work, alone, ...order }, signal) => {
    const job = { ...order, message: this.#messageOf(work), ref: queuedRefOf(work) };
    const { result } = await this.#run(job, alone, signal);
    return result.kind === "failed"
      ? { ...result, failure: await this.#withHints(result.failure, work) }
      : result;
  };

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
      ? { message: this.#messageOf({ itemId, agentMessages: [] }), command: "" }
      : {};
    const { result, workspace } = await this.#run(
      { itemId, commit, onto, sound, baseline: true, ...steps },
      alone,
      signal,
    );
    if (result.kind !== "failed") return {};
    const lines = [
      `Verify was already failing before item ${itemId}, which stays pending. ${describeFailure(result.failure)}`,
      ...(await adviceOnRedBase(workspace)),
      `Make it pass on ${branch}, or correct profile.verify in .rauf.json. Try it with: ${commandFor(paths, "doctor", "--run-verify")}`,
    ];
    return { redBase: { itemId, message: lines.join("\n") } };
  };

  async #run(
    job: Omit<VerifyJob, "command">,
    alone: boolean,
    signal: AbortSignal,
  ): Promise<{ result: VerifyResult; workspace: Workspace }> {
    const { options, branch } = this.#scope;
    // One that was aborted may still hold a port.
    const inTheWay = () =>
      [...this.#running.values()].filter((other) => alone || other.signal.aborted);
    while (inTheWay().length > 0) await Promise.allSettled(inTheWay().map(({ ended }) => ended));
    signal.throwIfAborted();
    let number = 0;
    while (this.#running.has(number)) number++;
    const workspace = verifyWorkspace(this.#scope, number, options.parallel);
    const ended = verifyCommit(
      this.#scope,
      workspace,
      { command: options.verifyCommand, branch, ...job },
      signal,
    ).finally(() => this.#running.delete(number));
    this.#running.set(number, { ended, signal });
    return { result: await ended, workspace };
  }

  #messageOf({
    itemId,
    claim,
    agentMessages,
  }: Pick<Work, "itemId" | "claim" | "agentMessages">): string {
    const { paths, store, runId } = this.#scope;
    const { title } = findItem(store.read(), itemId);
    return commitMessage({
      backlog: paths.name,
      runId,
      itemId,
      title,
      summary: claim?.summary,
      agentMessages,
    });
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
