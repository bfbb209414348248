// Everything that differs between Linux and macOS is in this file.
import { readdirSync, readFileSync, readlinkSync } from "node:fs";

/** A pid is reused in time; with the start time it names one process for good. */
export interface ProcessIdentity {
  pid: number;
  startTime: number;
}

export interface ProcessEntry extends ProcessIdentity {
  parent: number;
  group: number;
}

interface ProcessTable {
  /** Running processes. Zombies are left out: they do nothing, and may never be reaped. */
  list(): ProcessEntry[];
  find(pid: number): ProcessEntry | undefined;
  /** The variables that a process was started with, each followed by a NUL. */
  environment(pid: number): string;
  /** The working folders of the processes of one program. */
  foldersOf(program: string): string[];
}

const procfs: ProcessTable = {
  list: () =>
    readdirSync("/proc").flatMap((name) => (Number(name) ? (procfs.find(Number(name)) ?? []) : [])),
  find(pid) {
    const stat = readProc(pid, "stat");
    // The name in parentheses may itself hold spaces and parentheses.
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ", 20);
    if (stat === "" || fields[0] === "Z" || fields[0] === "X") return undefined;
    return {
      pid,
      parent: Number(fields[1]),
      group: Number(fields[2]),
      startTime: Number(fields[19]),
    };
  },
  environment: (pid) => readProc(pid, "environ"),
  foldersOf: (program) =>
    procfs
      .list()
      .filter(({ pid }) => readProc(pid, "comm") === `${program}\n`)
      .map(({ pid }) => readProc(pid, "cwd", readlinkSync)),
};

const bsdPs: ProcessTable = {
  list: () => psEntries("-ax"),
  find: (pid) => psEntries("-p", String(pid))[0],
  environment: (pid) => ps("-Eww", "-o", "command=", "-p", String(pid)).replace(/\s/g, "\0"),
  foldersOf: (program) =>
    output("/usr/sbin/lsof", ["-a", "-c", program, "-d", "cwd", "-Fn"]).match(/(?<=^n).+/gm) ?? [],
};

export const processTable = process.platform === "linux" ? procfs : bsdPs;

export function isAlive({ pid, startTime }: ProcessIdentity): boolean {
  return processTable.find(pid)?.startTime === startTime;
}

let own: ProcessIdentity | undefined;

export function ownIdentity(): ProcessIdentity {
  own ??= { pid: process.pid, startTime: processTable.find(process.pid)?.startTime ?? 0 };
  return own;
}

function readProc(
  pid: number,
  file: string,
  read: (file: string, encoding: "utf8") => string = readFileSync,
): string {
  try {
    return read(`/proc/${pid}/${file}`, "utf8");
  } catch {
    // The process has ended, or belongs to another user.
    return "";
  }
}

function psEntries(...selection: string[]): ProcessEntry[] {
  return ps(...selection, "-o", "pid=,ppid=,pgid=,state=,lstart=")
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , , state]) => state !== undefined && !state.startsWith("Z"))
    .map(([pid, parent, group, , ...started]) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      startTime: Date.parse(`${started.join(" ")} UTC`),
    }));
}

function ps(...args: string[]): string {
  return output("/bin/ps", args);
}

function output(binary: string, args: string[]): string {
  // Loaded here, since `status` on Linux has no use for it and starts sooner without.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  return spawnSync(binary, args, { encoding: "utf8", env: { LC_ALL: "C", TZ: "UTC" } }).stdout;
}
