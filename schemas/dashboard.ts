// What the server and its page say to each other.
import type { Spend, Transcript } from "./agent.ts";
import type { Item } from "./backlog.ts";
import type { EventOf, LoopEvent } from "./events.ts";
import type { ItemStanding, Report } from "./report.ts";
import type { RunFlags } from "./run-options.ts";
import type { DerivedStatus } from "./status.ts";
import type { AttemptSpan, TimeWorked } from "./timeline.ts";
import type { ToolConfig } from "./tool-config.ts";

export type ApiReply<T> =
  | { data: T }
  | { error: { code: string; message: string; details?: Record<string, unknown> } };

/** Names a backlog in a request: the project's absolute path, and the folder in it. */
export interface BacklogAddress {
  project: string;
  backlog: string;
}

export interface ProjectCard extends BacklogAddress {
  /** Absent if the backlog cannot be read. */
  status?: DerivedStatus;
  /** Why it cannot be read, or the error or the limit that ended its last run. */
  problem?: string;
}

export interface ItemRow extends Pick<Item, "id" | "title" | "type" | "priority"> {
  /** `interrupted` is in progress in a run that died. */
  outcome: ItemStanding | "interrupted";
  dependsOn: string[];
  /** Why it is not done. For `needs_human`, the question. */
  reason?: string;
  /** What the checks want a human to know. */
  notes?: string[];
}

/** What is being done on an item in flight. */
export interface Activity {
  itemId: string;
  stage?: string;
  /** The last tool call, or the verify command. */
  doing?: string;
  spend?: Spend;
}

export interface QueueEntry {
  itemId: string;
  stage: string;
}

export interface RunSummary {
  started: EventOf<"loop_started">;
  ending?: LoopEvent;
  /** A sleep or a back-off that is going on. `lead` is the words before its time. */
  wait?: { lead: string; until: string; reason: string };
  warnings: string[];
  worked: TimeWorked;
  spend: Spend;
  landed: number;
}

export interface Transition extends Omit<
  EventOf<"state_changed">,
  "type" | "projectPath" | "schemaVersion"
> {
  /** Its place among the run's transitions, from 1. */
  position: number;
  /** It follows a failed verify of its item. This is the `seq` of that `verify_finished`. */
  failedVerify?: number;
}

/** A run as it stood after one of its transitions. */
export interface Frame {
  /** How many transitions have happened by now, and how many the run has. */
  position: number;
  total: number;
  /** The last transition of the loop, of the merge queue, and of each item in flight. */
  loop?: Transition;
  queue?: Transition;
  items: Transition[];
  /** What the merge queue holds, the front first. */
  entries: QueueEntry[];
  /** The transitions that led here, the last one first. */
  recent: Transition[];
  /** The run's transitions that follow a failed verify, the last one first. */
  failures: Transition[];
  /** What those verifies printed that the shown transitions follow, by `failedVerify`. */
  outputs: Record<number, string>;
  /** By `seq`. Only the process that runs the loop has these: the log holds just the counters. */
  details: Record<number, { context: unknown; event: unknown }>;
}

export interface DiffFile {
  path: string;
  /** The path before a rename. */
  from?: string;
  added: number;
  removed: number;
  binary: boolean;
}

export interface DiffView {
  /** `Staged` is the work of an item in flight, as its agent last left it. */
  source: "Landed" | "Rejected" | "Staged" | "Parked" | "Branch";
  /** A commit, a ref, or for the branch a range. */
  revision: string;
  /** Of all the changes of the item, oldest first. One that was reworked has several. */
  revisions: string[];
  files: DiffFile[];
  patch: string;
  truncated: boolean;
}

/** The `data` of `GET /api/<name>`. */
export interface Views {
  overview: { root?: string; projects: ProjectCard[]; loops: ProjectCard[] };
  /** `defaults` are what the marker sets for a run. */
  project: { backlogs: string[]; defaults: RunFlags };
  status: DerivedStatus & {
    stopping: boolean;
    /** `buildsOn` are the items that had not landed when an eager one started on their work. */
    activity: (Activity & { buildsOn?: string[] })[];
    /** The front first. */
    queue: QueueEntry[];
    /** The run that was asked for, or else the latest. */
    run?: RunSummary;
    /** Of all the backlog's runs, as in the report. */
    totals: Report["totals"];
    /** Of the branch, as the forge last described them. */
    pullRequests: { number: number; url: string; state: string; seenAt: string }[];
  };
  items: ItemRow[];
  item: Item;
  history: { attempts: AttemptSpan[]; spend: Spend; verify?: EventOf<"verify_finished"> };
  /** The end of each of an item's last attempts. `omitted` counts the entries before it. */
  transcript: (Omit<Transcript, "file"> & { omitted: number })[];
  diff: DiffView | null;
  runs: { name: string; startedAt: string }[];
  timeline: { attempts: AttemptSpan[]; earlier: number; later: number };
  frame: Frame;
}

/** What `GET /api/changes` says may have changed. */
export type Topic = "backlog" | "run";

/** The `data` of `POST /api/<name>`. */
export interface Actions {
  add: Item | undefined;
  edit: Item;
  unblock: { unblockedCount: number; unblockedIds: string[] };
  rework: Item;
  /** The done items that depend on it, and stay. */
  reject: { dependents: string[] };
  start: { live: boolean };
  control: { live: boolean };
  theme: { theme: Theme };
}

export type Theme = NonNullable<ToolConfig["theme"]>;
