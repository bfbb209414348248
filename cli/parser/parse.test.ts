import { expect, test } from "vitest";
import * as flag from "./flag.ts";
import { parseCommandLine } from "./parse.ts";

const verb = {
  name: "some verb",
  target: "project",
  positionals: { id: {}, text: { optional: true } },
  flags: {
    model: flag.word("M", ""),
    noModel: flag.toggle(""),
    agent: { ...flag.word("ID", ""), alias: "provider" },
    detached: { ...flag.toggle(""), alias: "d" },
    iterations: flag.integer("N", ""),
    priority: flag.choice("N", "", [1, 2]),
    dependsOn: flag.list("IDS", ""),
    answer: flag.pairs("ID TEXT", ""),
  },
};

function read(...argv: string[]) {
  const program = { introduction: "", commands: [verb], groups: { some: "" } };
  return parseCommandLine(["some", "verb", ...argv], program).args;
}

test.each([
  [["003"], { path: ".", id: "003", text: undefined }],
  [["003", "1e3"], { path: ".", id: "003", text: "1e3" }],
  [["cli", "003"], { path: "cli", id: "003" }],
  [["elsewhere", "003", "help"], { path: "elsewhere", id: "003", text: "help" }],
  [["003", "- use -x"], { text: "- use -x" }],
  [["003", "--force is fine"], { text: "--force is fine" }],
  [["003", "--", "--json"], { text: "--json" }],
  [["003", "-h is broken"], { text: "-h is broken" }],
  [["-", "--detached", "true"], { id: "-", text: "true", detached: true }],
  [["1", "--model", "-x", "--agent", "007"], { model: "-x", agent: "007" }],
  [["1", "--model", "-q is quiet", "--agent=--json"], { model: "-q is quiet", agent: "--json" }],
  [["1", "--priority", "1", "--priority=2", "--model", "help"], { priority: 2, model: "help" }],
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
  [["1", "--iteration", "3"], "Unknown flag: --iteration"],
  [["1", "--path", "cli"], "Unknown flag: --path"],
  [["1", "--priority", "9", "--priority", "1"], "--priority cannot be"],
  [["1", "-dx"], "Unknown flag: -dx"],
  [["1", "--priority", "9"], '--priority cannot be "9". It is one of 1, 2'],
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
