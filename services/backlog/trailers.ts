// The last lines of a commit's message say which item of which backlog it is for.
import * as z from "zod";
import { tryParseJson } from "../../schemas/json.ts";
import { oneLine } from "../../schemas/text.ts";

export interface Trailers {
  backlog: string;
  itemId: string;
  runId: string;
}

/** The id of the item that a commit of this backlog is for. */
export function itemIdIn(message: string, backlog: string): string | undefined {
  const lines = message.split("\n");
  const id = lines.findLast((line) => line.startsWith("Rauf-Item: "))?.slice("Rauf-Item: ".length);
  if (id === undefined || !lines.includes(trailer("Backlog", backlog))) return undefined;
  return id.startsWith('"') ? z.string().safeParse(tryParseJson(id)).data : id;
}

/** A hook may have rewritten the message, but the commit must still say whose it is. */
export function withTrailers(message: string, facts: Trailers): string {
  return itemIdIn(message, facts.backlog) === facts.itemId
    ? message
    : `${message.trimEnd()}\n\n${trailersOf(facts)}`;
}

export function trailersOf({ backlog, itemId, runId }: Trailers): string {
  return [trailer("Backlog", backlog), trailer("Item", itemId), trailer("Run", runId)].join("\n");
}

/** A value that would not survive as it is gets written as a JSON string. */
function trailer(name: string, value: string): string {
  const survives = oneLine(value) === value && !value.startsWith('"');
  return `Rauf-${name}: ${survives ? value : JSON.stringify(value)}`;
}
