import { plural } from "../../schemas/text.ts";
import { type Blow, isKill } from "./blow.ts";
import type { Scenario } from "./scenario.ts";
import type { Sweep } from "./sweep.ts";
import type { Result } from "./trial.ts";
import { CAN_SANDBOX } from "./trials.ts";

const BREACHES_SHOWN = 5;

type Counts = (blow: Blow, where: string) => boolean;

export function survived({ breaches }: Result): boolean {
  return breaches.length === 0;
}

export function countBlows(results: Result[], counts: Counts = isKill): number {
  const fallen = results.flatMap((result) => result.fallen);
  return fallen.filter(({ blow, where }) => counts(blow, where)).length;
}

export function describeResult(result: Result): string {
  const { trial, story, breaches, folder } = result;
  const { items, ...settings } = trial.scenario;
  return [
    `${survived(result) ? "Survived" : "FAILED"}: ${trial.name} ${JSON.stringify(settings)}`,
    `  ${items.map(({ id, steps }) => `${id}: ${steps.join(", ")}`).join("; ")}`,
    ...story.map((line) => `  ${line}`),
    ...breaches.slice(0, BREACHES_SHOWN).map(({ check, message }) => `  ✗ ${check}: ${message}`),
    `  Its files are in ${folder}`,
    `  Replay it: npm run chaos -- --replay ${folder}/trial.json\n`,
  ].join("\n");
}

export function summarize(results: Result[], sweeps: Sweep[]): string {
  const row = (label: string, counts: Counts, among = results) =>
    `${label.padEnd(36)}${countBlows(among.filter(survived), counts)} of ${countBlows(among, counts)}`;
  const kills = (label: string, counts: Counts) =>
    row(`  ${label}`, (blow, where) => isKill(blow) && counts(blow, where));
  const inRuns = (label: string, counts: (scenario: Scenario) => boolean) =>
    row(
      `  ${label}`,
      isKill,
      results.filter(({ trial }) => counts(trial.scenario)),
    );
  const total = (numbers: number[]) => numbers.reduce((sum, each) => sum + each, 0);
  return [
    row("Kills survived", isKill),
    kills("at a transition", ({ at }, where) => at === "transition" || where.includes(" → ")),
    kills(
      "at a step of a landing",
      ({ at }, where) => at === "landing" || / landing: /.test(where),
    ),
    kills("at another write", ({ at }) => at === "write"),
    kills("tearing a line of the event log", ({ at }) => at === "append"),
    kills("while an agent works", ({ at }) => at === "agent"),
    kills("while any child process works", ({ at, how }) => at === "spawn" && how !== "stops"),
    kills("during a stop", ({ how }) => how === "stops"),
    kills("at a random time", ({ at }) => at === "millisecond"),
    "Of these",
    kills("with the runner's children", ({ together }) => together),
    inRuns("in a parallel run", ({ parallel }) => parallel > 1),
    inRuns("in an eager run", ({ eager }) => eager),
    inRuns("beside the user's edits", ({ userEdits }) => userEdits),
    CAN_SANDBOX
      ? inRuns("in the sandbox", ({ sandbox }) => sandbox)
      : "  none in the sandbox, since bwrap does not run here",
    row("Full disks survived", (blow) => !isKill(blow)),
    `${results.filter(survived).length} of ${plural(results.length, "run")} kept every promise.`,
    `The user ran git gc beside the runner ${plural(total(results.map((it) => it.collections)), "time")}.`,
    ...sweeps.map(
      ({ name, struck, points }) =>
        `The sweep of the ${name} tour struck ${struck.size} of its ${points.length} points.`,
    ),
  ].join("\n");
}
