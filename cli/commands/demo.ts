import { once } from "node:events";
import path from "node:path";
import { oneLine, shellWord } from "../../schemas/text.ts";
import { type BacklogPaths, commandFor } from "../../services/store/paths.ts";
import type { RunRequest } from "../../services/run/run-request.ts";
import { defineCommand } from "../parser/command.ts";
import * as flag from "../parser/flag.ts";
import { canAsk } from "../terminal/confirm.ts";
import type { Output } from "../terminal/output.ts";
import { table } from "../terminal/table.ts";
import { parallel } from "../run/run-flags.ts";

const NEEDS_HUMAN = 3;

export const demoCommand = defineCommand({
  name: "demo",
  describe: "Run the real loop on a small project, with no account or network",
  positionals: {
    dir: { describe: "A new or empty folder (default: a temporary one)", optional: true },
  },
  flags: {
    agent: flag.word("ID", "Give the items to a real agent, instead of the bundled script"),
    parallel,
    inspect: flag.toggle("Serve a page that shows the statecharts live"),
  },
  async handler(args, out) {
    const { canonicalProvider } = await import("../../services/agent/agent-choice.ts");
    const { createDemo } = await import("../../services/demo/create-demo.ts");
    const { deriveStatus } = await import("../../services/report/derive-status.ts");
    const { printSummary } = await import("../view/watch-run.ts");
    const agent = args.agent && canonicalProvider(args.agent);
    const paths = await createDemo(args.dir, agent);
    out.say(introduction(paths, agent, out));

    const inspector = args.inspect
      ? await (await import("../../services/server/serve-inspector.ts")).serveInspector(paths)
      : undefined;
    if (inspector) {
      out.warn(`\nInspector: ${inspector.url}`);
      await enter("Open it, then press Enter to start.", out);
    }
    const flags = args.parallel === undefined ? {} : { parallel: args.parallel };
    const code = await play({ paths, flags, inspect: inspector?.inspect }, out);

    const status = deriveStatus(paths);
    const { done, total } = status.backlogSummary;
    if (done === total || out.json) {
      out.report({ projectPath: paths.projectPath, ...status }, () => closing(paths, total, out));
    } else if (!out.quiet) await printSummary(paths, out);
    if (inspector) await enter("\nPress Enter to close the inspector.", out);
    await inspector?.close();
    return code;
  },
});

/** Runs the backlog and, if the expected question is asked, answers it and resumes. */
async function play(request: Omit<RunRequest, "verb">, out: Output): Promise<number> {
  const { demoAnswer } = await import("../../services/demo/create-demo.ts");
  const { runForeground } = await import("../run/run-foreground.ts");
  const { bold, dim } = out.colors;
  // Under --json the demo prints one result, not one for each of its two runs.
  const view = { ...out, json: false, quiet: out.quiet || out.json };
  out.say(`\n${dim("$")} ${bold("rauf loop run")}`);
  const code = await runForeground({ ...request, verb: "run" }, view, { summary: false });
  const answer = code === NEEDS_HUMAN ? demoAnswer(request.paths) : undefined;
  if (!answer) return code;
  out.say(
    `\nItem ${answer.itemId} has a question, and the rest depend on it. The demo answers for you:\n`,
  );
  out.say(`${dim("$")} ${bold(`rauf resume --answer ${answer.itemId} ${shellWord(answer.text)}`)}`);
  return runForeground({ ...request, verb: "resume", answers: [answer] }, view, { summary: false });
}

function introduction(
  { projectPath }: BacklogPaths,
  agent: string | undefined,
  { colors }: Output,
) {
  return [
    `${colors.bold("rauf demo")}: six items that build a command for splitting a bill, in ${oneLine(projectPath)}`,
    ...(agent
      ? [`The agent is ${agent}. It runs with its permission prompts off, and your account pays.`]
      : [
          "The loop, the tests and the commits are real. The agent is a script, not a model.",
          "Watch item 002 claim success with a failing test, and item 004 ask a question.",
        ]),
  ].join("\n");
}

function closing(paths: BacklogPaths, total: number, { colors }: Output): string {
  const steps: [string, string][] = [
    ["Try what was built", `${shellWord(path.join(paths.projectPath, "bill"))} 84.50 3 15`],
    ["See the commits", `git -C ${shellWord(paths.projectPath)} log --stat`],
    ["See the statecharts", commandFor(paths, "inspect")],
    ["Use a real agent", "rauf demo --agent claude-cli"],
    ["Use your own project", "rauf install ."],
  ];
  const verdict = `${total} of ${total} items are done: each passed the tests and has its own commit.`;
  const rows = steps.map(([label, command]) => [`  ${colors.dim(label)}`, command]);
  return `\n${colors.green(verdict)}\n\n${table(rows)}`;
}

/** The demo is over in seconds, which is too soon to open a page. */
async function enter(prompt: string, out: Output): Promise<void> {
  if (!canAsk()) return;
  out.warn(prompt);
  await Promise.race([once(process.stdin.resume(), "data"), once(process.stdin, "end")]);
  process.stdin.pause();
}
