import { expect, test } from "vitest";
import { backlogSchema } from "./backlog.ts";
import { compiledWhenBusy } from "./compiled.ts";

const ITEM = `"status":"done","x":1,"__proto__":{"y":2},"title":"t","id":"1","type":"chore","priority":1,"description":"","acceptanceCriteria":[]`;

test("a schema is compiled once, when the texts add up to much", () => {
  const schemaFor = compiledWhenBusy(backlogSchema);
  expect(schemaFor(60_000)).toBe(backlogSchema);
  const compiled = schemaFor(60_000);
  expect(compiled).not.toBe(backlogSchema);
  expect(schemaFor(0)).toBe(compiled);
});

test.each(["", ',"completedAt":null', ',"priority":9', ',"id":""', ',"rework":[{"z":1}]'])(
  "a large backlog gets the same data, key order and problems as a small one: %s",
  (more) => {
    const value = JSON.parse(`{"items":[{${ITEM}${more}}],"z":0,"description":"","project":"p"}`);
    const [small, large] = [0, Infinity].map((bytes) => {
      const { data, error } = compiledWhenBusy(backlogSchema)(bytes).safeParse(value);
      return JSON.stringify(data ?? error.issues);
    });
    expect(large).toBe(small);
  },
);
