import { remove } from "../../services/system/files.ts";
import { SABOTAGES, type Sabotage } from "./preload/sabotage.ts";
import { countBlows, describeResult, survived } from "./report.ts";
import { PLAIN, scripted } from "./sweep.ts";
import { runTrial, type Trial } from "./trial.ts";

const AFTER_THE_BRANCH_MOVED = "before landing: rm index.lock, 1";

/** Its kills leave an orphan with unsaved edits, a torn line, and a commit that the backlog lacks. */
const TRIAL: Trial = {
  name: "sabotage",
  scenario: { ...PLAIN, items: [scripted("001", ["succeed"])] },
  blows: [
    { at: "agent", how: "after", count: 1, together: false },
    { at: "append", how: "tears", count: 1, together: false },
    { at: "point", how: "kills", points: [AFTER_THE_BRANCH_MOVED], together: false },
  ],
  continuesWith: "resume",
};

/** Returns whether the right check noticed each way of breaking a run that is otherwise sound. */
export async function sabotage(): Promise<boolean> {
  const control = await runTrial(TRIAL);
  if (!survived(control) || countBlows([control]) < TRIAL.blows.length) {
    console.log(
      `Without sabotage the run has to survive each of its kills.\n${describeResult(control)}`,
    );
    return false;
  }
  remove(control.folder);
  let caughtAll = true;
  for (const name of Object.keys(SABOTAGES).filter(isSabotage)) {
    const { breaches, folder } = await runTrial(TRIAL, name);
    remove(folder);
    const breach = breaches.findLast(({ check }) => check === SABOTAGES[name].caughtBy);
    const verdict = breach
      ? `caught by ${breach.check} (${breach.message})`
      : `NOT CAUGHT ${JSON.stringify(breaches)}`;
    console.log(`${name}: ${verdict}`);
    caughtAll &&= breach !== undefined;
  }
  return caughtAll;
}

function isSabotage(name: string): name is Sabotage {
  return name in SABOTAGES;
}
