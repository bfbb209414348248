import type { Report } from "../../schemas/report.ts";
import { archivedItems } from "../backlog/archive.ts";
import { reportMarkdown } from "../report/report-markdown.ts";
import { redactor } from "../system/secrets.ts";
import { type Forge, isOpen, type PullRequest, type Wanted } from "./api/forge.ts";
import { closingLines, titleOf, withReport } from "./body.ts";
import { contains } from "./branch.ts";
import { rememberPullRequest } from "./last-seen.ts";
import { pushCommit } from "./push.ts";
import { diverged } from "./transport.ts";
import type { Visit } from "./visit.ts";

export interface Proposal {
  /** The remote branch, and the commit that it is to have. */
  head: string;
  commit: string;
  /** Has only the items that belong in this pull request. */
  report: Report;
  existing: PullRequest | undefined;
}

export interface Proposed extends Partial<Pick<PullRequest, "number" | "url" | "state">> {
  branch: string;
  items: string[];
  /** `pushed` is all that can be done without a forge. */
  outcome: "opened" | "updated" | "unchanged" | "pushed" | "held_back";
  /** With `pushed`. */
  body?: string;
  /** With `held_back`. */
  reason?: string;
}

/** Brings the remote branch and its pull request to what they should be. A step that is done already is skipped. */
export async function propose(visit: Visit, proposal: Proposal): Promise<Proposed> {
  const { paths, remote, branch } = visit;
  const { head, commit, report, existing } = proposal;
  const about = { branch: head, items: report.items.map(({ id }) => id) };
  if (existing && !isOpen(existing) && (await contains(remote.top, existing.commit, commit))) {
    return { ...about, outcome: "unchanged", ...factsOf(existing) };
  }

  const pushed = branch.pushed.get(head);
  const isNew = !pushed || !(await contains(remote.top, pushed, commit));
  if (pushed && isNew && !(await contains(remote.top, commit, pushed)))
    throw diverged(remote, head);
  if (isNew) await pushCommit(visit, commit, `refs/heads/${head}`, pushed);

  const text = describe(visit, report);
  if (!remote.forge) return { ...about, outcome: "pushed", body: text };
  const wanted: Wanted = {
    head,
    base: branch.base,
    title: titleOf(report.items.map(({ title }) => title)) || head,
    body: text,
    draft: report.items.some(({ outcome }) => outcome !== "done" && outcome !== "rejected"),
  };
  const open = existing && isOpen(existing) ? existing : undefined;
  const result = open
    ? await update(remote.forge, open, wanted)
    : await remote.forge.openPullRequest({ ...wanted, body: withReport("", text) });
  rememberPullRequest(paths, branch.name, result);
  const outcome = !open ? "opened" : isNew || result !== open ? "updated" : "unchanged";
  return { ...about, outcome, ...factsOf(result) };
}

async function update(
  forge: Forge,
  open: PullRequest,
  { body: text, draft }: Wanted,
): Promise<PullRequest> {
  const body = withReport(open.body, text);
  const described = body === open.body ? open : await forge.setBody(open, body);
  return draft === (open.state === "draft") ? described : forge.setDraft(described, draft);
}

/** The closing lines come first, where no cut can take them. */
function describe({ paths, store, remote: { login } }: Visit, report: Report): string {
  const { items } = store.read();
  const doneIds = new Set(
    report.items.flatMap(({ id, outcome }) => (outcome === "done" ? id : [])),
  );
  // People replace a backlog and start again from 001, so of an id's items only the newest counts.
  const newest = new Map([...archivedItems(paths), ...items].map((item) => [item.id, item]));
  const done = [...newest.values()].filter(
    ({ id, status }) => doneIds.has(id) && status === "done",
  );
  const closing = login ? closingLines(login, items, done) : [];
  const redact = redactor(login && [login.token]);
  return redact(`${closing.join("\n")}\n\n${reportMarkdown(report, paths.projectPath)}`.trim());
}

export function factsOf({ number, url, state }: PullRequest) {
  return { number, url, state };
}
