// The requests and answers in which Gitea follows GitHub.
import * as z from "zod";
import type { Issue } from "../../backlog/import/github-issues.ts";
import type { Client } from "./client.ts";
import type { ForgeCheck, Comment, PullRequest, Wanted } from "./forge.ts";

/** A deleted account is null. */
export const authorSchema = z
  .object({ login: z.string() })
  .nullish()
  .transform((user) => user?.login ?? "ghost");

export const textSchema = z
  .string()
  .nullish()
  .transform((text) => (text ?? "").replaceAll("\r\n", "\n"));

const repositorySchema = z.object({ id: z.int() }).nullish();

export const pullRequestSchema = z
  .object({
    number: z.int(),
    node_id: z.string().optional(),
    html_url: z.string(),
    state: z.string(),
    draft: z.boolean().optional(),
    merged_at: z.string().nullish(),
    title: z.string(),
    body: textSchema,
    head: z.object({
      ref: z.string(),
      label: z.string().nullish(),
      sha: z.string(),
      repo: repositorySchema,
    }),
    base: z.object({ repo: repositorySchema }),
  })
  .transform(({ number, title, body, head, base, ...rest }): PullRequest => {
    const whileOpen = rest.draft ? "draft" : "open";
    const state = rest.merged_at ? "merged" : rest.state === "open" ? whileOpen : "closed";
    // Once the branch is deleted, Gitea has its name only as the label.
    const name = head.ref.startsWith("refs/pull/") ? (head.label ?? "") : head.ref;
    // Anyone can open a pull request from a branch of the same name in a fork.
    const branch = head.repo?.id === base.repo?.id ? name : "";
    return {
      number,
      url: rest.html_url,
      state,
      title,
      body,
      branch,
      commit: head.sha,
      nodeId: rest.node_id,
    };
  });

export function create(client: Client, fields: Omit<Wanted, "draft"> & { draft?: boolean }) {
  return client.request("POST /pulls", pullRequestSchema, { ...fields });
}

export function edit(
  client: Client,
  { number }: PullRequest,
  fields: { title?: string; body?: string },
) {
  return client.request("PATCH /pulls/{number}", pullRequestSchema, { number, ...fields });
}

const issueSchema = z.object({
  number: z.int(),
  title: z.string(),
  body: textSchema,
  html_url: z.string(),
  labels: z.array(z.object({ name: z.string() })),
  pull_request: z.unknown().optional(),
});

/** Both list pull requests as issues, and Gitea lists everything for a label that it does not know. */
export async function issuesWith(client: Client, label: string): Promise<Issue[]> {
  const listed = await client.list("GET /issues", z.array(issueSchema), {
    state: "open",
    labels: label,
  });
  return listed
    .filter(({ labels }) => labels.some(({ name }) => name.toLowerCase() === label.toLowerCase()))
    .flatMap(({ html_url: url, pull_request, ...issue }) =>
      pull_request ? [] : [{ ...issue, url }],
    );
}

const statusSchema = z.object({
  id: z.int(),
  context: z.string(),
  state: z.string().optional(),
  /** Gitea's name for `state`. */
  status: z.string().optional(),
  description: textSchema,
  target_url: textSchema,
});

const STATES: Record<string, ForgeCheck["state"]> = {
  pending: "pending",
  failure: "failed",
  error: "failed",
};

/** The newest status of each name. */
export async function statusesOf(client: Client, commit: string): Promise<ForgeCheck[]> {
  const all = await client.list("GET /commits/{commit}/statuses", z.array(statusSchema), {
    commit,
  });
  const newest = new Map(
    all.toSorted((one, other) => one.id - other.id).map((each) => [each.context, each]),
  );
  return [...newest.values()].map(({ context, state, status, description, target_url }) => ({
    name: context,
    state: STATES[state ?? status ?? ""] ?? "passed",
    output: async () => `${description}\n${target_url}`,
  }));
}

export async function hasWriteAccess(client: Client, user: string): Promise<boolean> {
  const schema = z.object({ permission: z.string(), role_name: z.string().optional() });
  const access = await client.request("GET /collaborators/{user}/permission", schema, { user });
  return [access.permission, access.role_name].some((word) =>
    /^(write|maintain|admin|owner)$/.test(word ?? ""),
  );
}

const reviewSchema = z.object({
  id: z.int(),
  user: authorSchema,
  state: z.string(),
  body: textSchema,
  dismissed: z.boolean().optional(),
  comments_count: z.int().optional(),
});

export type Review = z.infer<typeof reviewSchema>;

/** Oldest first, without the caller's own unsent one. */
export async function submittedReviews(client: Client, { number }: PullRequest): Promise<Review[]> {
  const reviews = await client.list("GET /pulls/{number}/reviews", z.array(reviewSchema), {
    number,
  });
  return reviews.filter(({ state }) => state !== "PENDING");
}

/** What is said of the whole change: in a review, until its author approves, or after `/rauf`. */
export async function generalComments(
  client: Client,
  { number, url }: PullRequest,
  reviews: Review[],
): Promise<Comment[]> {
  const standing = reviews.filter(
    (review, index) =>
      !review.dismissed &&
      review.state !== "DISMISSED" &&
      !reviews.slice(index).some(({ user, state }) => user === review.user && state === "APPROVED"),
  );
  const schema = z.array(z.object({ id: z.int(), user: authorSchema, body: textSchema }));
  const conversation = await client.list("GET /issues/{number}/comments", schema, { number });
  return [
    ...standing.map(({ id, user, body }) => ({
      url: `${url}#pullrequestreview-${id}`,
      author: user,
      text: body,
    })),
    ...conversation.map(({ id, user, body }) => ({
      url: `${url}#issuecomment-${id}`,
      author: user,
      text: /^\s*\/rauf\s+(.+)/s.exec(body)?.[1] ?? "",
    })),
  ].filter(({ text }) => text.trim() !== "");
}
