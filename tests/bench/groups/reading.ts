import { check } from "../support/check.ts";
import { figure, median, repeat } from "../support/figures.ts";
import { against, type Group } from "../support/group.ts";
import { RAUF } from "../support/sandbox.ts";
import { ARCHIVED_MONTH, type WorkedProject, workedProjects } from "../support/worked-project.ts";

/** For each command line, something that a right answer contains. */
const COMMANDS: Record<string, (project: WorkedProject) => string> = {
  status: ({ items }) => `${items - 2}/${items} done`,
  "status --json": ({ items }) => `"total": ${items}`,
  "status --all --json": () => '"loops"',
  follow: () => "Which database?",
  "follow --json": ({ lastSeq }) => `"seq":${lastSeq}`,
  "loop wait --since-seq 0 --json": () => "item_completed",
  "loop wait --json": ({ lastSeq }) => `"nextSeq": ${lastSeq + 1}`,
  log: () => "Which database?",
  "log --item ID": () => "COMPLETE",
  progress: ({ items }) => `${items - 3}: `,
  report: () => "Which database?",
  "report --json": ({ waiting }) => `"${waiting}"`,
  "report --markdown": () => "Which database?",
  "loop run --dry-run --retry-blocked --parallel 4": ({ waiting }) => `work:${waiting}`,
  "backlog list": ({ waiting }) => `work:${waiting}`,
  "backlog list --json": ({ waiting }) => `work:${waiting}`,
  "backlog show . ID": ({ landed }) => `work:${landed}`,
  "backlog validate --json": () => '"valid": true',
  "backlog sweep --dry-run --json": ({ items }) => `${items - 2}`,
  "backlog archive list": () => ARCHIVED_MONTH,
  "backlog archive view . MONTH": () => "old-29",
  "projects list --root ..": () => "project",
  "projects status --root .. --json": ({ items }) => `"total": ${items}`,
  "profile show": () => "true",
  "profile detect": () => "unknown",
  "update --check --json": () => "{",
  "config list": () => "port",
  "server status --json": () => '"running": false',
  agents: () => "claude-cli",
  doctor: () => "git",
};

export const reading: Group = {
  title: "Verbs that read",
  async *measure({ runs = 3 }) {
    const { small, large } = await workedProjects();
    for (const [line, answerFor] of Object.entries(COMMANDS)) {
      const timeOn = (project: WorkedProject) =>
        repeat(runs, async () => {
          const filled = line.replace("ID", project.landed).replace("MONTH", ARCHIVED_MONTH);
          const exit = await project.sandbox.start([...RAUF, ...filled.split(" ")]).exit;
          const [output, answer] = [exit.output(), answerFor(project)];
          const isAnswer = exit.code !== null && exit.code !== 2 && output.includes(answer);
          check(isAnswer, `rauf ${filled} did not print ${answer}, but: ${output.slice(-500)}`);
          return exit.ms;
        });
      const [onSmall, onLarge] = [await timeOn(small), await timeOn(large)];
      yield {
        Command: `\`rauf ${line}\``,
        Small: figure(onSmall),
        Large: figure(onLarge),
        ...against("1 s", median(onLarge) < 1000),
      };
    }
  },
};
