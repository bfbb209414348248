import { isOpen } from "../../../services/forge/api/forge.ts";
import type { Synced } from "../../../services/forge/sync/sync.ts";
import { type BacklogPaths, commandFor } from "../../../services/store/paths.ts";
import { groupBy } from "../../../services/system/group-by.ts";
import { oneLine, plain, plural, someOf } from "../../../schemas/text.ts";
import type { Proposed } from "../../../services/forge/propose.ts";
import type { Published } from "../../../services/forge/publish.ts";
import { HOW_TO_LOG_IN } from "../../../services/forge/login.ts";
import type { Output } from "../../terminal/output.ts";

/** Notices go to stderr, each once however often a watch comes upon it. */
export function surroundings(out: Output) {
  const told = new Set<string>();
  return {
    notify: (message: string) => {
      if (!out.quiet && !told.has(message)) out.warn(plain(message));
      told.add(message);
    },
  };
}

export function publishedText({ remote, pullRequests, parkedRefs }: Published): string {
  const lines = pullRequests.map((each) => proposedText(each, remote));
  if (lines.length === 0) lines.push("The branch has no change to propose.");
  if (parkedRefs.length > 0)
    lines.push(`${remote} has the parked work of ${plural(parkedRefs.length, "item")}.`);
  return plain(lines.join("\n"));
}

function proposedText(
  { outcome, branch, items, url, state, body, reason }: Proposed,
  remote: string,
): string {
  const pullRequest = `${url}${state === "draft" ? " (draft)" : ""}${items.length > 0 ? `: ${someOf(items)}` : ""}`;
  switch (outcome) {
    case "opened":
      return `Opened ${pullRequest}`;
    case "updated":
      return `Updated ${pullRequest}`;
    case "unchanged":
      return state === "merged" || state === "closed"
        ? `${url} was ${state}, and there is nothing new.`
        : `Up to date: ${pullRequest}`;
    case "pushed":
      return `Pushed ${branch} to ${remote}, which is not a forge that rauf has a login for. ${HOW_TO_LOG_IN}\nOr open the pull request yourself, with this body:\n\n${body}\n`;
    case "held_back":
      return `Held back ${someOf(items)}. ${reason}\nIf it needs another item, add that to its dependsOn. Otherwise rework it. Then run the command again.`;
  }
}

export function syncedText(synced: Synced, paths: BacklogPaths): string {
  const next =
    synced.taken.length > 0
      ? `Next: ${commandFor(paths, "loop run", "--pr")}`
      : "There is no new feedback.";
  return [...checksLines(synced), ...takenLines(synced), next].join("\n");
}

export function checksLines({ pullRequests }: Synced): string[] {
  return pullRequests.map(({ url, state, checks }) => {
    if (!isOpen({ state })) return oneLine(`${url} was ${state}.`);
    const byState = [...groupBy(checks, (check) => check.state)];
    const parts = byState.map(([word, some]) => `${someOf(some.map(({ name }) => name))} ${word}`);
    return oneLine(`${url}: ${parts.join("; ") || "no check has reported"}.`);
  });
}

export function takenLines({ taken }: Synced): string[] {
  return taken.map(({ as, itemId, title }) =>
    oneLine(`${as === "rework" ? "Rework for" : "New"} item ${itemId}. ${title}`),
  );
}
