import { MARKS } from "../../artifacts/blocks.ts";
import { listDirectory } from "../system/files.ts";
import { BIOME_FILES, withBiomeOverride, withoutBiomeOverride } from "../store/biome-override.ts";
import type { FilePlan } from "./file-plan.ts";
import { withBlock, withoutBlock } from "../store/managed-text.ts";

// A format check that saw the backlog or an agent's notes would fail every item.

const DETAIL = "keeps the format check off rauf's files";

const IGNORE_FILES = {
  ".prettierignore": /prettier|oxfmt/,
  ".markdownlintignore": /markdownlint/,
};

/** With `local` it makes an ignore file where there is none, and edits no file of the user's. */
export function planFormatterIgnores(plan: FilePlan, { local = false } = {}): void {
  const manifest = plan.read("package.json") ?? "";
  const settings = listDirectory(plan.projectPath).filter((name) => /^\.|\.config\./.test(name));
  for (const [file, tool] of Object.entries(IGNORE_FILES)) {
    if (![manifest, ...settings].some((text) => tool.test(text))) continue;
    if (local && withoutBlock(plan.read(file) ?? "", MARKS.ignore)) {
      if (!plan.read(file)?.includes(".rauf"))
        plan.warnings.push(
          `Your format check would read rauf's files. Add .rauf and .rauf.json to ${file}.`,
        );
      continue;
    }
    // A note that is the whole of its file has no title, which markdownlint demands.
    const notes = file === ".markdownlintignore" ? onlyNotes(plan) : [];
    const lines = ["**/.rauf/", ".rauf.json", ...notes].join("\n");
    plan.edit(file, DETAIL, (before) => withBlock(before, MARKS.ignore, lines), "merged");
  }
  for (const file of BIOME_FILES) {
    const config = plan.read(file);
    if (config === undefined) continue;
    const isVersion1 = /"@biomejs\/biome":\s*"\D*1\.|biomejs\.dev\/schemas\/1\./.test(
      manifest + config,
    );
    const changed = withBiomeOverride(config, isVersion1 ? "include" : "includes");
    if (changed && !local) plan.edit(file, DETAIL, () => changed, "merged");
    else if (!config.includes(".rauf")) {
      plan.warnings.push(
        `Biome would check rauf's files. Exclude .rauf and .rauf.json in ${file}.`,
      );
    }
  }
}

export function planFormatterIgnoreRemoval(plan: FilePlan): void {
  for (const file of Object.keys(IGNORE_FILES)) {
    plan.edit(file, DETAIL, (before) => before && withoutBlock(before, MARKS.ignore));
  }
  for (const file of BIOME_FILES) {
    plan.edit(file, DETAIL, (before) => before && withoutBiomeOverride(before));
  }
}

function onlyNotes(plan: FilePlan): string[] {
  return ["AGENTS.md", "CLAUDE.md"].filter((file) => plan.read(file)?.startsWith("<!-- rauf:"));
}
