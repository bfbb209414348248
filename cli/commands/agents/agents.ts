import { oneLine } from "../../../schemas/text.ts";
import { listAgents } from "../../../services/agent/list-agents.ts";
import type { Output } from "../../frame/output.ts";
import { table } from "../../frame/table.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/agents.ts";

export default async function agents(
  args: Args<typeof verbs.agents>,
  out: Output,
): Promise<number> {
  const { dim, green } = out.colors;
  const listings = await listAgents(args.path);
  const rows = listings.map(({ id, available, detail = "", isDefault }) => [
    isDefault ? `${id} (default)` : id,
    available ? green("available") : dim("unavailable"),
    oneLine(detail),
  ]);
  out.show({ agents: listings }, () => table(rows));
  return 0;
}
