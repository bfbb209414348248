import { expect, test } from "vitest";
import { amendOptions, resolveOptions } from "./options.ts";

test("a crashed run keeps its --until only while that time is still to come", () => {
  const usual = resolveOptions({ rauf: true }, { agent: "codex" }, []);
  const kept = (until: string) => amendOptions({ ...usual, until }, usual, usual).until;
  const [past, future] = ["2020-01-01T07:00:00.000Z", "2999-01-01T07:00:00.000Z"];
  expect([kept(past), kept(future)]).toEqual([undefined, future]);
});
