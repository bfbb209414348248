import type { ControlEvent } from "../../schemas/control.ts";
import { BacklogStore } from "../backlog/store.ts";
import { answerItem } from "../backlog/unblock.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { post } from "./inbox.ts";

/** The one way into a loop. Says whether a live one has taken the event, and can act on it. */
export async function sendControl(
  paths: BacklogPaths,
  event: ControlEvent,
): Promise<{ live: boolean }> {
  const store = new BacklogStore(paths);
  if (event.type === "ANSWER") await answerItem(store, event.itemId, event.text);
  const live = await post(paths, event);
  if (event.type !== "ANSWER") return { live };
  const { answerStoppedLoop, goesOn } = await import("./stopped-loop.ts");
  if (!live) answerStoppedLoop(store, event.itemId);
  return { live: live && goesOn(paths) };
}

/** `rauf resume --detached`: it wakes a loop that waits, or starts one that rests or has died. */
export async function resumeLoop(paths: BacklogPaths) {
  const { startDetached } = await import("./start-detached.ts");
  return startDetached({ paths, verb: "resume", flags: {} });
}
