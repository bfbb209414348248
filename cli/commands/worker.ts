import { hostname } from "node:os";
import { RaufError } from "../../schemas/error.ts";
import { plain } from "../../schemas/text.ts";
import { resolvePaths } from "../../services/store/paths.ts";
import { defineCommand } from "../parser/command.ts";
import * as flag from "../parser/flag.ts";
import { temporalFlag } from "../run/run-flags.ts";
import { announce, interruption } from "./serving.ts";

export const workerCommand = defineCommand({
  name: "worker",
  describe: "Run attempts and verifies in this clone, for runs on other machines",
  target: "project",
  flags: {
    temporal: temporalFlag("The Temporal server that the runs use (required)"),
    jobs: flag.integer("N", "How many attempts at once, and how many verifies (default: 1)", {
      max: 64,
    }),
    only: flag.choice("KIND", "Take only one kind of job", ["attempts", "verifies"]),
    name: flag.word("NAME", "What runs call this worker (default: its process id and host)"),
  },
  async handler({ path, temporal: address, jobs = 1, only, name }, out) {
    if (address === undefined)
      throw new RaufError("USAGE_ERROR", "A worker needs a server. Add: --temporal HOST:PORT");
    const { serveJobs } = await import("../../services/remote/serve.ts");
    await serveJobs(resolvePaths(path), {
      address,
      only,
      slots: jobs,
      name: name ?? `${process.pid}@${hostname()}`,
      stop: interruption(),
      say: (message) => announce(out, { message }, plain(message)),
    });
    return 0;
  },
});
