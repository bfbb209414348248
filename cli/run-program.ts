import { RaufError } from "../schemas/error.ts";
import { resolvePaths } from "../services/store/paths.ts";
import { parseCommandLine, type Program } from "./parser/parse.ts";
import { reportFailure } from "./terminal/failure.ts";
import { createOutput, type Output } from "./terminal/output.ts";

/** Does what the process's arguments ask for, and ends the process. */
export async function runProgram(program: Program): Promise<never> {
  const words = process.argv.slice(2);
  // Read ahead of yargs, because they also shape its errors.
  const flags = words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
  const out = createOutput({
    json: flags.includes("--json"),
    quiet: flags.some((flag) => /^(--quiet|-[dfhy]*q[dfhy]*)$/.test(flag)),
    noColor: flags.includes("--no-color"),
  });
  const line = flags.includes("--version") ? ["version"] : words;
  const code = await run(line, program, out).catch((error) => reportFailure(error, out));
  await out.flush();
  process.exit(code || process.exitCode);
}

async function run(words: string[], program: Program, out: Output): Promise<number | void> {
  const invocation = parseCommandLine(words, program);
  if (!invocation) return;
  const { command, args } = invocation;
  if (process.platform === "win32" && !command.worksOnWindows) {
    throw new RaufError(
      "USAGE_ERROR",
      `rauf ${command.name} does not work on Windows itself. Install rauf inside WSL, and run it there. To get WSL: wsl --install`,
    );
  }
  if (command.target !== "backlog") return command.handler(args, out);
  const { BacklogStore } = await import("../services/backlog/store.ts");
  const paths = resolvePaths(args.path, args.backlog);
  return command.handler({ ...args, paths, store: new BacklogStore(paths) }, out);
}
