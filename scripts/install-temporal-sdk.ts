// Installs Temporal's packages. They take 300 MB and a local run needs none, so they are no dependency.
import path from "node:path";
import { installPinned } from "./install-pinned.ts";

const dependencies = {
  "@temporalio/activity": "1.28.0",
  "@temporalio/client": "1.28.0",
  "@temporalio/envconfig": "1.24.0",
  "@temporalio/worker": "1.28.0",
};

await installPinned(path.resolve(import.meta.dirname, "../.cache/temporal-sdk"), dependencies, []);
