import { ITEM_TYPES, PRIORITIES } from "../../../schemas/item-values.ts";
import type { FlagValues } from "../../parser/command.ts";
import * as flag from "../../parser/flag.ts";

/** The flags of both `add` and `edit`. */
export const ITEM_FLAGS = {
  title: flag.word("TEXT", "What is to be done, in one line"),
  type: flag.choice("TYPE", "The kind of work", ITEM_TYPES),
  priority: flag.choice("N", "The priority, where 1 goes first", PRIORITIES),
  description: flag.text("TEXT", "What the agent needs to know"),
  ac: flag.repeated("TEXT", "An acceptance criterion"),
  dependsOn: flag.list("IDS", "The items that must be done first, between commas"),
  notes: flag.text("TEXT", "Links and hints"),
  estimatedIterations: flag.integer("N", "Its share of the run's iteration budget"),
  agent: { ...flag.text("ID", "The agent for this item; '' for the run's"), alias: "provider" },
  model: flag.text("MODEL", "The model for this item; '' for the run's"),
  effort: flag.text("LEVEL", "The reasoning effort for this item; '' for the run's"),
};

/** The item fields that those flags set. */
export async function itemFields(args: FlagValues<typeof ITEM_FLAGS>) {
  const { canonicalProvider } = await import("../../../services/agent/agent-choice.ts");
  const { title, type, priority, description, dependsOn, notes, estimatedIterations } = args;
  const agent = args.agent?.trim();
  return {
    title,
    type,
    priority,
    description,
    acceptanceCriteria: args.ac?.filter((criterion) => criterion.trim()),
    dependsOn,
    notes,
    estimatedIterations,
    provider: agent && canonicalProvider(agent),
    model: args.model?.trim(),
    effort: args.effort?.trim(),
  };
}
