import * as z from "zod";
import { followCommand } from "../commands/follow.ts";
import { reportCommand } from "../commands/report.ts";
import { statusCommand } from "../commands/status.ts";
import { versionCommand } from "../commands/version.ts";
import { runProgram } from "../run-program.ts";

// These verbs use most schemas a few times, which does not repay the code that zod would generate.
z.config({ jitless: true });

const commands = [statusCommand, followCommand, reportCommand, versionCommand];
void runProgram({ introduction: "", commands, groups: {} });
