import type { InputOf, OutputOf } from "../../../machines/effect.ts";
import { failure } from "../../../machines/item/failure.ts";
import type {
  AgentRun,
  Assignment,
  Attempt,
  Captured,
  ItemEffects,
} from "../../../machines/item/item-effects.ts";
import { someOf } from "../../../schemas/text.ts";
import { type Work, workFactsSchema } from "../../../schemas/work.ts";
import { captureWork } from "../../attempt/capture.ts";
import { openForAgent, specsOf } from "../../attempt/open-workspace.ts";
import { notice } from "../../attempt/site.ts";
import { findItem, mapItems, withStatus } from "../../backlog/transitions.ts";
import { changedPaths, setRef } from "../../git/trees.ts";
import { headOfBranch } from "../../landing/branch.ts";
import { carryOnto } from "../../landing/carry.ts";
import {
  type AttemptRecord,
  attemptRecords,
  writeAttemptRecord,
} from "../../store/attempt-record.ts";
import { backlogNameOf } from "../../store/own-paths.ts";
import { hasSameWording, newWorkRef, queuedRefOf, wordingOf } from "../../store/parked.ts";
import { checksum } from "../../system/safe-name.ts";
import { agentWorkspace, assertRoom } from "../../workspace/pool.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { adoptCapture, itemInProgress, parkedWorkOf, amendWork } from "./item-work.ts";
import { agentOnWorker } from "./on-workers.ts";
import { promptFor } from "./prompt-for.ts";
import type { RunScope } from "./run-scope.ts";
import { spawnAgent } from "./spawn-agent.ts";

const PROBE =
  "This only checks that you can be reached. Use no tool, and answer with the one word RAUF_DONE.\n";
const PROBE_MINUTES = 5;

type Prepare = ItemEffects["prepare"];

export async function prepare(
  scope: RunScope,
  { itemId, provider, onto, isRetry }: InputOf<Prepare>,
): Promise<OutputOf<Prepare>> {
  await scope.store.update((backlog) =>
    mapItems(backlog, (item) =>
      item.id === itemId && item.status === "pending" ? withStatus(item, "in_progress") : item,
    ),
  );
  const item = itemInProgress(scope, itemId);
  if (!item) return { withdrawn: true };
  const refusal = await scope.agents.refusalOf(provider, scope.projectPath);
  if (refusal !== undefined) return { refusal };
  const [base, parked] = await Promise.all([
    onto ?? headOfBranch(scope.checkout, scope.branch),
    parkedWorkOf(scope, item),
  ]);
  const wording = wordingOf(item);
  if (!parked) {
    const missing = `The parked work of item ${itemId} is not in this repository, so it starts clean. It is ${item.parkedWork} in the clone where the item last ran.`;
    if (item.parkedWork !== undefined) notice(scope, missing, itemId, "warning");
    return { base, wording };
  }
  if (parked.claim && !isRetry && hasSameWording(parked, item))
    return { base, wording, work: parked };
  if (parked.base === base && !parked.claim) return { base, wording, work: parked };
  const { tree, conflicts } = await carryOnto(scope.checkout, parked, base);
  const carried = {
    base,
    tree,
    claim: undefined,
    conflicts: [...new Set([...parked.conflicts, ...conflicts])],
  };
  return { base, wording, work: await amendWork(scope, parked, carried) };
}

export async function execute(
  scope: RunScope,
  attempt: Attempt,
  signal: AbortSignal,
): Promise<AgentRun> {
  const { paths, checkout, branch } = scope;
  const { itemId, slot, provider, start } = attempt;
  const { base, work } = start;
  const item = findItem(scope.store.read(), itemId);
  const workspace = agentWorkspace(scope, slot);
  const record = recordOf(scope, attempt, workspace);
  // The queue lets go of its commit when the item that it was made for lands.
  if (attempt.onto !== undefined && !work) await setRef(checkout.top, queuedRefOf(record), base);
  if (scope.workers) {
    // The workspace is on the worker, so the notes of earlier items are read from the checkout.
    const here = { ...workspace, directory: checkout.top };
    const prompt = await promptFor(scope, here, item, { ...attempt, continues: false });
    const copy = {
      itemId,
      branch,
      base,
      tree: work?.tree,
      ignoredEdits: work?.ignoredEdits?.folder,
      specs: item.specReferences,
    };
    const job = { copy, record, commit: work?.commit ?? base };
    return agentOnWorker(scope, scope.workers, { ...attempt, prompt }, job, signal);
  }
  const specs = specsOf(paths, item);
  await openForAgent(
    scope,
    workspace,
    { itemId, branch, base, tree: work?.tree, ignoredEdits: work?.ignoredEdits?.folder, specs },
    signal,
  );
  writeAttemptRecord(checkout, record);

  const wording = checksum(
    JSON.stringify([item.title, item.description, item.acceptanceCriteria, item.notes]),
  );
  const conversationId =
    attempt.conversation?.wording === wording ? attempt.conversation.id : undefined;
  const prompt = await promptFor(scope, workspace, item, {
    ...attempt,
    continues: conversationId !== undefined,
  });
  const run = await spawnAgent(scope, workspace, { ...attempt, prompt, conversationId }, signal);
  const id = run.result.conversationId;
  return { ...run, conversation: id === undefined ? undefined : { id, provider, slot, wording } };
}

export async function capture(
  scope: RunScope,
  {
    itemId,
    slot,
    start,
    claim,
    left,
  }: Attempt & Pick<AgentRun, "left"> & { claim?: Work["claim"] },
): Promise<Captured> {
  const captured = left ?? (await captureHere(scope, itemId, claim));
  assertRoom(agentWorkspace(scope, slot));
  const problems = [...captured.problems];
  let { work } = captured;
  const arisen = work.conflicts.filter((name) => !start.work?.conflicts.includes(name));
  if (arisen.length > 0) {
    const reason = `The agent went back to an older commit, and its edits conflict with the newer ones, in ${someOf(arisen)}.`;
    const failed = claim && failure("conflict", reason, problems.join("\n"));
    return { work, edited: captured.edited, failure: failed };
  }
  if (work.conflicts.length > 0) {
    const marked = await changedPaths(
      scope.checkout.top,
      work.base,
      work.tree,
      "-G",
      "^(<{7}|>{7}|[|]{7}) ",
    );
    const conflicts = marked.filter((name) => work.conflicts.includes(name));
    if (conflicts.length > 0) problems.push(`Conflict markers are still in ${someOf(conflicts)}.`);
    work = await amendWork(scope, work, {
      conflicts,
      claim: conflicts.length > 0 ? undefined : work.claim,
    });
  }
  const [reason = "", ...more] = problems;
  return {
    work,
    edited: captured.edited,
    failure: claim && reason ? failure("work", reason, more.join("\n")) : undefined,
  };
}

async function captureHere(scope: RunScope, itemId: string, claim: Work["claim"]) {
  const record = attemptRecords(scope.checkout).find((other) => other.itemId === itemId);
  if (!record) throw new Error(`No agent has worked on item ${itemId}.`);
  const captured = await captureWork(scope, record, claim);
  await adoptCapture(scope, record, captured);
  return captured;
}

/** What the agent does to the workspace meanwhile is not captured. */
export async function probe(
  scope: RunScope,
  assignment: Assignment,
  signal: AbortSignal,
): Promise<AgentRun> {
  const { itemId, provider } = assignment;
  const run = await sendProbe(scope, assignment, signal);
  scope.emit({ type: "probe_finished", itemId, provider, ...run.result.spend });
  return run;
}

async function sendProbe(
  scope: RunScope,
  { slot, provider, model }: Assignment,
  signal: AbortSignal,
): Promise<AgentRun> {
  const request = {
    itemId: "probe",
    provider,
    model,
    prompt: PROBE,
    timeoutMinutes: PROBE_MINUTES,
    isSilent: true,
  };
  if (!scope.workers) return spawnAgent(scope, agentWorkspace(scope, slot), request, signal);
  const base = await headOfBranch(scope.checkout, scope.branch);
  const job = { copy: { itemId: request.itemId, base }, commit: base };
  return agentOnWorker(scope, scope.workers, request, job, signal);
}

function recordOf(
  { paths }: RunScope,
  { itemId, slot, start }: Attempt,
  { directory, records }: Workspace,
): AttemptRecord {
  const { base, work, wording } = start;
  const earlier = work ? [...work.earlier, work.ref] : [];
  return {
    itemId,
    slot,
    backlog: backlogNameOf(paths),
    workspace: { directory, records },
    base,
    tree: work?.tree ?? `${base}^{tree}`,
    facts: workFactsSchema.parse({ ...work, itemId, wording, earlier }),
    ref: newWorkRef(paths, itemId),
  };
}
