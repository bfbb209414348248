// Installs what the tests of the sandbox need from npm.
import path from "node:path";
import { installPinned } from "./install-pinned.ts";

const dependencies = { "@anthropic-ai/sandbox-runtime": "0.0.84", pnpm: "12.31.0" };

await installPinned(path.resolve(import.meta.dirname, "../.cache/sandbox"), dependencies, ["pnpm"]);
