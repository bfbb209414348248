import path from "node:path";
import { renderInstructions } from "../../artifacts/instructions.ts";
import type { Effect } from "../../machines/effect.ts";
import type { Failure } from "../../machines/failure.ts";
import type { ItemEffects, Job, Verdict } from "../../machines/item-effects.ts";
import type { Item } from "../../schemas/backlog.ts";
import { dependenciesOf } from "../../schemas/item-facts.ts";
import { findItem, mapItems, withStatus } from "../backlog/transitions.ts";
import { tryGit } from "../git/git.ts";
import { itemPrompt } from "../prompt/item-prompt.ts";
import { readInstructions } from "../prompt/prompt-text.ts";
import { readText } from "../system/files.ts";
import { parkAndClear } from "./slots/clear.ts";
import { land, recoverLanding } from "./slots/land.ts";
import { prepare } from "./slots/prepare.ts";
import type { Repository } from "./slots/repository.ts";
import type { Slot } from "./slots/slot.ts";
import { awaitTurn, enqueue, stageWork } from "./slots/stack.ts";
import { verify, verifyBaseline } from "./slots/verify.ts";
import type { RunScope } from "./run-scope.ts";
import { spawnAgent } from "./spawn-agent.ts";

const DELIVERIES_SHOWN = 10;

/** What each actor of the item's chart does. */
export function itemEffects(scope: RunScope): ItemEffects {
  const { repository } = scope;
  const { store } = repository;

  function inSlot<Input extends Job, Output>(
    work: (slot: Slot, input: Input, signal: AbortSignal) => Promise<Output>,
  ): Effect<Input, Output> {
    return (input, signal) => {
      const slot = repository.slot(input.slot);
      return slot.inTurn(() => {
        signal.throwIfAborted();
        return work(slot, input, signal);
      });
    };
  }

  return {
    prepare: inSlot(async (slot, { itemId }, signal) => {
      await store.update((backlog) =>
        mapItems(backlog, (item) =>
          item.id === itemId && item.status === "pending" ? withStatus(item, "in_progress") : item,
        ),
      );
      const item = itemInProgress(repository, itemId);
      if (!item) return { kind: "withdrawn" };
      await prepare(slot, item, signal);
      return { kind: "prepared", claim: slot.record.claim };
    }),
    providerExecute: inSlot(async (slot, { provider, model, lastFailure }, signal) => {
      const prompt = await promptFor(scope, slot, lastFailure);
      return spawnAgent(scope, slot, { provider, model, prompt }, signal);
    }),
    stage: inSlot((slot, { claim }) => stageWork(slot, claim)),
    enqueue: inSlot((slot) => enqueue(slot)),
    verify: inSlot((slot, { again }, signal) => verify(slot, again, signal)),
    awaitTurn: inSlot((slot, _, signal) => awaitTurn(slot, signal)),
    land: inSlot((slot, _, signal) => land(slot, signal)),
    recover: inSlot(async (slot, { itemId }) => {
      const landed = await recoverLanding(slot, itemId).finally(() => slot.leaveQueue());
      return landed ?? { kind: "ok" };
    }),
    park: inSlot(async (slot, { itemId, verdict }) => {
      await parkAndClear(slot, itemInProgress(repository, itemId), verdict.keepsClaim ?? false);
      return { kind: "ok" };
    }),
    verifyBaseline: inSlot((slot, { itemId }, signal) => verifyBaseline(slot, itemId, signal)),
    release: inSlot(async (_, { itemId, verdict }) => {
      await store.update((backlog) =>
        mapItems(backlog, (item) =>
          item.id === itemId && item.status === "in_progress" ? judged(item, verdict) : item,
        ),
      );
      return { kind: "released", at: Date.now() };
    }),
  };
}

export function itemInProgress({ store }: Repository, itemId: string): Item | undefined {
  return store.read().items.find((item) => item.id === itemId && item.status === "in_progress");
}

function judged(item: Item, { kind, reason }: Verdict): Item {
  if (kind === "requeued") return withStatus(item, "pending");
  return withStatus(item, "blocked", {
    blockedReason: reason,
    ...(kind === "needs_human" && { needsHuman: true }),
    ...(kind === "deferred" && { deferred: true }),
  });
}

async function promptFor({ repository, marker }: RunScope, slot: Slot, lastFailure?: Failure) {
  const { paths, store } = repository;
  const { itemId, work, leftParked } = slot.record;
  const backlog = store.read();
  const item = findItem(backlog, itemId);
  return itemPrompt({
    instructions: readInstructions(paths, "RAUF.md") ?? renderInstructions(marker.profile),
    item,
    items: backlog.items,
    backlogFile: path.relative(paths.projectPath, paths.backlog),
    progressFile: path.relative(paths.projectPath, paths.progress),
    progress: readText(slot.locate(paths.progress)) ?? "",
    deliveries: await deliveriesTo(repository, item),
    lastFailure,
    hasEdits: work !== undefined,
    conflicts: slot.conflicts,
    leftParked,
    hasNeighbours: (repository.run.options.parallel ?? 1) > 1,
  });
}

async function deliveriesTo(repository: Repository, item: Item): Promise<string> {
  const dependencies = dependenciesOf(item).slice(0, DELIVERIES_SHOWN);
  const found = await Promise.all(dependencies.map((id) => repository.commitOf(id)));
  const commits = found.filter((commit) => commit !== undefined);
  if (commits.length === 0) return "";
  const show = ["show", "--no-show-signature", "--name-only", "--format=Commit %h %s%n%b"];
  const { stdout } = await tryGit(repository.top, [
    ...show,
    ...commits,
    "--",
    ".",
    ":!*backlog.json",
  ]);
  return stdout.replace(/^Rauf-\w+: .*$/gm, "").replace(/\n+/g, "\n");
}
