import type { Activity } from "../../schemas/dashboard.ts";
import type { LoopEvent } from "../../schemas/events.ts";
import { stageOf } from "../../schemas/state-labels.ts";
import { oneLine } from "../../schemas/text.ts";
import type { Fold } from "./log-index.ts";

const LONGEST = 200;

/** What is being done on each item at this moment. */
export class Activities implements Fold {
  readonly types = [
    "item_selected",
    "state_changed",
    "llm_tool_activity",
    "llm_progress",
    "llm_token_update",
    "verify_started",
  ] as const;
  readonly window = 2000;
  readonly #byItem = new Map<string, Activity>();

  add(event: LoopEvent): void {
    if (!("itemId" in event) || event.itemId === undefined) return;
    const { itemId } = event;
    const before = event.type === "item_selected" ? { itemId } : this.of(itemId);
    this.#byItem.set(itemId, { ...before, ...newsIn(event) });
  }

  of(itemId: string): Activity {
    return this.#byItem.get(itemId) ?? { itemId };
  }
}

function newsIn(event: LoopEvent): Partial<Activity> {
  const doing = (text: string) => ({ doing: oneLine(text, LONGEST) });
  switch (event.type) {
    case "state_changed":
      return event.machine === "item" ? { stage: stageOf(event.to), doing: undefined } : {};
    case "llm_tool_activity":
      return event.phase === "start" ? doing(`${event.toolName} ${event.detail ?? ""}`) : {};
    case "llm_progress":
      return doing(event.detail);
    case "verify_started":
      return doing(event.command);
    case "llm_token_update":
      return { spend: { inputTokens: event.inputTokens, outputTokens: event.outputTokens } };
    default:
      return {};
  }
}
