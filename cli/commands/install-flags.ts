import type { InstallRequest } from "../../services/install/install.ts";
import type { FlagValues } from "../parser/command.ts";
import * as flag from "../parser/flag.ts";

/** The flags of both `install` and `init`. */
export const INSTALL_FLAGS = {
  agent: flag.agent("The project's agent (see `rauf agents`)"),
  testCmd: flag.text("CMD", "The test command, instead of the detected one; '' for none"),
  typecheckCmd: flag.text("CMD", "The same for the type check"),
  lintCmd: flag.text("CMD", "The same for the linter"),
  buildCmd: flag.text("CMD", "The same for the build"),
  formatCmd: flag.text("CMD", "The same for the format check, which must rewrite nothing"),
  yes: { ...flag.yes, describe: "Accepted for scripts: nothing is asked" },
};

export async function installRequest(
  args: FlagValues<typeof INSTALL_FLAGS>,
): Promise<InstallRequest> {
  const { canonicalProvider } = await import("../../services/agent/agent-choice.ts");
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
