import { runCli } from "./frame/run-cli.ts";
import { VERBS } from "./verbs/all.ts";

// No top-level await here or in any import: the bundle is CommonJS, so that its bytecode can be cached.
void runCli(process.argv.slice(2), VERBS).then((code) => process.exit(code || process.exitCode));
