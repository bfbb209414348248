import path from "node:path";
import { git, tryGit } from "../../git/git.ts";
import { contentOf, type UnfitFile, LARGEST_FILE, type Screening, fileSize } from "./screening.ts";

const CORE_NAME = /(?:^|\/)(?:core(?:\.[^/]*\d)?|[^/]+\.core)$/;

/** Finds core dumps, and files that pass 50 MB with this work and are not in LFS. */
export async function largeFiles(screening: Screening): Promise<UnfitFile[]> {
  const unfit: UnfitFile[] = [];
  for (const { path: name, forced } of screening.files) {
    const file = path.join(screening.directory, name);
    const isLarge = (fileSize(file) ?? 0) > LARGEST_FILE;
    if (isLarge && ((await wasLarge(screening, name)) || (await isInLfs(screening, name))))
      continue;

    if (CORE_NAME.test(name) && (isLarge || (!forced && isCoreDump(contentOf(file))))) {
      unfit.push({
        path: name,
        action: "drop",
        problem: "a core dump is not committed. Delete it.",
      });
    } else if (isLarge) {
      unfit.push({
        path: name,
        action: "keep",
        problem:
          "a file over 50 MB is not committed. Delete it, ignore it, or track it with Git LFS.",
      });
    }
  }
  return unfit;
}

/** An ELF file whose type is 4. */
function isCoreDump(content: Buffer | undefined): boolean {
  return content?.toString("latin1", 1, 4) === "ELF" && content[16] === 4;
}

async function wasLarge({ checkout, base }: Screening, name: string): Promise<boolean> {
  const { stdout } = await tryGit(checkout.top, ["cat-file", "-s", `${base}:${name}`]);
  return Number(stdout) > LARGEST_FILE;
}

async function isInLfs({ checkout, directory }: Screening, name: string): Promise<boolean> {
  const place = [`--git-dir=${checkout.gitDir}`, `--work-tree=${directory}`];
  const attribute = await git(directory, [...place, "check-attr", "filter", "--", name]);
  // Where LFS is not installed, git passes over the attribute and stores the whole file.
  const installed = ["config", "--get-regexp", String.raw`^filter\.lfs\.(clean|process)$`];
  return attribute.endsWith(": lfs") && (await tryGit(checkout.top, installed)).ok;
}
