import type { Activity } from "../../schemas/dashboard.ts";
import type { LoopEvent } from "../../schemas/events.ts";
import { oneLine } from "../../schemas/text.ts";
import type { Fold } from "./log-index.ts";

const LONGEST = 200;

/** What each running agent last did. */
export class Activities implements Fold {
  readonly types = ["llm_tool_activity", "llm_progress", "llm_token_update", "llm_exited"] as const;
  readonly window = 2000;
  readonly #byItem = new Map<string, Activity>();

  add(event: LoopEvent): void {
    if (event.type === "llm_exited") {
      this.#byItem.delete(event.itemId);
    } else if (event.type === "llm_token_update") {
      const { itemId, inputTokens, outputTokens } = event;
      this.#update({ itemId, spend: { inputTokens, outputTokens } });
    } else if (event.type === "llm_progress") {
      this.#update({ itemId: event.itemId, doing: oneLine(event.detail, LONGEST) });
    } else if (event.type === "llm_tool_activity" && event.phase === "start") {
      const doing = oneLine(`${event.toolName} ${event.detail ?? ""}`, LONGEST);
      this.#update({ itemId: event.itemId, doing });
    }
  }

  of(itemId: string): Activity {
    return this.#byItem.get(itemId) ?? { itemId };
  }

  #update(news: Activity): void {
    this.#byItem.set(news.itemId, { ...this.of(news.itemId), ...news });
  }
}
