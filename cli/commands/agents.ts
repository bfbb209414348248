import { oneLine } from "../../schemas/text.ts";
import { defineCommand } from "../parser/command.ts";
import { table } from "../terminal/table.ts";

export const agentsCommand = defineCommand({
  name: "agents",
  describe: "List the agents, and whether each can be used here",
  target: "project",
  async handler(args, out) {
    const { listAgents } = await import("../../services/agent/list-agents.ts");
    const { dim, green } = out.colors;
    const listings = await listAgents(args.path);
    const rows = listings.map(({ id, available, detail = "", isDefault }) => [
      isDefault ? `${id} (default)` : id,
      available ? green("available") : dim("unavailable"),
      oneLine(detail),
    ]);
    out.show({ agents: listings }, () => table(rows));
  },
});
