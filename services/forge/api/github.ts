import * as z from "zod";
import type { Login } from "../login.ts";
import type { Client, ClientOptions } from "./client.ts";
import * as common from "./common.ts";
import { ForgeError, ifRefused } from "./forge-error.ts";
import { type Forge, isOpen } from "./forge.ts";
import { checkRuns } from "./github-checks.ts";
import { reviewComments } from "./github-comments.ts";

export function github(client: Client, login: Login, { notify }: ClientOptions): Forge {
  return {
    checkLogin: () => client.request("GET ", z.object({ id: z.int() })),
    async findPullRequest(branch) {
      const filter = { head: `${login.owner}:${branch}`, state: "all" };
      const listed = await client.list("GET /pulls", z.array(common.pullRequestSchema), filter);
      const newestFirst = listed.filter((each) => each.branch === branch);
      return newestFirst.find(isOpen) ?? newestFirst[0];
    },
    openPullRequest: (wanted) =>
      common.create(client, wanted).catch((error: unknown) => {
        if (!(
          error instanceof ForgeError &&
          /draft pull requests are not supported/i.test(error.message)
        ))
          throw error;
        notify("This repository cannot have drafts, so the pull request is an ordinary one.");
        return common.create(client, { ...wanted, draft: false });
      }),
    async setDraft(pullRequest, draft) {
      const mutation = draft ? "convertPullRequestToDraft" : "markPullRequestReadyForReview";
      const query = `mutation ($id: ID!) { ${mutation}(input: { pullRequestId: $id }) { clientMutationId } }`;
      const answer = await client
        .graphql(query, z.object({}), { id: pullRequest.nodeId })
        .catch(ifRefused(200, 403, 404));
      if (answer) return { ...pullRequest, state: draft ? "draft" : "open" };
      notify(
        `GitHub's GraphQL API did not mark ${pullRequest.url} as ${draft ? "a draft" : "ready"}. Do that on its page.`,
      );
      return pullRequest;
    },
    setBody: (pullRequest, body) => common.edit(client, pullRequest, { body }),
    reviewComments: (pullRequest) => reviewComments(client, pullRequest, notify),
    checks: async (commit) => [
      ...(await checkRuns(client, commit)),
      ...(await common.statusesOf(client, commit)),
    ],
    mayWrite: async (user) =>
      (await common.hasWriteAccess(client, user).catch(ifRefused(404))) ?? false,
    issues: (label) => common.issuesWith(client, label),
  };
}
