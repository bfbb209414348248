import * as z from "zod";
import type { Client, ClientOptions } from "./client.ts";
import { authorSchema, generalComments, submittedReviews, textSchema } from "./common.ts";
import { ifRefused } from "./forge-error.ts";
import type { Comment, PullRequest } from "./forge.ts";

const commentSchema = z.object({
  id: z.int(),
  in_reply_to_id: z.int().nullish(),
  pull_request_review_id: z.int().nullish(),
  user: authorSchema,
  body: textSchema,
  path: z.string(),
  side: z.string().nullish(),
  original_line: z.int().nullish(),
  original_commit_id: z.string(),
});

export async function reviewComments(
  client: Client,
  pullRequest: PullRequest,
  notify: ClientOptions["notify"],
): Promise<Comment[]> {
  const { number, url } = pullRequest;
  const reviews = await submittedReviews(client, pullRequest);
  const comments = await client.list("GET /pulls/{number}/comments", z.array(commentSchema), {
    number,
  });
  const resolved =
    comments.length > 0 ? await resolvedThreads(client, pullRequest).catch(ifRefused(404)) : [];
  if (!resolved)
    notify(
      "This server has no GraphQL API to say which threads are resolved, so all count as unresolved.",
    );
  const onLines = comments
    .filter(
      ({ pull_request_review_id: review }) => !review || reviews.some(({ id }) => id === review),
    )
    .filter(({ id, in_reply_to_id }) => !resolved?.includes(String(in_reply_to_id ?? id)))
    .map(({ id, user, body, path, side, original_line, original_commit_id }) => ({
      url: `${url}#discussion_r${id}`,
      author: user,
      text: body,
      place: {
        file: path,
        line: (side !== "LEFT" && original_line) || undefined,
        commit: original_commit_id,
      },
    }));
  return [...onLines, ...(await generalComments(client, pullRequest, reviews))];
}

const THREADS = `query ($id: ID!, $after: String) {
  node(id: $id) { ... on PullRequest { reviewThreads(first: 100, after: $after) {
    pageInfo { hasNextPage endCursor }
    nodes { isResolved comments(first: 1) { nodes { fullDatabaseId } } }
  } } }
}`;

const firstComment = z.object({ nodes: z.array(z.object({ fullDatabaseId: z.coerce.string() })) });
const threadsSchema = z.object({
  node: z.object({
    reviewThreads: z.object({
      pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
      nodes: z.array(z.object({ isResolved: z.boolean(), comments: firstComment })),
    }),
  }),
});

/** The ids of their first comments. The REST API does not tell. */
async function resolvedThreads(
  client: Client,
  pullRequest: PullRequest,
  after: string | null = null,
): Promise<string[]> {
  const { node } = await client.graphql(THREADS, threadsSchema, { id: pullRequest.nodeId, after });
  const { nodes, pageInfo } = node.reviewThreads;
  const resolved = nodes.flatMap(({ isResolved, comments }) => (isResolved ? comments.nodes : []));
  const rest = pageInfo.hasNextPage
    ? await resolvedThreads(client, pullRequest, pageInfo.endCursor)
    : [];
  return [...resolved.map(({ fullDatabaseId }) => fullDatabaseId), ...rest];
}
