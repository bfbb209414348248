import type { Views } from "../../../schemas/dashboard.ts";
import { check } from "../support/check.ts";
import { startDashboard } from "../support/dashboard.ts";
import { figure, median, repeat } from "../support/figures.ts";
import { against, type Group } from "../support/group.ts";
import { type WorkedProject, workedProjects } from "../support/worked-project.ts";

/** For each view, something that a right answer contains. */
const VIEWS: Record<keyof Views, (project: WorkedProject) => string> = {
  overview: ({ items }) => `"total":${items}`,
  project: () => '".rauf"',
  status: ({ items }) => `"total":${items}`,
  items: ({ waiting }) => `work:${waiting}`,
  item: ({ landed }) => `work:${landed}`,
  history: () => '"outcome":"done"',
  transcript: () => "COMPLETE",
  diff: ({ landed }) => `work-${landed}.txt`,
  runs: () => '"data":[',
  timeline: () => '"outcome":"needs_human"',
  frame: () => '"to":"paused_human"',
};

export const dashboard: Group = {
  title: "The dashboard's API",
  async *measure({ runs = 3 }) {
    const { small, large } = await workedProjects();
    for (const [name, answerFor] of Object.entries(VIEWS)) {
      const timeOn = (project: WorkedProject) =>
        repeat(runs, () => timeView(project, name, answerFor(project)));
      const [onSmall, onLarge] = [await timeOn(small), await timeOn(large)];
      const first = onLarge.map((run) => run.first);
      yield {
        Request: `\`/api/${name}\``,
        "Small, first": figure(onSmall.map((run) => run.first)),
        "Large, first": figure(first),
        "Large, again": figure(onLarge.map((run) => run.again)),
        ...against("1 s", median(first) < 1000),
      };
    }
  },
};

/** On a new server, which has read nothing yet. */
async function timeView({ sandbox, landed }: WorkedProject, name: string, answer: string) {
  await using server = await startDashboard(sandbox);
  async function timeRequest(): Promise<number> {
    const begun = performance.now();
    const text = await (await server.get(name, { id: landed })).text();
    const ms = performance.now() - begun;
    check(text.includes(answer), `/api/${name} did not give ${answer}, but: ${text.slice(-500)}`);
    return ms;
  }
  return { first: await timeRequest(), again: await timeRequest() };
}
