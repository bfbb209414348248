#!/usr/bin/env node
import { runCli } from "./frame/run-cli.ts";
import { VERBS } from "./verbs/all.ts";

// No top-level await: bytecode for the self-contained binary is compiled from CommonJS.
void runCli(process.argv.slice(2), VERBS).then((code) => process.exit(code || process.exitCode));
