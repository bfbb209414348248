import { oneLine, plain, someOf } from "../../schemas/text.ts";
import { commandFor } from "../../services/store/paths.ts";
import { defineCommand } from "../parser/command.ts";
import * as flag from "../parser/flag.ts";
import { confirm } from "../terminal/confirm.ts";
import { itemName } from "./backlog/item-text.ts";

export const rejectCommand = defineCommand({
  name: "reject",
  describe: "Take an item's change off the branch, with a verified revert",
  target: "backlog",
  positionals: {
    id: { describe: "The item's id" },
    reason: { describe: "Why, for the report and the commit", optional: true },
  },
  flags: { yes: flag.yes },
  examples: {
    "rauf reject 003 'We will not cache here'": "Revert item 003, and keep it from running again",
  },
  async handler(args, out) {
    const { planRejection, rejectItem } = await import("../../services/morning/reject.ts");
    const { store, paths, id, reason } = args;
    const { item, commits, dependents } = await planRejection(store, id);
    const ids = dependents.map((dependent) => dependent.id);
    const warning =
      ids.length > 0 ? `These landed items depend on it, and stay: ${oneLine(someOf(ids))}.` : "";
    if (commits.length > 0) await confirm(`Revert ${itemName(item)}? ${warning}`.trim(), args);
    const result = await rejectItem(store, id, reason);
    out.report({ ...result, dependents: ids }, () =>
      [
        `Rejected ${itemName(item)}`,
        `The revert is ${result.revert.slice(0, 7)}, ${result.verified ? "verified" : "not verified: there is no verify command"}.`,
        warning,
        `Its work is kept: git show ${result.ref}`,
        `To run it again: ${plain(commandFor(paths, "backlog unblock", id))}`,
      ]
        .filter(Boolean)
        .join("\n"),
    );
  },
});
