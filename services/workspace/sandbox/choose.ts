import { RaufError } from "../../../schemas/error.ts";
import type { SandboxMode } from "../../../schemas/sandbox.ts";
import { findLibrary } from "../../agent/library.ts";
import { tryBubblewrap } from "./bubblewrap.ts";
import { findProgram } from "./find-paths.ts";

export const RUNTIME_PACKAGE = "@anthropic-ai/sandbox-runtime";

/** The optional package that the strict sandbox is built on, and the Node that runs it. */
export interface Runtime {
  node: string;
  entry: string;
}

export type Sandbox =
  /** `reason` is the end of a sentence, and says how to get one. */
  | { kind: "none"; reason: string }
  | { kind: "bubblewrap"; program: string; runtime?: Runtime }
  | { kind: "seatbelt"; runtime: Runtime };

const INSTALL_RUNTIME = `npm install -g ${RUNTIME_PACKAGE}`;

/** The sandbox that commands get here. Throws if the mode demands one that cannot be had. */
export async function chooseSandbox(mode: SandboxMode): Promise<Sandbox> {
  if (mode === "off") return none("it is turned off");
  const sandbox = await (process.platform === "linux" ? onLinux(mode) : onMacOs(mode));
  if (sandbox.kind !== "none" || mode === "auto") return sandbox;
  throw new RaufError(
    "SETUP_FAILED",
    `The sandbox is set to "${mode}", but ${sandbox.reason}. To run without one, pass --sandbox off.`,
  );
}

async function onLinux(mode: SandboxMode): Promise<Sandbox> {
  const trial = await tryBubblewrap();
  if ("problem" in trial) return none(trial.problem);
  if (mode !== "strict") return { kind: "bubblewrap", ...trial };
  const runtime = findRuntime();
  if (!runtime) return none(`its package is not installed (${INSTALL_RUNTIME})`);
  const missing = ["socat", "rg", "which"].filter((name) => !findProgram(name));
  if (missing.length === 0) return { kind: "bubblewrap", ...trial, runtime };
  return none(`it needs ${missing.join(" and ")} (such as: sudo apt install socat ripgrep)`);
}

function onMacOs(mode: SandboxMode): Sandbox {
  if (mode !== "strict") {
    return none(`macOS has only the strict one (${INSTALL_RUNTIME}, then --sandbox strict)`);
  }
  const runtime = findRuntime();
  return runtime
    ? { kind: "seatbelt", runtime }
    : none(`its package is not installed (${INSTALL_RUNTIME})`);
}

/** Beside rauf, or among the global packages of the Node on PATH. */
function findRuntime(): Runtime | undefined {
  // In the self-contained binary, this process is not Node.
  const node = process.versions.bun ? findProgram("node") : process.execPath;
  const entry = node && findLibrary(RUNTIME_PACKAGE, { node });
  return node && entry ? { node, entry } : undefined;
}

function none(reason: string): Sandbox {
  return { kind: "none", reason };
}
