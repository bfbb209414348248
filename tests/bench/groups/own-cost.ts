import { installAgent } from "../support/agent.ts";
import { count, figure, median, repeat, size, time } from "../support/figures.ts";
import { against, type Group } from "../support/group.ts";
import { rauf, runRauf, writeBacklog } from "../support/rauf.ts";
import { createProject, type Workload } from "../support/runner.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { idOf, itemOf, prose, tasksOf } from "../support/tasks.ts";

const ITEMS = 25;
const FILES = 20_000;
const DEPENDENCY_FILES = 10_000;
const DEPENDENCY_FILE_BYTES = 20_000;
const FILES_PER_FOLDER = 100;

export const ownCost: Group = {
  async *measure({ runs = 3, scale }) {
    async function row(project: string, targetMs: number, addFiles?: Workload["addFiles"]) {
      const workload = { tasks: tasksOf(1), verify: "true", addFiles };
      await using sandbox = await createProject(rauf, workload);
      const first = await runRauf(sandbox, workload);
      const items = Math.ceil(ITEMS * scale);
      let done = 1;
      const timeRun = (length: number) => {
        const tasks = tasksOf(length, () => ({ id: idOf(++done) }));
        installAgent(sandbox, tasks);
        writeBacklog(sandbox, tasks.map(itemOf));
        sandbox.commitAll();
        return runRauf(sandbox, { ...workload, tasks });
      };
      const rounds = await repeat(runs, async () => ({
        one: await timeRun(1),
        more: await timeRun(1 + items),
      }));
      const costs = rounds.map(({ one, more }) => (more - one) / items);
      return {
        Project: project,
        "The first run, of one item": figure([first]),
        "A later run of one": figure(rounds.map(({ one }) => one)),
        "Each further item": figure(costs),
        ...against(time(targetMs), median(costs) <= targetMs),
      };
    }
    yield await row("A few files", 150);
    const [files, dependencies] = [FILES * scale, DEPENDENCY_FILES * scale];
    const large = `${count(files)} files, ${size(dependencies * DEPENDENCY_FILE_BYTES)} of dependencies`;
    yield await row(large, 400, (sandbox) => {
      writeFiles(sandbox, "src", files, 500);
      writeFiles(sandbox, "node_modules", dependencies, DEPENDENCY_FILE_BYTES);
      sandbox.write(".gitignore", "node_modules/\n");
    });
  },
};

function writeFiles(sandbox: Sandbox, top: string, files: number, bytes: number): void {
  for (let file = 0; file < files; file++) {
    const folder = Math.floor(file / FILES_PER_FOLDER);
    sandbox.write(`${top}/${folder}/${file}.js`, `// ${file} ${prose(bytes)}`.slice(0, bytes));
  }
}
