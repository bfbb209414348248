import { betweenRuns } from "../backlog/between-runs.ts";
import { BacklogStore } from "../backlog/store.ts";
import { excludeRuntimeFiles } from "../landing/own-files.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { requireMarker } from "../store/settings.ts";
import { FilePlan, type InstallAction } from "./file-plan.ts";
import { planArtifactRemoval } from "./plan-artifacts.ts";

export interface UninstallReport {
  projectPath: string;
  actions: InstallAction[];
  warnings: string[];
}

/** Takes out rauf's own text. Backlogs, archives, notes, logs and parked work all stay. */
export function uninstall(paths: BacklogPaths): Promise<UninstallReport> {
  const { projectPath, checkout } = paths;
  const marker = requireMarker(paths);
  return betweenRuns(new BacklogStore(paths), async () => {
    const plan = new FilePlan(projectPath, checkout?.top);
    planArtifactRemoval(plan, marker);
    plan.edit(".rauf.json", "the verify command and the options", () => undefined);
    // Transcripts can hold secrets, and must not become one `git add .` away from a commit.
    if (checkout) await excludeRuntimeFiles(checkout);
    plan.apply();
    const actions = plan.actions
      .filter(({ action }) => action !== "skipped")
      .map((step) =>
        step.action === "updated" ? { ...step, detail: "only your own text is left" } : step,
      );
    return { projectPath, actions, warnings: plan.warnings };
  });
}
