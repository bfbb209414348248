import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, closeSync, openSync } from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import type { Orders } from "./preload/main.ts";
import type { Project } from "./project/project.ts";

const ROOT = path.resolve(import.meta.dirname, "../..");
const PRELOAD = path.join(ROOT, ".cache/chaos-preload.cjs");
/** Shorter than any script of the campaign waits by itself, and than rauf waits for git's locks. */
const PATIENCE_MS = 45_000;

export interface Ending {
  /** Absent if the runner was killed. */
  exitCode?: number;
  hung: boolean;
  /** What the runner was doing when the blow fell, if it did. */
  fellAt?: string;
  /** It was sent SIGTERM. */
  stopped: boolean;
  transitions: number;
  output: string;
}

export async function buildPreload(): Promise<void> {
  const entryPoints = [path.join(import.meta.dirname, "preload/main.ts")];
  await build({ entryPoints, outfile: PRELOAD, bundle: true, platform: "node" });
}

/** Runs the built `rauf` once, as a user would but for the preload. */
export async function runRauf(project: Project, args: string[], orders: Orders): Promise<Ending> {
  const output = openSync(path.join(project.trial, "output"), "w");
  const reports = openSync(path.join(project.trial, "reports"), "w");
  const command = ["--require", PRELOAD, path.join(ROOT, "dist/rauf.js"), ...args];
  const child = spawn(process.execPath, command, {
    cwd: project.dir,
    env: { ...project.env, CHAOS_ORDERS: JSON.stringify(orders) },
    stdio: ["ignore", output, output, reports],
    timeout: PATIENCE_MS,
    killSignal: "SIGKILL",
  });
  for (const descriptor of [output, reports]) closeSync(descriptor);
  await once(child, "exit");

  const lines = project.lines("../reports");
  const ending = {
    exitCode: child.exitCode ?? undefined,
    hung: child.killed,
    fellAt: lines.find((line) => line.startsWith("fell"))?.replaceAll(`${project.dir}/`, ""),
    stopped: lines.some((line) => line.startsWith("stopped")),
    transitions: lines.filter((line) => line === "transition").length,
    output: project.read("../output"),
  };
  const entry = `$ rauf ${args.join(" ")}\n${ending.output}${ending.fellAt ?? ""}\n\n`;
  appendFileSync(path.join(project.trial, "transcript"), entry);
  return ending;
}
