// Names each point that the runner passes, so that it has the same name in another run.
import type { LoopEvent } from "../../../schemas/events.ts";

/** What the next `state.json` announces. */
let announced: LoopEvent[] = [];
/** The state that each item is in. */
const states = new Map<string | undefined, string>();
/** The state that an item entered last, and the steps that have been taken since. */
let latest = { state: "starting", steps: new Map<string, number>() };

export function noteState(text: string): void {
  ({ announced } = JSON.parse(text));
}

/** Such as `item: landing → done`. One write can hold several transitions, and an item's names it. */
export function passTransition(): string {
  const changes = announced.filter((event) => event.type === "state_changed");
  const ofItems = changes.filter(({ machine }) => machine === "item");
  for (const { itemId, to } of ofItems) {
    states.set(itemId, to);
    latest = { state: to, steps: new Map() };
  }
  const last = ofItems.at(-1) ?? changes.at(-1);
  return last ? `${last.machine}: ${last.from} → ${last.to}` : "a state that stays";
}

/** Such as `landing: git update-index, 2`. Only in a serial run is the step surely that state's. */
export function passStep(step: string): string {
  const name = step.replace(/\d+/g, "N");
  const count = (latest.steps.get(name) ?? 0) + 1;
  latest.steps.set(name, count);
  return `${latest.state}: ${name}, ${count}`;
}

export function isLanding(): boolean {
  return [...states.values()].includes("landing");
}
