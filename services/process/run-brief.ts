// To start a program, Node copies the page tables of its large process and is blocked meanwhile.
// That takes longer than most calls of git do, so small shells are kept at hand to start those.
import path from "node:path";
import { shellWord } from "../../schemas/text.ts";
import { LONGEST_TIMER_MS } from "../system/timers.ts";
import { idleShells } from "./idle-shells.ts";
import type { ProcessRequest } from "./run-process.ts";
import { Shell } from "./shell.ts";

type BriefRequest = Pick<
  ProcessRequest,
  "binary" | "args" | "cwd" | "env" | "timeoutMs" | "signal"
> & { input?: string | Uint8Array };

/** Runs a program and collects its output. Helpers that it starts, such as `gpg-agent`, may stay. */
export async function runBrief(request: BriefRequest) {
  const { signal } = request;
  signal?.throwIfAborted();
  const shell = takeShell();
  let timedOut = false;
  const timer = setTimeout(
    () => {
      timedOut = true;
      shell.end();
    },
    Math.min(request.timeoutMs, LONGEST_TIMER_MS),
  );
  signal?.addEventListener("abort", shell.end);
  const result = await shell.run(scriptOf(request));
  signal?.removeEventListener("abort", shell.end);
  clearTimeout(timer);
  idleShells.push(shell);
  return { ...result, timedOut };
}

function takeShell(): Shell {
  const shell = idleShells.pop() ?? new Shell();
  return shell.hasEnded ? takeShell() : shell;
}

function scriptOf({ binary, args, cwd, env = {}, input }: BriefRequest): string {
  const variables = Object.entries(env);
  const unset = variables.flatMap(([name, value]) => (value === undefined ? name : []));
  const set = variables.flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${shellWord(value)}`,
  );
  const command = [...set, ...[binary, ...args].map(shellWord)].join(" ");
  const fed = input === undefined ? `${command} < /dev/null` : `${printing(input)} | ${command}`;
  return `unset ${unset.join(" ")}; cd ${shellWord(path.resolve(cwd))} && ${fed}`;
}

/** Octal escapes carry any byte, a NUL too. */
function printing(input: string | Uint8Array): string {
  const octal = (byte: string) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return `printf '${Buffer.from(input)
    .toString("latin1")
    .replace(/[^\w ./]/g, octal)}'`;
}
