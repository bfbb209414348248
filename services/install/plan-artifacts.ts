import { createHash } from "node:crypto";
import { AGENT_NOTE, MARKS, type Marks } from "../../artifacts/blocks.ts";
import * as instructions from "../../artifacts/instructions.ts";
import { backlogSchema } from "../../schemas/backlog.ts";
import { jsonSchemaOf } from "../../schemas/json-schema.ts";
import type { Marker, Profile } from "../../schemas/marker.ts";
import { RUNTIME_IGNORES } from "../store/runtime-files.ts";
import { formatJson } from "../system/json-file.ts";
import { type Bytes, bytesOf, type FilePlan } from "./file-plan.ts";
import { planFormatterIgnoreRemoval, planFormatterIgnores } from "./formatter-ignores.ts";
import { hasBlock, withBlock, withoutBlock } from "../store/managed-text.ts";
import { missingIgnores } from "./verify-outputs.ts";

const INSTRUCTION_FILES = [
  {
    name: "RAUF.md",
    detail: "what an agent is told for each item",
    whole: instructions.renderInstructions,
    block: instructions.itemInstructions,
  },
  {
    name: "REVIEW.md",
    detail: "what an agent is told for the review",
    whole: instructions.renderReviewInstructions,
    block: instructions.reviewInstructions,
  },
];

const SCHEMA = { file: ".rauf/backlog.schema.json", detail: "lets editors check the backlog" };
const NOTE = "a short note on rauf, for agents";
const IGNORES = "the files that a run writes";

/** Plans the text that follows the profile and rauf's version, and gives the marker's hashes. */
export function planArtifacts(plan: FilePlan, marker: Marker): Record<string, string> {
  const hashes = { ...marker.artifactHashes };
  for (const { name, detail, whole, block } of INSTRUCTION_FILES) {
    plan.edit(`.rauf/${name}`, detail, (before) => {
      const after = refreshed(before, name, marker, whole, block);
      if (after !== before) hashes[name] = sha256(after);
      return after;
    });
  }
  plan.edit(SCHEMA.file, SCHEMA.detail, (before) =>
    keepingLineEndings(before, formatJson(jsonSchemaOf(backlogSchema, "rauf backlog"))),
  );
  if (!marker.local) planSharedFiles(plan, marker);
  planFormatterIgnores(plan, marker);
  return hashes;
}

function planSharedFiles(plan: FilePlan, marker: Marker): void {
  const merge = (file: string, detail: string, marks: Marks, body: string) =>
    plan.edit(file, detail, (before) => withBlock(before, marks, body), "merged");
  merge("AGENTS.md", NOTE, MARKS.agents, AGENT_NOTE);
  // Where one name is a link to the other, or CLAUDE.md imports AGENTS.md, one note will do.
  const claude = plan.read("CLAUDE.md") ?? "";
  const linked =
    plan.target("CLAUDE.md") === plan.target("AGENTS.md") ||
    /^(\xEF\xBB\xBF)?@(\.\/)?AGENTS\.md\s*$/m.test(claude);
  if (!linked || hasBlock(claude, MARKS.claude)) {
    merge("CLAUDE.md", NOTE, MARKS.claude, AGENT_NOTE);
  }
  plan.edit(".gitignore", IGNORES, (before) => withIgnores(before, marker), "merged");
}

/** Plans the removal of the same. Whatever the user wrote stays. */
export function planArtifactRemoval(plan: FilePlan, marker: Marker): void {
  for (const { name, detail, whole } of INSTRUCTION_FILES) {
    plan.edit(`.rauf/${name}`, detail, (before = "") => {
      const rest = withoutBlock(before, MARKS.instructions);
      const frame = withoutBlock(whole(undefined), MARKS.instructions);
      const isOurs = rest?.replaceAll("\r\n", "\n") === frame || isPristine(before, name, marker);
      return isOurs || before === "" ? undefined : rest;
    });
  }
  plan.edit(SCHEMA.file, SCHEMA.detail, () => undefined);
  const unmerge = (file: string, detail: string, marks: Marks) =>
    plan.edit(file, detail, (before) => before && withoutBlock(before, marks));
  unmerge("CLAUDE.md", NOTE, MARKS.claude);
  unmerge("AGENTS.md", NOTE, MARKS.agents);
  unmerge(".gitignore", IGNORES, MARKS.ignore);
  planFormatterIgnoreRemoval(plan);
}

/** Adds the ignore lines that the file does not have already. */
function withIgnores(before: Bytes, { profile }: Marker): Bytes {
  const theirs = withoutBlock(before ?? "", MARKS.ignore) ?? "";
  const missing = [
    ...RUNTIME_IGNORES.filter((line) => !theirs.split(/\r?\n/).includes(line)),
    ...missingIgnores(profile?.verify ?? "", theirs),
  ];
  return missing.length > 0 ? withBlock(before, MARKS.ignore, missing.join("\n")) : before;
}

function refreshed(
  before: Bytes,
  name: string,
  marker: Marker,
  whole: (profile: Profile | undefined) => string,
  block: (profile: Profile | undefined) => string,
): string {
  if (before === undefined || isPristine(before, name, marker))
    return bytesOf(whole(marker.profile));
  // A user who has taken the block out has taken the file over.
  if (!hasBlock(before, MARKS.instructions)) return before;
  return withBlock(before, MARKS.instructions, bytesOf(block(marker.profile)));
}

/**
 * Whether this is the original rauf's REVIEW.md, which has no block, as it was written. The hash of
 * a file with a block proves nothing, since it is taken with the user's text around the block.
 */
function isPristine(bytes: string, name: string, { artifactHashes }: Marker): boolean {
  return (
    name === "REVIEW.md" &&
    !hasBlock(bytes, MARKS.instructions) &&
    artifactHashes?.[name] === sha256(bytes)
  );
}

/** A checkout that converts line endings must not look out of date. */
function keepingLineEndings(before: Bytes, text: string): string {
  return before?.replaceAll("\r\n", "\n") === text ? before : text;
}

function sha256(bytes: string): string {
  return createHash("sha256").update(bytes, "latin1").digest("hex");
}
