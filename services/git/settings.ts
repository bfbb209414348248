import path from "node:path";
import { listDirectory } from "../system/files.ts";
import type { Checkout } from "./checkout.ts";
import { fieldsOf, git } from "./git.ts";

export interface Setting {
  /** `local` and `worktree` are the repository's own. */
  scope: string;
  key: string;
  value: string;
}

/** Every setting that applies in a checkout. Of two with one key, the later wins. */
export async function readSettings({ top }: Checkout): Promise<Setting[]> {
  const fields = fieldsOf(await git(top, ["config", "--list", "--show-scope", "-z"]));
  return fields.flatMap((scope, index) => {
    if (index % 2 === 1 || scope === "command") return [];
    const [, key = "", value = "true"] =
      /^([^\n]*)(?:\n(.*))?$/s.exec(fields[index + 1] ?? "") ?? [];
    return [{ scope, key, value }];
  });
}

export function settingOf(settings: Setting[], key: string): string | undefined {
  return settings.findLast((setting) => setting.key === key)?.value;
}

export function isOn(settings: Setting[], key: string): boolean {
  return /^(true|yes|on|1)$/i.test(settingOf(settings, key) ?? "");
}

export function hooksFolderOf({ top, commonDir }: Checkout, settings: Setting[]): string {
  const named = settingOf(settings, "core.hookspath")?.replace(/^~(?=\/)/, process.env.HOME ?? "");
  return named === undefined ? path.join(commonDir, "hooks") : path.resolve(top, named);
}

/** The checkout's folder of hooks, if a commit may run any. */
export function commitHooksOf(checkout: Checkout, settings: Setting[]): string | undefined {
  const folder = hooksFolderOf(checkout, settings);
  const hasFiles = listDirectory(folder).some((name) =>
    /^(pre-commit|prepare-commit-msg|commit-msg|post-commit)$/.test(name),
  );
  return hasFiles || settings.some(({ key }) => key.startsWith("hook.")) ? folder : undefined;
}
