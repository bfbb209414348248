import type { Issue } from "../../backlog/import/github-issues.ts";

/** What rauf needs of a forge, for one repository. */
export interface Forge {
  checkLogin(): Promise<unknown>;
  /** The branch's open pull request, or else one that was merged or closed. */
  findPullRequest(branch: string, base: string): Promise<PullRequest | undefined>;
  openPullRequest(wanted: Wanted): Promise<PullRequest>;
  setDraft(pullRequest: PullRequest, draft: boolean): Promise<PullRequest>;
  setBody(pullRequest: PullRequest, body: string): Promise<PullRequest>;
  /** Whoever wrote them, and without those that were resolved, dismissed or never submitted. */
  reviewComments(pullRequest: PullRequest): Promise<Comment[]>;
  checks(commit: string): Promise<ForgeCheck[]>;
  /** `undefined` if the forge will not say. */
  mayWrite(user: string): Promise<boolean | undefined>;
  /** The open ones. */
  issues(label: string): Promise<Issue[]>;
}

export interface Wanted {
  head: string;
  base: string;
  title: string;
  body: string;
  draft: boolean;
}

export interface PullRequest {
  number: number;
  url: string;
  state: "draft" | "open" | "merged" | "closed";
  title: string;
  body: string;
  branch: string;
  commit: string;
  /** Names it in GitHub's GraphQL API. */
  nodeId?: string;
}

export interface Comment {
  /** Names it for good, and becomes an `externalId`. */
  url: string;
  author: string;
  text: string;
  place?: { file: string; line?: number; commit: string };
}

export interface ForgeCheck {
  name: string;
  /** `stopped` is neither passed nor a fault of the code: cancelled, or waiting for an approval. */
  state: "pending" | "passed" | "failed" | "stopped";
  /** What it printed. This may take further requests. */
  output(): Promise<string>;
}

export function isOpen({ state }: Pick<PullRequest, "state">): boolean {
  return state === "open" || state === "draft";
}
