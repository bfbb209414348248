import { existsSync } from "node:fs";
import path from "node:path";
import { RaufError } from "../../schemas/error.ts";
import { betweenRuns } from "../backlog/between-runs.ts";
import { BacklogStore } from "../backlog/store.ts";
import type { Checkout } from "../git/checkout.ts";
import { excludeRuntimeFiles } from "../landing/own-files.ts";
import { attemptRecords } from "../store/attempt-record.ts";
import { checkoutFiles } from "../store/checkout-files.ts";
import { type BacklogPaths, commandFor } from "../store/paths.ts";
import { requireMarker } from "../store/settings.ts";
import { remove } from "../system/files.ts";
import { unlockFolders } from "../workspace/environment/restore.ts";
import { FilePlan } from "./file-plan.ts";
import { planArtifactRemoval } from "./plan-artifacts.ts";

/** Takes out rauf's own text and its workspaces, and refuses after a crash. Backlogs, archives, notes, logs and parked work all stay. */
export function uninstall(paths: BacklogPaths) {
  const { projectPath, checkout } = paths;
  const marker = requireMarker(paths);
  return betweenRuns(new BacklogStore(paths), async () => {
    const [unsaved] = checkout ? attemptRecords(checkout) : [];
    if (checkout && unsaved) {
      const root = path.join(checkout.top, unsaved.backlog.root);
      const other = {
        ...paths,
        root,
        projectPath: path.join(checkout.top, unsaved.backlog.project),
      };
      throw new RaufError(
        "CONFLICT",
        `A workspace still holds the edits of item ${unsaved.itemId}. Park them first: ${commandFor(other, "reset")}`,
      );
    }
    const plan = new FilePlan(projectPath, checkout?.top);
    planArtifactRemoval(plan, marker);
    plan.edit(".rauf.json", "the verify command and the options", () => undefined);
    // Transcripts can hold secrets, and must not become one `git add .` away from a commit.
    if (checkout) await excludeRuntimeFiles(checkout);
    if (checkout) await removeWorkspaces(checkout);
    plan.apply();
    const actions = plan.actions
      .filter(({ action }) => action !== "skipped")
      .map((step) =>
        step.action === "updated" ? { ...step, detail: "only your own text is left" } : step,
      );
    return { projectPath, actions, warnings: plan.warnings };
  });
}

async function removeWorkspaces(checkout: Checkout): Promise<void> {
  const { workspaces } = checkoutFiles(checkout);
  if (!existsSync(workspaces)) return;
  await unlockFolders({ checkout, directory: workspaces, records: workspaces });
  remove(workspaces);
}
