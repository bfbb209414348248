import { expect, test } from "vitest";
import * as flag from "./flag.ts";
import { parseTokens } from "./parser.ts";
import { readArgs } from "./read-args.ts";
import { onlySwitches, shield } from "./shield.ts";

const verb = {
  name: "some verb",
  target: "project",
  positionals: { id: {}, text: { optional: true } },
  flags: {
    model: flag.word("M", ""),
    noModel: flag.toggle(""),
    agent: flag.alias(flag.word("ID", ""), "provider"),
    detached: flag.alias(flag.toggle(""), "d"),
    iterations: flag.integer("N", ""),
    dependsOn: flag.list("IDS", ""),
    answer: flag.pairs(["ID", "TEXT"], ""),
  },
};

function read(...argv: string[]) {
  return readArgs(verb, parseTokens(verb, shield(["some", "verb", ...argv], [verb]).tokens));
}

test.each([
  [["003"], { path: ".", id: "003", text: undefined }],
  [["003", "1e3"], { path: ".", id: "003", text: "1e3" }],
  [["cli", "003"], { path: "cli", id: "003" }],
  [["elsewhere", "003", "help"], { path: "elsewhere", id: "003", text: "help" }],
  [["003", "- use -x"], { text: "- use -x" }],
  [["003", "--force is fine"], { text: "--force is fine" }],
  [["003", "--", "--json"], { text: "--json", json: false }],
  [["-dq", "003"], { id: "003", detached: true, quiet: true }],
  [["1", "--model", "a", "--no-model", '--model="b"'], { model: '"b"', noModel: true }],
  [["1", "--agent", "a", "--provider", "b", "--iterations=3"], { agent: "b", iterations: 3 }],
  [["1", "--depends-on", "001, 002", "--depends-on=003"], { dependsOn: ["001", "002", "003"] }],
  [
    ["--answer", "001", "-1", "--answer", "002", "--legacy", "1"],
    {
      id: "1",
      answer: [
        ["001", "-1"],
        ["002", "--legacy"],
      ],
    },
  ],
])("reads %j", (argv, args) => {
  expect(read(...argv)).toMatchObject(args);
});

test.each([
  [["1", "--iteration", "3"], "Unknown flag: iteration"],
  [["1", "--noModel"], "Unknown flag"],
  [["1", "--iterations", "abc"], 'not "abc"'],
  [["1", "--iterations", "-1"], 'not "-1"'],
  [["1", "--iterations=0", "--iterations=1"], 'not "0"'],
  [["1", "--model", ""], "takes a value"],
  [["1", "--model", "--json"], "missing after --model"],
  [["1", "--answer", "001"], "missing after --answer"],
  [["1", "--detached=no"], "takes no value"],
  [["."], "<id> is missing"],
  [[".", "1", "use", "Postgres"], '"Postgres" is one argument too many'],
])("refuses %j", (argv, message) => {
  expect(() => read(...argv)).toThrow(message);
});

test("the short cut past yargs reads a line as yargs does", () => {
  const tokensOf = (...argv: string[]) => shield(["some", "verb", ...argv], [verb]).tokens;
  const tokens = tokensOf("--no-model", ".", "--json", "003", "--", "--quiet");
  expect(readArgs(verb, onlySwitches(verb, tokens))).toEqual(
    readArgs(verb, parseTokens(verb, tokens)),
  );
  for (const other of ["-d", "--model=a", "--unknown"]) {
    expect(onlySwitches(verb, tokensOf(other))).toBeUndefined();
  }
});
