import path from "node:path";
import { oneLine } from "../../../schemas/text.ts";
import type { Diff } from "../tree/diff.ts";
import { calledScripts, holdsScripts, type Script } from "./called-scripts.ts";
import type { Weakening } from "./weakened-tests.ts";

/** A further command makes verify ask more, unless it can end the script or change what follows. */
const UNDERMINES =
  /\|\||[;#]|&$|\b(?:exit|exec|return|if|true|rm|mv|sed|cd|export|alias)\b|set \+|^\w+=/;

/** Finds the scripts that verify calls and that the work changed, other than by adding steps. */
export async function changedScripts(diff: Diff, verifyCommand: string): Promise<Weakening[]> {
  if (!diff.changed.some(holdsScripts)) return [];
  const [before, after, paths] = await Promise.all([
    calledScripts(diff.before, diff.project, verifyCommand),
    calledScripts(diff.after, diff.project, verifyCommand),
    diff.after.paths(),
  ]);
  return [...before].flatMap(([key, old]) => {
    const now = after.get(key)?.text ?? "";
    const folder = path.dirname(old.file);
    const wentWithItsFolder =
      folder !== "." && old.name && !paths.some((file) => file.startsWith(`${folder}/`));
    const isSound =
      !diff.changed.includes(old.file) || wentWithItsFolder || onlyAdds(old.text, now);
    return isSound ? [] : { file: old.file, fact: factOf(old, now) };
  });
}

function onlyAdds(before: string, after: string): boolean {
  const old = stepsOf(before);
  const now = stepsOf(after);
  return (
    old.every((step) => now.includes(step)) &&
    now.every((step) => old.includes(step) || !UNDERMINES.test(step))
  );
}

function stepsOf(script: string): string[] {
  return script
    .split(/&&|\n/)
    .map((step) => step.trim())
    .filter((step) => step !== "" && !step.startsWith("#"));
}

function factOf({ name, text }: Script, now: string): string {
  if (name === undefined) return "is called by verify and was changed";
  const change = `from \`${oneLine(text, 120)}\` to \`${oneLine(now, 120)}\``;
  return `changes "${name}", which verify calls, ${change}`;
}
