import { oneLine } from "../../../schemas/text.ts";
import { defineCommand } from "../../parser/command.ts";
import { DESTINATION_FLAGS } from "./flags.ts";

export const prFetchCommand = defineCommand({
  name: "pr fetch",
  describe: "Fetch the parked work that another clone has pushed with --parked",
  target: "backlog",
  flags: { remote: DESTINATION_FLAGS.remote },
  async handler({ store, remote }, out) {
    const { fetchParkedWork } = await import("../../../services/forge/parked-work.ts");
    const { surroundings } = await import("./pr-text.ts");
    const result = await fetchParkedWork(store, { remote, ...surroundings(out) });
    for (const id of result.missing) {
      out.warn(
        `The remote lacks the parked work of item ${oneLine(id)}. Where it was parked, run: rauf pr --parked`,
      );
    }
    const lines = result.fetched.map((id) => `Fetched the parked work of item ${oneLine(id)}.`);
    out.report(result, () => lines.join("\n") || "No parked work was fetched.");
    return 0;
  },
});
