// A worker's part: the same steps as in a local run, in a workspace of the worker's clone.
import path from "node:path";
import { readEnding } from "../../machines/item/agent-ending.ts";
import { messageOf, RaufError } from "../../schemas/error.ts";
import type { EventBody } from "../../schemas/events.ts";
import { resolveAgent } from "../agent/agent-choice.ts";
import { newTranscriptPath } from "../agent/transcripts.ts";
import { captureWork } from "../attempt/capture.ts";
import { openForAgent } from "../attempt/open-workspace.ts";
import { adviceOnRedBase } from "../attempt/red-base.ts";
import { notice, type Site, siteOf, usersSecrets } from "../attempt/site.ts";
import { runAgentIn } from "../attempt/start-agent.ts";
import { verifyCommit } from "../attempt/verify-commit.ts";
import type { Checkout } from "../git/checkout.ts";
import { commitHooksOf, readSettings } from "../git/settings.ts";
import { resolvePaths } from "../store/paths.ts";
import { jobTranscriptsFolder } from "../store/remote-files.ts";
import { listDirectory, readText, remove } from "../system/files.ts";
import { agentWorkspace, assertRoom, verifyWorkspace } from "../workspace/pool.ts";
import { sandboxStatus } from "../workspace/sandbox/status.ts";
import { gitOnFiles } from "../workspace/workspace.ts";
import type { AttemptTask, Job, JobResult, Progress, Reply, VerifyTask } from "./job.ts";
import { noteActivity } from "./progress.ts";
import { cannotCarry, LIST_UNCARRIED } from "./repository.ts";

/** Where one job runs. No other job of its kind has the same slot meanwhile. */
export interface JobSlot {
  checkout: Checkout;
  slot: number;
  /** How many slots the worker has of each kind. */
  slots: number;
  /** Holds the commit that the job makes. */
  ref: string;
  progress: Progress;
  signal: AbortSignal;
}

export async function doJob(job: Job, place: JobSlot): Promise<Reply> {
  const { checkout, slot, progress, signal } = place;
  const { task } = job;
  const events: EventBody[] = [];
  const folder = jobTranscriptsFolder(checkout, task.kind, slot);
  remove(folder);
  const outcome = await siteFor(job, checkout, folder, (event) => {
    events.push(event);
    if (event.type === "verify_started") progress.began = true;
  })
    .then((site) =>
      task.kind === "attempts" ? attempt(site, job, task, place) : verify(site, task, place),
    )
    .catch((error: unknown): JobResult => {
      signal.throwIfAborted();
      return { error: messageOf(error) };
    });
  const files = listDirectory(folder).map(
    (name) => [name, readText(path.join(folder, name)) ?? ""] as const,
  );
  remove(folder);
  return { ...outcome, progress, events, transcripts: Object.fromEntries(files) };
}

async function siteFor(job: Job, checkout: Checkout, transcripts: string, emit: Site["emit"]) {
  const { backlog, marker, options } = job;
  const inClone = (name: string) => path.join(checkout.top, name);
  const paths = { ...resolvePaths(inClone(backlog.project), inClone(backlog.root)), transcripts };
  const site = siteOf(paths, marker, options, { secrets: await usersSecrets(checkout), emit });
  const { active, message } = await sandboxStatus(site.settings);
  if (!active && options.sandbox !== "off") notice(site, message, undefined, "warning");
  return site;
}

async function attempt(
  site: Site,
  { marker, options }: Job,
  { provider, copy, request, record }: AttemptTask,
  { slot, ref, progress, signal }: JobSlot,
): Promise<JobResult> {
  const { paths, settings } = site;
  const agent = resolveAgent(provider, marker, options.provider);
  settings.secrets.push(...agent.secrets);
  const workspace = agentWorkspace(site, slot);
  const specs = copy.specs?.map((name) => path.resolve(paths.projectPath, name));
  await openForAgent(site, workspace, { ...copy, specs }, signal);
  progress.began = true;
  const result = await runAgentIn(workspace, agent, copy.itemId, {
    ...request,
    signal,
    transcriptPath: record && newTranscriptPath(paths, copy.itemId),
    onActivity: (activity) => noteActivity(progress, activity),
  });
  if (!record) return { agent: result };
  const ending = readEnding(result, true);
  const claim =
    ending.kind === "claim" && !signal.aborted ? { summary: ending.summary } : undefined;
  const { directory, records } = workspace;
  const capture = await captureWork(
    site,
    { ...record, ref, workspace: { directory, records } },
    claim,
  );
  assertRoom(workspace);
  const uncarried = await gitOnFiles(workspace, LIST_UNCARRIED);
  if (uncarried !== "") {
    capture.problems.push(cannotCarry(uncarried));
    capture.work.claim = undefined;
  }
  return { agent: result, capture };
}

async function verify(
  site: Site,
  { job, needsHooks }: VerifyTask,
  { checkout, slot, slots, ref, signal }: JobSlot,
): Promise<JobResult> {
  if (needsHooks && !commitHooksOf(checkout, await readSettings(checkout))) {
    throw new RaufError(
      "GIT_NOT_READY",
      `The run's checkout has git hooks for commits, and ${checkout.top} has none. Install them there, then resume.`,
    );
  }
  const workspace = verifyWorkspace(site, slot, slots);
  const verified = await verifyCommit(site, workspace, { ...job, ref }, signal);
  const isRedBase = job.baseline && verified.kind === "failed";
  return { verified, advice: isRedBase ? await adviceOnRedBase(workspace) : undefined };
}
