import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, closeSync, cpSync, openSync, rmSync } from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { RAUF } from "../support/scratch-project.ts";
import type { Orders } from "./preload/main.ts";
import type { Project } from "./project/project.ts";

/** The campaign has its own copy of the bundle, so that a build meanwhile does not disturb it. */
const FOLDER = path.resolve(import.meta.dirname, `../../.cache/chaos-${process.pid}`);
const PRELOAD = path.join(FOLDER, "preload.cjs");
const PROGRAM = path.join(FOLDER, "rauf.js");
/** For a runner that goes round in a circle. The preload notices one that stands still. */
const PATIENCE_MS = 15 * 60_000;

export interface Ending {
  /** Absent if the runner was killed. */
  exitCode?: number;
  hung: boolean;
  /** What the runner was doing when the blow fell, if it did. */
  fellAt?: string;
  /** It was sent SIGTERM. */
  stopped: boolean;
  /** The points that it passed. */
  points: string[];
  /** How often the user ran `git gc` meanwhile. */
  collections: number;
  output: string;
}

export async function prepareRunner(): Promise<void> {
  process.on("exit", () => rmSync(FOLDER, { recursive: true }));
  for (const name of ["rauf.js", "commands.js", "reading.js", "package.json"])
    cpSync(path.join(RAUF, "..", name), path.join(FOLDER, name));
  const entryPoints = [path.join(import.meta.dirname, "preload/main.ts")];
  await build({ entryPoints, outfile: PRELOAD, bundle: true, platform: "node" });
}

/** Runs the built `rauf` once, as a user would but for the preload. */
export async function runRauf(project: Project, args: string[], orders: Orders): Promise<Ending> {
  const output = openSync(project.path("../output"), "w");
  const reports = openSync(project.path("../reports"), "w");
  const child = spawn(process.execPath, ["--require", PRELOAD, PROGRAM, ...args], {
    cwd: project.dir,
    env: { ...project.env, CHAOS_ORDERS: JSON.stringify(orders) },
    stdio: ["ignore", output, output, reports],
    timeout: PATIENCE_MS,
    killSignal: "SIGKILL",
  });
  for (const descriptor of [output, reports]) closeSync(descriptor);
  await once(child, "exit");

  const lines = project.lines("../reports");
  const reported = (kind: string) =>
    lines.filter((line) => line.startsWith(`${kind} `)).map((line) => line.slice(kind.length + 1));
  const ending = {
    exitCode: child.exitCode ?? undefined,
    hung: child.killed || reported("idle").length > 0,
    fellAt: reported("fell")[0]?.replaceAll(`${project.scratch}/`, ""),
    stopped: reported("stopped").length > 0,
    points: reported("point"),
    collections: reported("gc").length,
    output: project.read("../output"),
  };
  const entry = `$ rauf ${args.join(" ")}\n${ending.output}${ending.fellAt ?? ""}\n\n`;
  appendFileSync(project.path("../transcript"), entry);
  return ending;
}
