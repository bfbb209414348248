import path from "node:path";
import * as z from "zod";
import { renderReviewInstructions } from "../../artifacts/instructions.ts";
import type { Reviewed, ReviewRequest } from "../../machines/loop-effects.ts";
import { reviewPayloadSchema } from "../../schemas/agent.ts";
import { tryParseJson } from "../../schemas/json.ts";
import { oneLine } from "../../schemas/text.ts";
import { addItems } from "../backlog/add-items.ts";
import { WITHOUT_GIT_LOCATION, tryGit } from "../git/git.ts";
import { runProcess } from "../process/run-process.ts";
import { readInstructions } from "../prompt/prompt-text.ts";
import { reviewPrompt } from "../prompt/review-prompt.ts";
import { parkAndClear } from "./slots/clear.ts";
import { occupy } from "./slots/prepare.ts";
import type { Repository } from "./slots/repository.ts";
import type { RunScope } from "./run-scope.ts";
import { spawnAgent } from "./spawn-agent.ts";

const DIFF_BYTES = 64_000;

/** Has an agent read the finished items' diff, and adds an item for each fault that it finds. */
export async function review(
  scope: RunScope,
  request: ReviewRequest,
  signal: AbortSignal,
): Promise<Reviewed> {
  const { repository, marker } = scope;
  const { paths, store } = repository;
  const { items } = store.read();
  const added = items.filter((item) => item.reviewBatch === request.batch);
  if (added.length > 0)
    return { kind: "reviewed", findings: { itemsCreated: added.length, summary: "" } };

  const slot = repository.slot(0);
  await occupy(slot, "review", undefined, signal);
  const range = `${await startOfDiff(repository, request)}..${slot.record.base}`;
  const prompt = reviewPrompt({
    instructions: readInstructions(paths, "REVIEW.md") ?? renderReviewInstructions(marker.profile),
    items: items.filter((item) => request.itemIds.includes(item.id)),
    backlogFile: path.relative(paths.projectPath, paths.backlog),
    range,
    diff: await headOfDiff(repository, range),
  });
  const run = await spawnAgent(scope, slot, { ...request, prompt }, signal);
  await parkAndClear(slot, undefined, false);

  const { signal: said, failure, timedOut } = run.result;
  const outcome = { kind: "reviewed", run } as const;
  if (failure || timedOut || said.kind === "none") return outcome;
  if (said.kind === "done") {
    return {
      ...outcome,
      findings: { itemsCreated: 0, summary: said.summary ?? "Nothing needs fixing." },
    };
  }
  if (said.kind !== "review") return { ...outcome, problem: `The agent said: ${said.reason}` };
  const payload = reviewPayloadSchema.safeParse(tryParseJson(said.json));
  if (!payload.success) {
    return {
      ...outcome,
      problem: `Its findings are not valid: ${oneLine(z.prettifyError(payload.error), 300)}`,
    };
  }
  const source = { source: "review", reviewBatch: request.batch } as const;
  const created = await addItems(
    store,
    payload.data.items.map((item) => ({ ...item, ...source })),
  );
  return { ...outcome, findings: { itemsCreated: created.length, summary: payload.data.summary } };
}

/** The run's base, or an earlier commit if one of the items landed before it. */
async function startOfDiff(repository: Repository, { itemIds, since }: ReviewRequest) {
  const commits = await Promise.all(itemIds.map((id) => repository.commitOf(id)));
  const parents = commits.flatMap((commit) => (commit === undefined ? [] : `${commit}^`));
  const oldest = (starts: string[]) =>
    tryGit(repository.top, ["merge-base", "--octopus", "HEAD", ...starts]);
  const withBase = await oldest(since === null ? parents : [since, ...parents]);
  // The base is gone if the user has rewritten the history.
  return (withBase.ok ? withBase : await oldest(parents)).stdout;
}

async function headOfDiff({ top }: Repository, range: string): Promise<string> {
  let head = Buffer.alloc(0);
  await runProcess({
    binary: "git",
    args: [
      "diff",
      "--no-ext-diff",
      "--no-color",
      "--stat",
      "--patch",
      range,
      "--",
      ":!*backlog.json",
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
