import { shellWord } from "../../../schemas/text.ts";
import { canonicalProvider } from "../../../services/agent/agent-choice.ts";
import type { InstallRequest } from "../../../services/install/install.ts";
import { type BacklogPaths, commandFor } from "../../../services/store/paths.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/projects.ts";

/** What the flags that `install` and `init` share ask for. */
export function installRequest(args: Args<typeof verbs.install>): InstallRequest {
  return {
    agent: args.agent && canonicalProvider(args.agent),
    commands: {
      test: args.testCmd,
      typecheck: args.typecheckCmd,
      lint: args.lintCmd,
      build: args.buildCmd,
      format: args.formatCmd,
    },
  };
}

export function firstSteps(paths: BacklogPaths, goal = "WHAT TO BUILD"): string {
  return [
    `Have an agent plan the work:  ${commandFor(paths, "backlog plan")} --goal ${shellWord(goal)}`,
    `Or add an item yourself:      ${commandFor(paths, "backlog add")} --title 'WHAT TO DO'`,
    `Then start the loop:          ${commandFor(paths, "loop run")}`,
  ].join("\n");
}
