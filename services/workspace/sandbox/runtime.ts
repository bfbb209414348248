import { createRequire } from "node:module";
import path from "node:path";
import { findProgram } from "./find-program.ts";

export const RUNTIME_PACKAGE = "@anthropic-ai/sandbox-runtime";

/** The optional package that the strict sandbox is built on, and the Node that runs it. */
export interface Runtime {
  node: string;
  entry: string;
}

/** Beside rauf, or among the global packages of the Node on PATH. */
export function findRuntime(): Runtime | undefined {
  // In the self-contained binary, this process is not Node.
  const node = process.versions.bun ? findProgram("node") : process.execPath;
  if (!node) return undefined;
  for (const base of [import.meta.url, path.join(node, "../../lib/package.json")]) {
    try {
      return { node, entry: createRequire(base).resolve(RUNTIME_PACKAGE) };
    } catch {
      // It is not in this place.
    }
  }
  return undefined;
}
