import * as fs from "node:fs";
import path from "node:path";
import { checksum } from "../../services/system/safe-name.ts";

const TOOLS = `awk basename bash cat chmod cmp cp cut date dd diff dirname echo env find flock git grep head kill ln ls mkdir
  mktemp mv printf ps rm rmdir sed seq setsid sh sleep sort tail tar tee test touch tr true false uname uniq wc xargs yes`;

/** A folder of links to `node` and the usual tools. */
export function systemTools(): string {
  const folder = path.resolve(
    import.meta.dirname,
    `../../.cache/tools-${checksum(process.execPath + TOOLS)}`,
  );
  if (fs.existsSync(folder)) return folder;
  fs.mkdirSync(path.dirname(folder), { recursive: true });
  const draft = fs.mkdtempSync(`${folder}-`);
  fs.chmodSync(draft, 0o755);
  fs.symlinkSync(process.execPath, path.join(draft, "node"));
  for (const tool of TOOLS.split(/\s+/)) {
    const found = findTool(tool);
    if (found) fs.symlinkSync(found, path.join(draft, tool));
  }
  try {
    fs.renameSync(draft, folder);
  } catch {
    // Another worker was first.
    fs.rmSync(draft, { recursive: true });
  }
  return folder;
}

export function findTool(name: string): string | undefined {
  const folders = process.env.PATH?.split(":") ?? [];
  return folders.map((folder) => path.join(folder, name)).find(fs.existsSync);
}
