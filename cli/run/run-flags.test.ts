import { expect, test } from "vitest";
import { runFlagsSchema } from "../../schemas/run-options.ts";
import { loopRunCommand } from "../commands/loop/run.ts";
import { parseCommandLine } from "../parser/parse.ts";
import { givenFlags } from "./run-or-resume.ts";

function flagsOf(line: string) {
  const program = { introduction: "", commands: [loopRunCommand], groups: {} };
  return givenFlags(parseCommandLine(`loop run ${line}`.split(" "), program).args);
}

test("a run gets the flags that were given, and no others", () => {
  const line = "--sandbox strict --effort high --escalate-model big --max-tokens 9 --no-continue";
  const flags = flagsOf(
    `${line} --items 004,007 --until 7:00 --eager --no-verify --model m --no-model`,
  );
  expect(runFlagsSchema.strict().parse(flags)).toEqual({
    sandbox: "strict",
    effort: "high",
    escalateModel: "big",
    maxTokens: 9,
    continueConversations: false,
    items: ["004", "007"],
    until: "7:00",
    eager: true,
    verify: false,
    model: "m",
    ignoreItemModel: true,
  });
});

test.each(["--until 24:00", "--sandbox on", "--items=", "--max-tokens 0"])(
  "%s is refused",
  (line) => {
    expect(() => flagsOf(line)).toThrow(/^--[a-z-]+/.exec(line)[0]);
  },
);
