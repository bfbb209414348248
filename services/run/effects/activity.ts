import type { AgentActivity } from "../../../schemas/agent.ts";
import type { EventBody } from "../../../schemas/events.ts";
import type { IterationStatus } from "../../../schemas/state.ts";
import { remove, writeAtomic } from "../../system/files.ts";
import { formatJson } from "../../system/json-file.ts";

const TICK_MS = 1000;
/** Readers take a file that is a minute old for a dead one. */
const HEARTBEAT_MS = 15_000;
const STALL_MS = 5 * 60_000;
const STALL_IN_TOOL_MS = 30 * 60_000;
const RECENT_TOOLS = 10;

interface Watched {
  itemId: string;
  review?: true;
  startedAt: number;
  activeAt: number;
  openTools: string[];
  recentTools: string[];
  tokens: IterationStatus["tokens"];
  reportedTokens: IterationStatus["tokens"];
  stuck: boolean;
}

/** Turns what running agents do into events, stall warnings and `iteration-status.json`. */
export class ActivityBoard {
  readonly #file: string;
  readonly #emit: (event: EventBody) => void;
  readonly #watched = new Set<Watched>();
  #timer: NodeJS.Timeout | undefined;
  #writtenAt = 0;
  #changed = false;

  constructor(file: string, emit: (event: EventBody) => void) {
    this.#file = file;
    this.#emit = emit;
  }

  watch(itemId: string, review?: true) {
    const [now, tokens] = [Date.now(), { input: 0, output: 0 }];
    const agent: Watched = {
      itemId,
      review,
      startedAt: now,
      activeAt: now,
      openTools: [],
      recentTools: [],
      tokens,
      reportedTokens: tokens,
      stuck: false,
    };
    this.#watched.add(agent);
    this.#changed = true;
    this.#timer ??= setInterval(() => this.#tick(), TICK_MS);
    if (now - this.#writtenAt >= TICK_MS) this.#write();
    return {
      onActivity: (activity: AgentActivity) => this.#note(agent, activity),
      stop: () => this.#forget(agent),
    };
  }

  #note(agent: Watched, activity: AgentActivity): void {
    const { itemId, review } = agent;
    agent.activeAt = Date.now();
    agent.stuck = false;
    this.#changed = true;
    if (activity.kind === "tool") {
      const { name: toolName, phase, detail } = activity;
      if (phase === "end")
        agent.openTools.splice(Math.max(0, agent.openTools.indexOf(toolName)), 1);
      else agent.openTools.push(toolName);
      if (phase === "start")
        agent.recentTools = [...agent.recentTools, toolName].slice(-RECENT_TOOLS);
      this.#emit({ type: "llm_tool_activity", itemId, review, toolName, phase, detail });
    } else if (activity.kind === "tokens") {
      agent.tokens = { input: activity.inputTokens, output: activity.outputTokens };
    } else if (activity.kind === "progress") {
      const { progressType, detail } = activity;
      this.#emit({ type: "llm_progress", itemId, review, progressType, detail });
    }
  }

  #tick(): void {
    const now = Date.now();
    for (const agent of this.#watched) {
      this.#reportTokens(agent);
      const silentMs = now - agent.activeAt;
      if (agent.stuck || silentMs < (agent.openTools.length > 0 ? STALL_IN_TOOL_MS : STALL_MS))
        continue;
      agent.stuck = true;
      this.#changed = true;
      this.#emit({
        type: "llm_stuck_warning",
        itemId: agent.itemId,
        review: agent.review,
        silentMs,
      });
    }
    if (now - this.#writtenAt >= (this.#changed ? TICK_MS : HEARTBEAT_MS)) this.#write();
  }

  #reportTokens(agent: Watched): void {
    if (agent.tokens === agent.reportedTokens) return;
    agent.reportedTokens = agent.tokens;
    const { input: inputTokens, output: outputTokens } = agent.tokens;
    this.#emit({
      type: "llm_token_update",
      itemId: agent.itemId,
      review: agent.review,
      inputTokens,
      outputTokens,
    });
  }

  #forget(agent: Watched): void {
    this.#reportTokens(agent);
    this.#watched.delete(agent);
    this.#changed = true;
    if (this.#watched.size > 0) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
    remove(this.#file);
  }

  /** The file has room for one agent: one that is stuck, or else the last to have done something. */
  #write(): void {
    const all = [...this.#watched].toSorted((a, b) => b.activeAt - a.activeAt);
    const agent = all.find(({ stuck }) => stuck) ?? all[0];
    if (!agent) return;
    this.#writtenAt = Date.now();
    this.#changed = false;
    const status: IterationStatus = {
      itemId: agent.itemId,
      startedAt: new Date(agent.startedAt).toISOString(),
      updatedAt: new Date(this.#writtenAt).toISOString(),
      currentTool: agent.openTools.at(-1) ?? null,
      recentTools: agent.recentTools,
      tokens: agent.tokens,
      lastActivityAt: new Date(agent.activeAt).toISOString(),
      stuckWarning: agent.stuck,
    };
    try {
      writeAtomic(this.#file, formatJson(status), { sync: false });
    } catch {
      // It is only a hint. If the disk is full, the next transition halts the run.
    }
  }
}
