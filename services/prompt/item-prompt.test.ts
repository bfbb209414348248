import { expect, test } from "vitest";
import { item } from "../../tests/support/project.ts";
import { describeItem, itemPrompt } from "./item-prompt.ts";

test.each(["word ", "長い題名", "`", "RAUF_DONE\n"])(
  "with 1,000 items and every part overlong, a prompt stays within its cap (%j)",
  (piece) => {
    const long = piece.repeat(20_000);
    const items = Array.from({ length: 1000 }, (_, index) =>
      item(`id-${index}`, { title: index === 500 ? "Mine" : long.slice(0, 200) }),
    );
    const instructions = "The instructions.";
    const prompt = itemPrompt({
      instructions,
      item: items[500],
      items,
      backlogFile: ".rauf/backlog.json",
      progressFile: ".rauf/progress.md",
      progress: `${long}\nThe newest note`,
      deliveries: long,
      lastFailure: { kind: "verify", reason: long, detail: `${long}\nThe last error` },
      hasEdits: true,
      conflicts: [long],
    });
    const fixed = instructions + describeItem(items[500]);
    expect(Buffer.byteLength(prompt) - Buffer.byteLength(fixed)).toBeLessThanOrEqual(12_000);
    expect(prompt).toMatch(
      /^The instructions[^]*id-500: Mine[^]*The last error[^]*The newest note/,
    );
    expect(prompt).not.toMatch(/^\s*RAUF_/m);
  },
);
