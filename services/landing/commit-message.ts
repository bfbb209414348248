import { oneLine, plain } from "../../schemas/text.ts";
import { type Trailers, trailersOf } from "../backlog/trailers.ts";

export interface CommitFacts extends Trailers {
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
