import * as z from "zod";
import { RaufError } from "../../../schemas/error.ts";
import { groupBy } from "../../system/group-by.ts";
import type { Client } from "./client.ts";
import * as common from "./common.ts";
import { ifRefused } from "./forge-error.ts";
import type { Comment, Forge, PullRequest } from "./forge.ts";

/** Gitea and Forgejo. A draft is a pull request whose title starts with `WIP:`. */
export function gitea(client: Client): Forge {
  return {
    checkLogin: () => checkLogin(client),
    findPullRequest: (branch, base) => findPullRequest(client, branch, base),
    openPullRequest: ({ draft, title, ...rest }) =>
      common.create(client, { ...rest, title: titled(title, draft) }),
    setDraft: (pullRequest, draft) =>
      common.edit(client, pullRequest, { title: titled(pullRequest.title, draft) }),
    setBody: (pullRequest, body) => common.edit(client, pullRequest, { body }),
    reviewComments: (pullRequest) => reviewComments(client, pullRequest),
    checks: (commit) => common.statusesOf(client, commit),
    mayWrite: async (user) =>
      (await common.hasWriteAccess(client, user).catch(ifRefused(403, 404))) ??
      isAssignableWriter(client, user),
    issues: (label) => common.issuesWith(client, label),
  };
}

/** Gitea lets a reader begin a push, so a trial one shows nothing. */
async function checkLogin(client: Client): Promise<void> {
  const schema = z.object({ html_url: z.string(), permissions: z.object({ push: z.boolean() }) });
  const { html_url: url, permissions } = await client.request("GET ", schema);
  if (permissions.push) return;
  throw new RaufError(
    "USAGE_ERROR",
    `The token's user may not write to ${url}. Use the token of one who may.`,
  );
}

async function findPullRequest(client: Client, branch: string, base: string) {
  const isOfBranch = (each: PullRequest) => each.branch === branch;
  const newest = async (state: string) =>
    (
      await client.list("GET /pulls", z.array(common.pullRequestSchema), { state }, isOfBranch)
    ).find(isOfBranch);
  // This gives the oldest, where a branch's name was used again. It spares reading all closed ones.
  const any = () =>
    client
      .request("GET /pulls/{base}/{branch}", z.object({}), { base, branch })
      .catch(ifRefused(404));
  return (await newest("open")) ?? ((await any()) && newest("closed"));
}

function titled(title: string, draft: boolean): string {
  return title.replace(/^(WIP:|\[WIP\])?\s*/i, draft ? "WIP: " : "");
}

const commentSchema = z.object({
  id: z.int(),
  pull_request_review_id: z.int(),
  user: common.authorSchema,
  body: common.textSchema,
  path: z.string(),
  commit_id: z.string(),
  /** The line in the new file, or 0 for a comment on a removed line. */
  position: z.int(),
  original_position: z.int(),
  resolver: z.unknown(),
});

async function reviewComments(client: Client, pullRequest: PullRequest): Promise<Comment[]> {
  const { number, url } = pullRequest;
  const reviews = await common.submittedReviews(client, pullRequest);
  const comments: z.infer<typeof commentSchema>[] = [];
  for (const { id } of reviews.filter(({ comments_count }) => comments_count !== 0)) {
    comments.push(
      ...(await client.request(
        "GET /pulls/{number}/reviews/{id}/comments",
        z.array(commentSchema),
        { number, id },
      )),
    );
  }
  // A thread is a review's comments on one line, and only its first says that it is resolved.
  const threads = groupBy(
    comments,
    (each) =>
      `${each.pull_request_review_id} ${each.position} ${each.original_position} ${each.path}`,
  );
  const onLines = [...threads.values()]
    .filter((thread) => !thread.some(({ resolver }) => resolver))
    .flat()
    .map(({ id, user, body, path, position, commit_id }) => ({
      url: `${url}#issuecomment-${id}`,
      author: user,
      text: body,
      place: { file: path, line: position || undefined, commit: commit_id },
    }));
  return [...onLines, ...(await common.generalComments(client, pullRequest, reviews))];
}

/**
 * Only an administrator may ask for another's permission. Anyone may list who can be assigned,
 * which is those who may write, and the members of teams that may only read.
 */
async function isAssignableWriter(client: Client, user: string): Promise<boolean | undefined> {
  const assignees = await client.request("GET /assignees", z.array(common.authorSchema));
  if (!assignees.includes(user)) return false;
  const schema = z.array(z.object({ units_map: z.record(z.string(), z.string()).nullish() }));
  // A person's repository has no teams, and answers 405.
  const teams = (await client.request("GET /teams", schema).catch(ifRefused(405))) ?? [];
  return (
    teams.every(({ units_map }) => /write|admin|owner/.test(units_map?.["repo.code"] ?? "")) ||
    undefined
  );
}
