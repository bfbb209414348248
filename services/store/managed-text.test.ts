import fc from "fast-check";
import { expect, test } from "vitest";
import { MARKS } from "../../artifacts/blocks.ts";
import { withBiomeOverride, withoutBiomeOverride } from "./biome-override.ts";
import { differsOnlyByManagedText, withBlock, withoutBlock } from "./managed-text.ts";

const pieces = ["\n", "\r\n", "\r", "text", " ", "\xEF\xBB\xBF", "\xE9", "$&", MARKS.claude.start];
const userText = fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(""));

test("adding, changing and removing a block gives back any text exactly", () => {
  fc.assert(
    fc.property(userText, (text) => {
      const installed = withBlock(text, MARKS.claude, "one");
      const updated = withBlock(installed, MARKS.claude, "two $& $1");
      expect(updated).toBe(withBlock(text, MARKS.claude, "two $& $1"));
      expect(updated.startsWith(text)).toBe(true);
      expect(withoutBlock(updated, MARKS.claude)).toBe(text);
      expect(differsOnlyByManagedText("CLAUDE.md", text, updated)).toBe(true);
      expect(differsOnlyByManagedText("CLAUDE.md", text, `mine\n${updated}`)).toBe(false);
    }),
    { numRuns: 500 },
  );
});

test("text that the user adds around a block keeps its own lines", () => {
  const block = withBlock(undefined, MARKS.claude, "ours");
  expect(withoutBlock(block, MARKS.claude)).toBeUndefined();
  expect(withoutBlock(`${block}after\n`, MARKS.claude)).toBe("after\n");
  expect(withoutBlock(`before\n${block}after\n`, MARKS.claude)).toBe("before\nafter\n");
});

test("a mark in the middle of a line opens no block", () => {
  const text = `See ${MARKS.claude.start} and\n${MARKS.claude.end}\n`;
  expect(withoutBlock(text, MARKS.claude)).toBe(text);
});

test("the original rauf's bare ignore lines are rauf's, and a user's line is not", () => {
  const after = "dist\n\n# Rauf runtime\n**/.rauf/state.json\n";
  expect(differsOnlyByManagedText(".gitignore", "dist", after)).toBe(true);
  expect(differsOnlyByManagedText(".gitignore", "dist", `${after}.env\n`)).toBe(false);
  expect(differsOnlyByManagedText(".gitignore", "dist\n", "dist\r\n")).toBe(false);
});

test.each([
  '{\n\t"linter": {}\n}\n',
  '{\r\n  "overrides": [\r\n    {\r\n      "includes": ["a"]\r\n    }\r\n  ]\r\n}\r\n',
])("Biome's configuration gets one override, and loses it again: %j", (config) => {
  const changed = withBiomeOverride(config, "includes");
  expect(JSON.parse(changed).overrides[0].includes).toContain(".rauf.json");
  expect(withBiomeOverride(changed, "includes")).toBe(changed);
  expect(differsOnlyByManagedText("biome.json", config, changed)).toBe(true);
  expect(withoutBiomeOverride(changed)).toBe(config);
});
