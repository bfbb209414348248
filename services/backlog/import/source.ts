import { existsSync, realpathSync } from "node:fs";
import path from "node:path";
import { oneLine } from "../../../schemas/text.ts";
import { isInside } from "../../system/files.ts";
import type { EntryList } from "./entry.ts";

/** What spec-kit, Kiro and OpenSpec keep beside a `tasks.md`. */
const SPEC_FILES = [
  "requirements.md",
  "bugfix.md",
  "proposal.md",
  "spec.md",
  "design.md",
  "plan.md",
];

/** How the items of a list refer to the file that they came from. */
export function sourceOf(
  { file, scope, isTracker, otherSections = [] }: EntryList,
  project: string,
) {
  // A pipe, as from `<(command)`, has no lasting path.
  const real = file && !file.startsWith("/dev/") ? realpathSync.native(file) : undefined;
  const name = real ? path.relative(project, real) : "standard input";
  const isReadable = real !== undefined && isInside(project, real);
  const specs = (isReadable && path.basename(name) === "tasks.md" ? SPEC_FILES : [])
    .map((spec) => path.join(path.dirname(name), spec))
    .filter((spec) => existsSync(path.join(project, spec)));
  const references = isReadable && otherSections.length > 0 ? [name, ...specs] : specs;
  const headings = otherSections.map((heading) => `"${oneLine(heading, 40) || "the top"}"`);
  return {
    name,
    externalId: (label: string) =>
      isTracker ? label : `${name}#${scope && scope !== "master" ? `${scope}/` : ""}${label}`,
    specReferences: references.length > 0 ? references : undefined,
    warnings:
      isReadable || headings.length === 0
        ? []
        : [
            `The text under ${oneLine(headings.join(", "), 300)} is in no item. Agents are referred to such text only if the file is in the project.`,
          ],
  };
}
