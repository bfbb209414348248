import { plural } from "../../schemas/text.ts";
import { type Blow, isKill } from "./blow.ts";
import type { Result } from "./trial.ts";

const BREACHES_SHOWN = 5;

export function survived({ breaches }: Result): boolean {
  return breaches.length === 0;
}

export function countBlows(results: Result[], counts: (blow: Blow) => boolean = isKill): number {
  return results.flatMap(({ fallen }) => fallen.filter(counts)).length;
}

export function describeResult(result: Result, seed: number): string {
  const { trial, story, breaches, folder } = result;
  const { items, ...settings } = trial.scenario;
  return [
    `${survived(result) ? "Survived" : "FAILED"}: ${trial.name} ${JSON.stringify(settings)}`,
    `  ${items.map(({ id, steps }) => `${id}: ${steps.join(", ")}`).join("; ")}`,
    ...story.map((line) => `  ${line}`),
    ...breaches.slice(0, BREACHES_SHOWN).map(({ check, message }) => `  ✗ ${check}: ${message}`),
    `  Its files are in ${folder}`,
    `  Replay it: npm run chaos -- --seed ${seed} --replay ${trial.name}\n`,
  ].join("\n");
}

export function summarize(results: Result[], sweep: string[]): string {
  const good = results.filter(survived);
  const row = (label: string, counts: (blow: Blow) => boolean) =>
    `${label.padEnd(36)}${countBlows(good, counts)} of ${countBlows(results, counts)}`;
  const kills = (label: string, counts: (blow: Blow) => boolean) =>
    row(`  ${label}`, (blow) => isKill(blow) && counts(blow));
  const swept = results.filter(({ trial }) => sweep.includes(trial.name)).length;
  return [
    row("Kills survived", isKill),
    kills("at a transition", ({ at }) => at === "transition"),
    kills("at another write", ({ at }) => at === "write"),
    kills("tearing a line of the event log", ({ at }) => at === "append"),
    kills("while a child process works", ({ at, how }) => at === "spawn" && how !== "stops"),
    kills("during a stop", ({ how }) => how === "stops"),
    kills("at a random time", ({ at }) => at === "millisecond"),
    kills("of all these, with the children", ({ together }) => together),
    row("Full disks survived", (blow) => !isKill(blow)),
    `${good.length} of ${plural(results.length, "run")} kept every promise. The sweep tried ${swept} of its ${sweep.length} points.`,
  ].join("\n");
}
