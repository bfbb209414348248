import { existsSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import path from "node:path";
import { StringDecoder } from "node:string_decoder";
import type { Environment, Provider, Invocation } from "../../providers/provider.ts";
import { LineBuffer } from "../../providers/reading/lines.ts";
import { tryParseJson } from "../../schemas/json.ts";
import { ownCommand } from "../process/own-command.ts";
import { type ProcessEnding, runProcess, type StartProcess } from "../process/run-process.ts";
import { readText, remove } from "../system/files.ts";
import type { Agent } from "./agent-choice.ts";
import type { AttemptLog } from "./attempt-log.ts";

const STRAY_LIMIT = 65_536;

interface CommandCall extends Omit<Invocation, "env" | "promptFile" | "usageFile"> {
  cwd: string;
  /** What the agent's environment has on top of ours. */
  env: Environment;
  signal: AbortSignal;
  start?: StartProcess;
  log: AttemptLog;
  /** Called after each piece of output has been read. */
  onOutput: () => void;
}

/** Runs an agent's program, and reads its output into the log. */
export async function runCommand(
  { adapter, setup }: Agent,
  call: CommandCall,
): Promise<ProcessEnding> {
  const { prompt, log, onOutput } = call;
  const hasFiles = setup.needsPromptFile || adapter.readUsage;
  const folder = hasFiles ? mkdtempSync(path.join(tmpdir(), "rauf-agent-")) : "";
  const start: Invocation = {
    ...call,
    env: { HOME: homedir(), ...process.env, ...call.env },
    promptFile: path.join(folder, "prompt.md"),
    usageFile: path.join(folder, "usage.json"),
  };
  const stdout = adapter.read ? eventReader(adapter.read, log) : textReader(log);
  const stderr = new LineBuffer((lines) => log.stderr(lines));
  const decoded = (reader: { push(text: string): void }) => {
    const decoder = new StringDecoder();
    return (chunk: Buffer) => {
      reader.push(decoder.write(chunk));
      onOutput();
    };
  };
  const program = adapter.library ? ownCommand() : { binary: setup.binary, args: [] };
  try {
    if (setup.needsPromptFile) writeFileSync(start.promptFile, prompt, { mode: 0o600 });
    if (setup.folder) createIfAllowed(setup.folder(start));
    const ending = await (call.start ?? runProcess)({
      binary: program.binary,
      args: [...program.args, ...withoutMissingFolders(setup.args(start))],
      input: (setup.promptDelivery ?? "stdin") === "stdin" ? prompt : undefined,
      cwd: call.cwd,
      env: { ...call.env, ...setup.startEnv?.(start) },
      timeoutMs: call.timeoutMs,
      signal: call.signal,
      stopSignal: adapter.stopSignal,
      onStdout: decoded(stdout),
      onStderr: decoded(stderr),
    });
    stdout.end(ending);
    stderr.flush();
    for (const seen of adapter.readUsage?.(tryParseJson(readText(start.usageFile) ?? "")) ?? [])
      log.observe(seen);
    return ending;
  } finally {
    if (folder) remove(folder);
  }
}

/** Given a missing folder under one that it may write, such as /tmp, Codex can run no command. */
function withoutMissingFolders(args: string[]): string[] {
  const namesMissing = (index: number) =>
    args[index] === "--add-dir" &&
    args[index + 1]?.startsWith("/") &&
    !existsSync(args[index + 1] ?? "");
  return args.filter((_, index) => !namesMissing(index) && !namesMissing(index - 1));
}

function createIfAllowed(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
  } catch {
    // Where HOME cannot be written, the agent's tools do without it, as they do for the user.
  }
}

interface StdoutReader {
  push(text: string): void;
  end(ending: ProcessEnding): void;
}

function textReader(log: AttemptLog): StdoutReader {
  return {
    push(text) {
      log.observe({ kind: "text", text });
      if (log.signals.isLastWord && text.endsWith("\n")) log.observe({ kind: "finished" });
    },
    end: () => log.flush(),
  };
}

function eventReader(read: NonNullable<Provider["read"]>, log: AttemptLog): StdoutReader {
  let hasEvents = false;
  let stray = "";
  // JSON lines end at "\n" alone: U+2028 may stand inside a string.
  const lines = new LineBuffer((block) => {
    for (const line of block.split("\n")) {
      const event = line.startsWith("{") ? tryParseJson(line) : undefined;
      if (event === undefined) {
        if (line) stray += `${line}\n`;
        continue;
      }
      hasEvents = true;
      for (const seen of read(event)) log.observe(seen);
    }
    if (stray.length > STRAY_LIMIT)
      stray = stray.slice(stray.indexOf("\n", stray.length - STRAY_LIMIT) + 1);
  });
  return {
    push: (text) => lines.push(text),
    end({ exitCode }) {
      lines.flush();
      log.flush();
      if (hasEvents || stray === "") return;
      // An agent that never began its stream has answered, or failed, in plain text.
      if (exitCode === 0) log.observe({ kind: "text", text: stray });
      else log.stderr(stray);
    },
  };
}
