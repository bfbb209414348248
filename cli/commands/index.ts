import type { Command } from "../parser/command.ts";
import { agentsCommand } from "./agents.ts";
import { backlogAddCommand } from "./backlog/add.ts";
import { backlogAnswerCommand } from "./backlog/answer.ts";
import { archiveCommands } from "./backlog/archive.ts";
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
import { configCommands } from "./config.ts";
import { demoCommand } from "./demo.ts";
import { diffCommand } from "./diff.ts";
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
import { profileCommands } from "./profile.ts";
import { prFetchCommand } from "./pr/fetch.ts";
import { prOpenCommand } from "./pr/open.ts";
import { prSyncCommand } from "./pr/sync.ts";
import { progressCommand } from "./progress.ts";
import { projectsCommands } from "./projects.ts";
import { rejectCommand } from "./reject.ts";
import { reportCommand } from "./report.ts";
import { resetCommand } from "./reset.ts";
import { resumeCommand } from "./resume.ts";
import { reworkCommand } from "./rework.ts";
import { sdkHostCommand } from "./sdk-host.ts";
import { serverCommands } from "./server.ts";
import { statusCommand } from "./status.ts";
import { uninstallCommand } from "./uninstall.ts";
import { updateCommand } from "./update.ts";
import { versionCommand } from "./version.ts";
import { workerCommand } from "./worker.ts";

/** In the order of the help. Every start loads these modules, so each imports its services on use. */
export const COMMANDS: Command[] = [
  demoCommand,
  initCommand,
  installCommand,
  updateCommand,
  migrateCommand,
  uninstallCommand,
  ...profileCommands,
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
  ...archiveCommands,
  loopRunCommand,
  loopStopCommand,
  loopReviewCommand,
  loopBackgroundCommand,
  resumeCommand,
  resetCommand,
  workerCommand,
  statusCommand,
  followCommand,
  logCommand,
  progressCommand,
  reportCommand,
  prOpenCommand,
  prSyncCommand,
  prFetchCommand,
  diffCommand,
  rejectCommand,
  reworkCommand,
  loopWaitCommand,
  ...projectsCommands,
  agentsCommand,
  doctorCommand,
  sdkHostCommand,
  inspectCommand,
  ...serverCommands,
  ...configCommands,
  completionCommand,
  versionCommand,
];

/** The words that stand before other commands. */
export const GROUPS: Record<string, string> = {
  profile: "Show or change the project's checks",
  backlog: "Plan, add, edit and answer items",
  "backlog archive": "Show or delete archived items",
  loop: "Run the backlog, stop the run, or wait for it",
  pr: "Open or update the pull request, or act on its review",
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
