import { COMMANDS, FIRST_COMMANDS, GROUPS } from "../commands/index.ts";
import { runProgram } from "../run-program.ts";
import { table } from "../terminal/table.ts";

const introduction = `rauf works through a backlog unattended: it gives each item to a coding agent, verifies the result and commits it.

Start here:
${table(FIRST_COMMANDS.map(({ name, describe }) => [`  rauf ${name}`, describe]))}`;

void runProgram({ introduction, commands: COMMANDS, groups: GROUPS });
