import * as z from "zod";
import { tryParseJson } from "../../schemas/json.ts";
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
    trailersOf(facts),
  ].join("\n\n");
}

/** The id of the item that a commit of this backlog is for. */
export function itemIdIn(message: string, backlog: string): string | undefined {
  const lines = message.split("\n");
  const id = lines.findLast((line) => line.startsWith("Rauf-Item: "))?.slice("Rauf-Item: ".length);
  if (id === undefined || !lines.includes(trailer("Backlog", backlog))) return undefined;
  return id.startsWith('"') ? z.string().safeParse(tryParseJson(id)).data : id;
}

/** A hook may have rewritten the message, but the commit must still say whose it is. */
export function withTrailers(
  message: string,
  facts: Pick<CommitFacts, "backlog" | "itemId" | "runId">,
): string {
  return itemIdIn(message, facts.backlog) === facts.itemId
    ? message
    : `${message.trimEnd()}\n\n${trailersOf(facts)}`;
}

function trailersOf({
  backlog,
  itemId,
  runId,
}: Pick<CommitFacts, "backlog" | "itemId" | "runId">): string {
  return [trailer("Backlog", backlog), trailer("Item", itemId), trailer("Run", runId)].join("\n");
}

/** A value that would not survive as it is gets written as a JSON string. */
function trailer(name: string, value: string): string {
  const survives = oneLine(value) === value && !value.startsWith('"');
  return `Rauf-${name}: ${survives ? value : JSON.stringify(value)}`;
}
