import type { Command } from "../parser/command.ts";
import { agentsCommand } from "./agents.ts";
import { backlogAddCommand } from "./backlog/add.ts";
import { backlogAnswerCommand } from "./backlog/answer.ts";
import { backlogArchiveListCommand } from "./backlog/archive-list.ts";
import { backlogArchivePurgeCommand } from "./backlog/archive-purge.ts";
import { backlogArchiveViewCommand } from "./backlog/archive-view.ts";
import { backlogDeleteCommand } from "./backlog/delete.ts";
import { backlogEditCommand } from "./backlog/edit.ts";
import { backlogImportCommand } from "./backlog/import.ts";
import { backlogListCommand } from "./backlog/list.ts";
import { backlogPlanCommand } from "./backlog/plan.ts";
import { backlogResetCommand } from "./backlog/reset.ts";
import { backlogRestoreCommand } from "./backlog/restore.ts";
import { backlogShowCommand } from "./backlog/show.ts";
import { backlogSweepCommand } from "./backlog/sweep.ts";
import { backlogUnblockCommand } from "./backlog/unblock.ts";
import { backlogValidateCommand } from "./backlog/validate.ts";
import { completionCommand } from "./completion.ts";
import { configGetCommand } from "./config/get.ts";
import { configListCommand } from "./config/list.ts";
import { configSetCommand } from "./config/set.ts";
import { configUnsetCommand } from "./config/unset.ts";
import { demoCommand } from "./demo.ts";
import { doctorCommand } from "./doctor.ts";
import { followCommand } from "./follow.ts";
import { initCommand } from "./init.ts";
import { inspectCommand } from "./inspect.ts";
import { installCommand } from "./install.ts";
import { logCommand } from "./log.ts";
import { loopBackgroundCommand } from "./loop/background.ts";
import { loopReviewCommand } from "./loop/review.ts";
import { loopRunCommand } from "./loop/run.ts";
import { loopStopCommand } from "./loop/stop.ts";
import { loopWaitCommand } from "./loop/wait.ts";
import { migrateCommand } from "./migrate.ts";
import { profileDetectCommand } from "./profile/detect.ts";
import { profileSetCommand } from "./profile/set.ts";
import { profileShowCommand } from "./profile/show.ts";
import { progressCommand } from "./progress.ts";
import { projectsListCommand } from "./projects/list.ts";
import { projectsStatusCommand } from "./projects/status.ts";
import { reportCommand } from "./report.ts";
import { resetCommand } from "./reset.ts";
import { resumeCommand } from "./resume.ts";
import { sdkHostCommand } from "./sdk-host.ts";
import { serverStartCommand } from "./server/start.ts";
import { serverStatusCommand } from "./server/status.ts";
import { serverStopCommand } from "./server/stop.ts";
import { statusCommand } from "./status.ts";
import { uninstallCommand } from "./uninstall.ts";
import { updateCommand } from "./update.ts";
import { versionCommand } from "./version.ts";

/** In the order of the help. Every start loads these modules, so each imports its services on use. */
export const COMMANDS: Command[] = [
  demoCommand,
  initCommand,
  installCommand,
  updateCommand,
  migrateCommand,
  uninstallCommand,
  profileShowCommand,
  profileDetectCommand,
  profileSetCommand,
  backlogListCommand,
  backlogShowCommand,
  backlogAddCommand,
  backlogPlanCommand,
  backlogImportCommand,
  backlogEditCommand,
  backlogDeleteCommand,
  backlogAnswerCommand,
  backlogUnblockCommand,
  backlogValidateCommand,
  backlogRestoreCommand,
  backlogSweepCommand,
  backlogResetCommand,
  backlogArchiveListCommand,
  backlogArchiveViewCommand,
  backlogArchivePurgeCommand,
  loopRunCommand,
  loopStopCommand,
  loopReviewCommand,
  loopBackgroundCommand,
  resumeCommand,
  resetCommand,
  statusCommand,
  followCommand,
  logCommand,
  progressCommand,
  reportCommand,
  loopWaitCommand,
  projectsListCommand,
  projectsStatusCommand,
  agentsCommand,
  doctorCommand,
  sdkHostCommand,
  inspectCommand,
  serverStartCommand,
  serverStopCommand,
  serverStatusCommand,
  configListCommand,
  configGetCommand,
  configSetCommand,
  configUnsetCommand,
  completionCommand,
  versionCommand,
];

/** The words that stand before other commands. */
export const GROUPS: Record<string, string> = {
  profile: "Show or change the project's checks",
  backlog: "Plan, add, edit and answer items",
  "backlog archive": "Show or delete archived items",
  loop: "Run the backlog, stop the run, or wait for it",
  projects: "List your projects",
  server: "Start or stop the dashboard",
  config: "Show or change your settings for all projects",
};

/** What the help shows first, in the order in which a newcomer needs it. */
export const FIRST_COMMANDS = [
  demoCommand,
  installCommand,
  backlogPlanCommand,
  loopRunCommand,
  reportCommand,
];
