import type { Item } from "../../../schemas/backlog.ts";
import {
  awaitsHuman,
  dependenciesOf,
  isDeferred,
  providerOf,
} from "../../../schemas/item-facts.ts";
import { oneLine, plain } from "../../../schemas/text.ts";
import type { Colors } from "../../terminal/output.ts";
import { table } from "../../terminal/table.ts";

export function itemTable(items: Item[], colors: Colors): string {
  const header = ["ID", "STATUS", "PRIORITY", "TYPE", "TITLE"].map(colors.dim);
  const rows = items.map((item) => {
    const reason = item.status === "blocked" ? item.blockedReason : undefined;
    const aside = reason ?? (item.status === "pending" ? after(item) : "");
    const title = oneLine(item.title) + (aside ? colors.dim(` (${oneLine(aside, 80)})`) : "");
    return [oneLine(item.id), statusText(item, colors), String(item.priority), item.type, title];
  });
  return table([header, ...rows]);
}

export function itemDetails(item: Item, colors: Colors): string {
  const facts = Object.entries({
    Type: item.type,
    Priority: String(item.priority),
    "Depends on": dependenciesOf(item).join(", "),
    Agent: providerOf(item),
    Model: item.model,
    Effort: item.effort,
    Iterations: item.estimatedIterations?.toString(),
    Source: item.source,
    Completed: item.completedAt,
  }).flatMap(([name, value]) => (value ? [[colors.dim(name), oneLine(value)]] : []));
  const sections = Object.entries({
    [awaitsHuman(item) ? "Question" : "Blocked because"]: item.blockedReason,
    "Answered question": item.answeredQuestion,
    Answer: item.humanAnswer,
    Description: item.description,
    "Acceptance criteria": bullets(item.acceptanceCriteria),
    Subtasks: bullets(item.agentDelegation?.subtasks),
    Specs: bullets(item.specReferences),
    Notes: item.notes,
  }).flatMap(([name, text]) => (text ? `${colors.bold(name)}\n${plain(text)}` : []));
  const status = [colors.dim("Status"), statusText(item, colors)];
  return [colors.bold(itemName(item)), table([status, ...facts]), ...sections].join("\n\n");
}

/** New items in stages: those of one stage depend only on earlier stages, and can run at once. */
export function itemGraph(items: Item[], colors: Colors): string {
  const lines = stagesOf(items).flatMap((stage, index) => [
    colors.bold(`Stage ${index + 1}`),
    ...stage.map((item) => `  ${itemName(item)}  ${colors.dim(oneLine(after(item)))}`.trimEnd()),
  ]);
  return lines.join("\n");
}

export function itemName({ id, title }: Item): string {
  return oneLine(`${id}: ${title}`);
}

function stagesOf(items: Item[]): Item[][] {
  const stages: Item[][] = [];
  let waiting = items;
  while (waiting.length > 0) {
    const ids = new Set(waiting.map(({ id }) => id));
    const waits = (item: Item) => dependenciesOf(item).some((id) => ids.has(id));
    stages.push(waiting.filter((item) => !waits(item)));
    waiting = waiting.filter(waits);
  }
  return stages;
}

function after(item: Item): string {
  const dependencies = dependenciesOf(item);
  return dependencies.length > 0 ? `after ${dependencies.join(", ")}` : "";
}

function bullets(lines: string[] = []): string {
  return lines.map((line) => `- ${line}`).join("\n");
}

function statusText(item: Item, { green, cyan, red, yellow }: Colors): string {
  if (awaitsHuman(item)) return yellow("needs human");
  if (isDeferred(item)) return yellow("deferred");
  const paint = { pending: String, in_progress: cyan, done: green, blocked: red }[item.status];
  return paint(item.status);
}
