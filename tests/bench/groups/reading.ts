import { check } from "../support/check.ts";
import { count, figure, median, repeat } from "../support/figures.ts";
import { against, type Group } from "../support/group.ts";
import {
  ARCHIVED_MONTH,
  createLargeProject,
  ITEMS,
  LANDED,
  WAITING,
} from "../support/large-project.ts";
import { RAUF, type Sandbox } from "../support/sandbox.ts";

const SLOWEST_SHOWN = 4;
const QUESTION = "Which database?";

/** Each command line that only reads, with something that its right answer contains. */
const ANSWERS = {
  status: `${ITEMS - 2}/${ITEMS} done`,
  "status --json": `"total": ${ITEMS}`,
  "status --all --json": '"loops"',
  follow: QUESTION,
  "follow --json": '"loop_completed"',
  "loop wait --since-seq 0 --json": "item_completed",
  "loop wait --json": '"nextSeq"',
  log: QUESTION,
  [`log --item ${LANDED}`]: "COMPLETE",
  progress: `${ITEMS - 3}: `,
  report: QUESTION,
  "report --json": `"${WAITING}"`,
  "report --markdown": QUESTION,
  diff: `work-${LANDED}.txt`,
  [`diff ${LANDED}`]: `work-${LANDED}.txt`,
  "loop run --dry-run --retry-blocked --parallel 4": `work:${WAITING}`,
  "backlog list": `work:${WAITING}`,
  "backlog list --json": `work:${WAITING}`,
  [`backlog show . ${LANDED}`]: `work:${LANDED}`,
  "backlog validate --json": '"valid": true',
  "backlog sweep --dry-run --json": `${ITEMS - 2}`,
  "backlog archive list": ARCHIVED_MONTH,
  [`backlog archive view . ${ARCHIVED_MONTH}`]: "old-030",
  "projects list --root ..": "project",
  "projects status --root .. --json": `"total": ${ITEMS}`,
  "profile show": "true",
  "profile detect": "unknown",
  "update --check --json": "{",
  "config list": "port",
  "server status --json": '"running": false',
  agents: "claude-cli",
  doctor: "git",
};

export const reading: Group = {
  async *measure({ runs = 3 }) {
    await using project = await createLargeProject();
    const timed: { line: string; times: number[] }[] = [];
    for (const [line, answer] of Object.entries(ANSWERS)) {
      timed.push({ line, times: await repeat(runs, () => timeCommand(project, line, answer)) });
    }
    const slowest = timed.toSorted((a, b) => median(b.times) - median(a.times));
    for (const { line, times } of slowest.slice(0, SLOWEST_SHOWN)) {
      yield {
        [`The slowest of ${count(timed.length)} commands`]: `\`rauf ${line}\``,
        Time: figure(times),
        ...against("1 s", median(times) < 1000),
      };
    }
  },
};

async function timeCommand(project: Sandbox, line: string, answer: string): Promise<number> {
  const exit = await project.start([...RAUF, ...line.split(" ")]).exit;
  const output = exit.output();
  const isAnswer = exit.code !== null && exit.code !== 2 && output.includes(answer);
  check(isAnswer, `rauf ${line} did not print ${answer}, but: ${output.slice(-500)}`);
  return exit.ms;
}
