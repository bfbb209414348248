import path from "node:path";
import * as z from "zod";
import { renderReviewInstructions } from "../../../artifacts/instructions.ts";
import type { InputOf } from "../../../machines/effect.ts";
import type { LoopEffects, Reviewed, ReviewRequest } from "../../../machines/loop/loop-effects.ts";
import { type AgentResult, reviewPayloadSchema } from "../../../schemas/agent.ts";
import type { Item } from "../../../schemas/backlog.ts";
import { tryParseJson } from "../../../schemas/json.ts";
import { oneLine } from "../../../schemas/text.ts";
import { openForAgent } from "../../attempt/open-workspace.ts";
import { addItems } from "../../backlog/add-items.ts";
import { tryGit, WITHOUT_GIT_LOCATION } from "../../git/git.ts";
import { headOfBranch } from "../../landing/branch.ts";
import { findCommits } from "../../backlog/item-commits.ts";
import { runProcess } from "../../process/run-process.ts";
import { readInstructions } from "../../prompt/prompt-text.ts";
import { reviewPrompt } from "../../prompt/review-prompt.ts";
import { agentWorkspace } from "../../workspace/pool.ts";
import type { RunScope } from "./run-scope.ts";
import { spawnAgent } from "./spawn-agent.ts";

const DIFF_BYTES = 64_000;
const ID = "review";

/** Has an agent read the finished items' diff. What it does to its workspace is dropped. */
export async function review(
  scope: RunScope,
  request: ReviewRequest,
  signal: AbortSignal,
): Promise<Reviewed> {
  const { paths, store, marker, checkout, branch } = scope;
  if (addedBy(scope, request.batch).length > 0) return { findings: { items: [], summary: "" } };
  const items = store.read().items.filter((item) => request.itemIds.includes(item.id));
  const base = await headOfBranch(checkout, branch);
  const workspace = agentWorkspace(scope, 0);
  await openForAgent(scope, workspace, { itemId: ID, branch, base }, signal);
  const range = `${await startOfDiff(scope, items, request.since)}..${base}`;
  const prompt = reviewPrompt({
    instructions: readInstructions(paths, "REVIEW.md") ?? renderReviewInstructions(marker.profile),
    items,
    backlogFile: path.relative(paths.projectPath, paths.backlog),
    range,
    diff: await headOfDiff(checkout.top, range),
  });
  const run = await spawnAgent(
    scope,
    workspace,
    { ...request, itemId: ID, review: true, prompt },
    signal,
  );
  return { run, ...findingsIn(run.result) };
}

export async function addFindings(
  scope: RunScope,
  { findings, batch }: InputOf<LoopEffects["addFindings"]>,
) {
  await addItems(
    scope.store,
    findings.items.map((item) => ({ ...item, source: "review", reviewBatch: batch })),
  );
  return { itemsCreated: addedBy(scope, batch).length, summary: findings.summary };
}

function addedBy({ store }: RunScope, batch: string): Item[] {
  return store.read().items.filter((item) => item.reviewBatch === batch);
}

function findingsIn({ signal: said, failure, timedOut }: AgentResult): Reviewed {
  if (failure || timedOut || said.kind === "none") return {};
  if (said.kind === "done")
    return { findings: { items: [], summary: said.summary ?? "Nothing needs fixing." } };
  if (said.kind !== "review") return { complaint: `The agent said: ${said.reason}` };
  const { data: findings, error } = reviewPayloadSchema.safeParse(tryParseJson(said.json));
  return error
    ? { complaint: `Its findings are not valid: ${oneLine(z.prettifyError(error), 300)}` }
    : { findings };
}

/** The run's base, or an earlier commit if one of the items landed before it. */
async function startOfDiff({ paths, checkout }: RunScope, items: Item[], since: string | null) {
  const parents = [...(await findCommits(paths, items)).values()].map((commit) => `${commit}^`);
  const oldest = (starts: string[]) =>
    tryGit(checkout.top, ["merge-base", "--octopus", "HEAD", ...starts]);
  const withBase = await oldest(since === null ? parents : [since, ...parents]);
  // The base is gone if the user has rewritten the history.
  return (withBase.ok ? withBase : await oldest(parents)).stdout;
}

async function headOfDiff(top: string, range: string): Promise<string> {
  let head = Buffer.alloc(0);
  await runProcess({
    binary: "git",
    args: [
      ...["diff", "--no-ext-diff", "--no-color", "--stat", "--patch"],
      ...[range, "--", ":!*backlog.json"],
    ],
    cwd: top,
    env: WITHOUT_GIT_LOCATION,
    timeoutMs: 60_000,
    onStdout: (chunk) => {
      if (head.length < DIFF_BYTES) head = Buffer.concat([head, chunk]);
    },
  });
  return head.toString();
}
