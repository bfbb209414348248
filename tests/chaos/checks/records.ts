import { type LoopEvent, loopEventSchema } from "../../../schemas/events.ts";
import { tryParseJson } from "../../../schemas/json.ts";
import type { Project } from "../project/project.ts";
import { CHARGED, HOPELESS } from "../scenario.ts";
import { type Evidence, filesUnder } from "./evidence.ts";

const LAST_EVENTS = ["loop_completed", "loop_cancelled", "loop_error"];
/** Copies of what the agent or the user wrote, which need not be JSON. */
const NOT_STATE = /\/(rejected|set-aside|landing\.rauf-tmp)\//;

/** Holds at any moment, so it is checked after every kill. */
export function* stateFiles({ project }: Pick<Evidence, "project">) {
  const files = [...filesUnder(project, ".rauf"), ...filesUnder(project, ".git/rauf")];
  for (const file of files.filter((it) => /\.(json|json\.bak|loop\.lock)$/.test(it))) {
    if (!NOT_STATE.test(file) && tryParseJson(project.read(file)) === undefined) {
      yield `${file} does not parse`;
    }
  }
}

export function* events({ project, items, commits }: Evidence) {
  for (const log of logsOf(project)) {
    const records = recordsOf(project, log);
    const fault = records.findIndex((record, index) => record?.seq !== index);
    if (fault >= 0) yield `line ${fault + 1} of ${log} is not the event with seq ${fault}`;
  }
  const all = allEvents(project);
  const last = all.at(-1)?.type ?? "nothing";
  if (!LAST_EVENTS.includes(last)) yield `the log ends with ${last}`;
  if (project.read(".rauf/DONE") === "") yield "there is no DONE file";
  for (const { id } of items) {
    const announced = all.flatMap((event) =>
      event.type === "item_completed" && event.itemId === id ? [event.commitSha] : [],
    );
    const landed = commits.filter(({ itemId }) => itemId === id).map(({ sha }) => sha);
    if (announced.join() !== landed.join()) {
      yield `${id} landed as [${landed.join()}], and item_completed says [${announced.join()}]`;
    }
  }
}

/** Each item ends as it would have without a kill, and is charged only for its own failures. */
export function* outcomes({ project, items }: Evidence) {
  const isDone = (id: string) => items.some((item) => item.id === id && item.status === "done");
  const { hooks, eager } = project.scenario;
  const all = allEvents(project);
  for (const { id, status } of items) {
    const { steps = [], dependsOn = [] } = project.scenario.items.find((it) => it.id === id) ?? {};
    const fate = HOPELESS.some((step) => step === steps.at(-1)) ? "blocked" : "done";
    const taken = project.ledger(`${id}.starts`);
    const expected = dependsOn.every(isDone) ? fate : "pending";
    // Without a hook an offence lands. An eager item can give up before one that it depends on does.
    const excused =
      status === "done"
        ? expected !== "pending" && hooks === "none" && taken.at(-1) === "offend"
        : eager && status === fate;
    if (status !== expected && !excused) yield `${id} is ${status}, not ${expected}`;

    const failures = taken.filter((step) => CHARGED.some((charged) => charged === step)).length;
    const charges = all.filter(
      (event) =>
        event.type === "item_retried" &&
        event.itemId === id &&
        !event.reason?.includes("conflict with"),
    ).length;
    if (charges > failures) yield `${id} failed ${failures} times, and was charged for ${charges}`;
  }
  const batches = items.flatMap(({ reviewBatch }) => reviewBatch ?? []);
  if (new Set(batches).size < batches.length) yield "a review's findings were added twice";
}

/** A new run, such as the one after an answer, moves the last one's log away. */
function logsOf(project: Project): string[] {
  const past = filesUnder(project, ".rauf").filter((file) => file.startsWith(".rauf/runs/"));
  return [...past, ".rauf/events.ndjson"];
}

function recordsOf(project: Project, log: string): (LoopEvent | undefined)[] {
  return project.lines(log).map((line) => loopEventSchema.safeParse(tryParseJson(line)).data);
}

function allEvents(project: Project): LoopEvent[] {
  const records = logsOf(project).flatMap((log) => recordsOf(project, log));
  return records.filter((record) => record !== undefined);
}
