// A job or a reply travels as a commit on the git remote. Its parents bring the trees along, and its
// one file holds the rest. That file is encrypted, since a remote may be public.
import { createCipheriv, createDecipheriv, randomBytes, randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import * as z from "zod";
import { RaufError } from "../../schemas/error.ts";
import { oneLine } from "../../schemas/text.ts";
import { git, tryGit } from "../git/git.ts";
import { NO_HOOKS } from "../git/trees.ts";
import { JOB_REFS } from "../store/remote-files.ts";
import type { Repository } from "./repository.ts";

const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const PAUSES_MS = [1000, 4000];
const PUSH = ["push", "--quiet", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"];
const FETCH = ["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc"];

/** All that Temporal is told of a job. */
export const ticketSchema = z.object({ id: z.uuid(), key: z.hex(), commit: z.hex() });
export type Ticket = z.infer<typeof ticketSchema>;

export async function packJob(top: string, job: object, commits: string[]): Promise<Ticket> {
  const key = randomBytes(32).toString("hex");
  return { id: randomUUID(), key, commit: await pack(top, key, job, commits) };
}

export function pushJob(repository: Repository, ticket: Ticket, signal: AbortSignal) {
  return talk(repository, PUSH, [`${ticket.commit}:${refOf(ticket, ticket.commit)}`], signal);
}

/**
 * The push also moves the job's own ref on to the reply. A remote changes a ref only from the value
 * that the pusher has seen, so of a reply and `removeParcels` at the same moment one fails. No ref is
 * left behind either way.
 */
export async function pushReply(
  repository: Repository,
  ticket: Ticket,
  reply: object,
  commits: string[],
): Promise<string> {
  const commit = await pack(repository.top, ticket.key, reply, [ticket.commit, ...commits]);
  const jobRef = refOf(ticket, ticket.commit);
  // An earlier worker may have replied, and died before Temporal knew. Without the ref the lease fails.
  const [seen] = /^\w+/.exec(await talk(repository, ["ls-remote"], [jobRef])) ?? [ticket.commit];
  const lease = `--force-with-lease=${jobRef}:${seen}`;
  const refspecs = [jobRef, refOf(ticket, commit)].map((ref) => `${commit}:${ref}`);
  await talk(repository, [...PUSH, "--atomic", lease], refspecs);
  return commit;
}

/** Only who has the job's key can have written the content, so its type is trusted. */
export async function fetchParcel<Content>(repository: Repository, ticket: Ticket, commit: string) {
  await talk(repository, FETCH, [refOf(ticket, commit)]);
  const file = await git(repository.top, ["cat-file", "blob", `${commit}:parcel`]);
  const bytes = Buffer.from(file, "base64");
  const key = Buffer.from(ticket.key, "hex");
  const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES));
  decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
  const text = [decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()];
  return z.custom<Content>().parse(JSON.parse(Buffer.concat(text).toString()));
}

/** No clone has refs of these names, so `--prune` removes them all from the remote. */
export function removeParcels(repository: Repository, ticket: Ticket) {
  return talk(repository, [...PUSH, "--prune"], [`${refOf(ticket, "*")}:${refOf(ticket, "*")}`]);
}

/** Refuses if this clone has no right to push. It changes nothing. */
export function checkPush(repository: Repository) {
  return talk(repository, [...PUSH, "--dry-run"], [`HEAD:${JOB_REFS}/check`]);
}

const refOf = ({ id }: Ticket, commit: string) => `${JOB_REFS}/${id}/${commit}`;

async function pack(top: string, key: string, content: object, commits: string[]) {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, Buffer.from(key, "hex"), nonce);
  const parts = [nonce, cipher.update(JSON.stringify(content)), cipher.final()];
  const input = Buffer.concat([...parts, cipher.getAuthTag()]).toString("base64");
  const blob = await git(top, ["hash-object", "-w", "--stdin"], { input });
  const tree = await git(top, ["mktree"], { input: `100644 blob ${blob}\tparcel\n` });
  const parents = [...new Set(commits)].flatMap((commit) => ["-p", commit]);
  return git(top, ["commit-tree", "--no-gpg-sign", "-m", "rauf job", ...parents, tree]);
}

/** A moment without the network must not cost an agent's work. */
async function talk(
  { top, remote }: Repository,
  command: string[],
  refspecs: string[],
  signal?: AbortSignal,
): Promise<string> {
  const args = [...command, "--", remote, ...refspecs];
  for (let tries = 0; ; tries++) {
    const pause = PAUSES_MS[tries];
    const result = await tryGit(top, [...NO_HOOKS, ...args], { signal });
    if (result.ok) return result.stdout;
    if (pause === undefined) {
      throw new RaufError(
        "GIT_FAILED",
        `A job cannot travel through the git remote ${remote}: ${oneLine(result.stderr, 500) || "git did not end in time"}\n` +
          `Check that git can fetch and push there without asking for a password, and that the remote accepts refs under ${JOB_REFS}/.`,
      );
    }
    await delay(pause, undefined, { signal });
  }
}
