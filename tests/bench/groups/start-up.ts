import { check } from "../support/check.ts";
import { figure, median, repeat } from "../support/figures.ts";
import { against, type Group } from "../support/group.ts";
import { RALPH_TUI, ralphTui } from "../support/peers.ts";
import { rauf } from "../support/rauf.ts";
import { createProject, type Runner } from "../support/runner.ts";
import { RAUF, type Sandbox } from "../support/sandbox.ts";
import { tasksOf } from "../support/tasks.ts";

const WARM_UPS = 2;

export const startUp: Group = {
  comparesPeers: true,
  async *measure({ peers, runs = 21 }) {
    await using ours = await finishedProject(rauf);
    await using theirs = peers.includes(ralphTui) ? await finishedProject(ralphTui) : undefined;
    // In turns, so that a change in the machine's load falls on all alike.
    const rounds = await repeat(WARM_UPS + runs, async () => ({
      node: await timeCommand(ours, [process.execPath, "-e", "0"], /^$/),
      peer: theirs
        ? await timeCommand(theirs, [...RALPH_TUI, "status", "--json"], /"status"/)
        : NaN,
      "status --json": await timeCommand(ours, [...RAUF, "status", "--json"], /"COMPLETE"/),
      version: await timeCommand(ours, [...RAUF, "version"], /\d+\.\d+\.\d+/),
    }));
    const timesOf = (name: keyof (typeof rounds)[number]) =>
      rounds.slice(WARM_UPS).map((round) => round[name]);
    for (const verb of ["status --json", "version"] as const) {
      const isMet = theirs && median(timesOf(verb)) <= median(timesOf("peer"));
      yield {
        Command: `\`rauf ${verb}\``,
        Time: figure(timesOf(verb)),
        "`node -e 0`": figure(timesOf("node")),
        ...(theirs && { "`ralph-tui status`": figure(timesOf("peer")) }),
        ...against("no slower than the peer", isMet),
      };
    }
  },
};

async function finishedProject(runner: Runner): Promise<Sandbox> {
  const workload = { tasks: tasksOf(12, () => ({ bytes: 4000 })) };
  const sandbox = await createProject(runner, workload);
  await sandbox.start(runner.command(workload)).exit;
  return sandbox;
}

async function timeCommand(sandbox: Sandbox, command: string[], answer: RegExp): Promise<number> {
  const exit = await sandbox.start(command).exit;
  check(answer.test(exit.output()), `${command.join(" ")} printed: ${exit.output()}`);
  return exit.ms;
}
