// Everything that differs between Linux and macOS is in this file.
import childProcess from "node:child_process";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { hasCode, RaufError } from "../../schemas/error.ts";

/** A pid is reused in time; with the start time it names one process for good. */
export interface ProcessIdentity {
  pid: number;
  startTime: number;
}

export interface ProcessEntry extends ProcessIdentity {
  parent: number;
  group: number;
}

/** The start time of a process where `ps` cannot be run. */
const UNKNOWN = 0;

export const NO_PROCESS_LIST =
  "rauf cannot run /bin/ps here, so it could not end the processes that it starts. Run it outside any sandbox, and on Windows in WSL.";

interface ProcessTable {
  /** Running processes. Zombies are left out: they do nothing, and may never be reaped. */
  list(): ProcessEntry[];
  find(pid: number): ProcessEntry | undefined;
  /** The variables that a process of the latest `list` was started with, each followed by a NUL. */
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

let commandLines = new Map<number, string>();

const bsdPs: ProcessTable = {
  list() {
    // With -E each command line ends in its environment, so that one call tells everything.
    const entries = psEntries("-axEww");
    if (!entries) throw new RaufError("IO_ERROR", NO_PROCESS_LIST);
    commandLines = new Map(entries.map(({ entry, command }) => [entry.pid, command]));
    return entries.map(({ entry }) => entry);
  },
  find(pid) {
    const entries = psEntries("-p", String(pid));
    if (entries) return entries[0]?.entry;
    return exists(pid) ? { pid, parent: 0, group: 0, startTime: UNKNOWN } : undefined;
  },
  environment: (pid) => `${commandLines.get(pid) ?? ""} `.replace(/\s/g, "\0"),
  foldersOf(program) {
    const listing = output("/usr/sbin/lsof", ["-a", "-c", program, "-d", "cwd", "-Fn"]);
    if (listing !== undefined) return listing.match(/(?<=^n).+/gm) ?? [];
    throw new RaufError(
      "IO_ERROR",
      `rauf cannot run /usr/sbin/lsof to see whether ${program} is at work. Run it outside any sandbox.`,
    );
  },
};

export const processTable = process.platform === "linux" ? procfs : bsdPs;

/** Where a start time is not known, the pid decides, so that a live process never loses a lock. */
export function isAlive({ pid, startTime }: ProcessIdentity): boolean {
  const found = processTable.find(pid)?.startTime;
  return found !== undefined && (found === startTime || found === UNKNOWN || startTime === UNKNOWN);
}

export function canListProcesses(): boolean {
  return ownIdentity().startTime !== UNKNOWN;
}

let own: ProcessIdentity | undefined;

export function ownIdentity(): ProcessIdentity {
  own ??= { pid: process.pid, startTime: processTable.find(process.pid)?.startTime ?? UNKNOWN };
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

/** Five words of the start time stand between the state and the command line. */
const PS_LINE = /^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +((?:\S+ +){4}\d{4})(.*)/gm;

function psEntries(...selection: string[]) {
  const listing = output("/bin/ps", [
    ...selection,
    "-o",
    "pid=,ppid=,pgid=,state=,lstart=,command=",
  ]);
  if (listing === undefined) return undefined;
  return Array.from(listing.matchAll(PS_LINE), ([, pid, parent, group, started, command = ""]) => ({
    entry: {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      startTime: Date.parse(`${started} UTC`),
    },
    command,
  }));
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, "EPERM");
  }
}

/** `undefined` if the program cannot be run, as in a macOS sandbox or on Windows. */
function output(binary: string, args: string[]): string | undefined {
  const env = { LC_ALL: "C", TZ: "UTC" };
  const { error, stdout } = childProcess.spawnSync(binary, args, {
    encoding: "utf8",
    env,
    maxBuffer: Infinity,
  });
  return error ? undefined : stdout;
}
