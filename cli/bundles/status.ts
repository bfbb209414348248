import { statusCommand } from "../commands/status.ts";
import { versionCommand } from "../commands/version.ts";
import { runProgram } from "../run-program.ts";

void runProgram({ introduction: "", commands: [statusCommand, versionCommand], groups: {} });
