import { oneLine, plain } from "../../schemas/text.ts";

export interface CommitFacts {
  backlog: string;
  runId: string;
  itemId: string;
  title: string;
  summary?: string;
  /** Of the commits that the agent made itself. */
  agentMessages: string[];
}

/** Only the trailers start at the margin, so no title or agent's text can pass for one. */
export function commitMessage(facts: CommitFacts): string {
  const folded = facts.agentMessages.map((message) => plain(message).trim().replace(/^/gm, "    "));
  return [
    `[rauf] ${oneLine(facts.itemId)}: ${oneLine(facts.title)}`,
    ...(facts.summary ? [`Summary: ${oneLine(facts.summary)}`] : []),
    ...(folded.length > 0 ? ["The agent's own commits:", ...folded] : []),
    [...itemTrailers(facts), trailer("Run", facts.runId)].join("\n"),
  ].join("\n\n");
}

export function isCommitOf(
  message: string,
  item: Pick<CommitFacts, "backlog" | "itemId">,
): boolean {
  const lines = message.split("\n");
  return itemTrailers(item).every((line) => lines.includes(line));
}

function itemTrailers({ backlog, itemId }: Pick<CommitFacts, "backlog" | "itemId">): string[] {
  return [trailer("Backlog", backlog), trailer("Item", itemId)];
}

/** A value that would not survive as it is gets written as a JSON string. */
function trailer(name: string, value: string): string {
  const survives = oneLine(value) === value && !value.startsWith('"');
  return `Rauf-${name}: ${survives ? value : JSON.stringify(value)}`;
}
