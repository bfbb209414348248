// The demo's project is POSIX shell, so that it runs wherever git does.

export const DEMO_VERIFY = "sh test.sh";

export const DEMO_FILES = {
  "README.md": `# bill

Splits a restaurant bill, in POSIX shell. Sums are whole cents, so nothing is lost to rounding.

Functions live in \`lib/\`, and their tests in \`tests/\`. Run them all with \`${DEMO_VERIFY}\`.
`,
  "test.sh": `#!/bin/sh
# Runs every file in tests/, with all of lib/ loaded.
cd "$(dirname "$0")" || exit 1
passed=0
failed=0

# check EXPECTED COMMAND...
check() {
  expected=$1
  shift
  actual=$("$@" 2>&1)
  if [ "$actual" = "$expected" ]; then
    passed=$((passed + 1))
  else
    failed=$((failed + 1))
    echo "FAIL $*: expected $expected, got $actual"
  fi
}

for file in lib/*.sh tests/*.sh; do . "./$file"; done
echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ]
`,
  "lib/fail.sh": `# fail MESSAGE
fail() {
  echo "bill: $1" >&2
  exit 1
}
`,
  "tests/fail.sh": `check "bill: no bill" fail "no bill"\n`,
};

/** The item that cannot be finished without asking, and what the demo answers. */
export const DEMO_ANSWER = { itemId: "004", text: "The first people pay one cent more" };

const passes = `${DEMO_VERIFY} passes, with new tests for this item`;

export const DEMO_ITEMS = [
  {
    title: "Read an amount as cents",
    description: "Add `to_cents AMOUNT` in lib/parse.sh. An amount has no decimals or two.",
    acceptanceCriteria: [
      "84.50 gives 8450, 12 gives 1200 and 0.09 gives 9",
      "Anything else is an error",
      passes,
    ],
  },
  {
    title: "Print cents as an amount",
    description: "Add `format_cents CENTS` in lib/format.sh.",
    acceptanceCriteria: ["8450 gives 84.50 and 1205 gives 12.05", passes],
  },
  {
    title: "Add a tip",
    description: "Add `with_tip CENTS PERCENT` in lib/tip.sh. It rounds to the nearest cent.",
    acceptanceCriteria: ["1000 and 15 give 1150", passes],
  },
  {
    title: "Split a total between people",
    description:
      "Add `shares CENTS PEOPLE` in lib/split.sh. It prints each person's cents, on one line. " +
      "Who pays the cents that are left over is for the project's owner to say: unless you have their answer, ask.",
    acceptanceCriteria: ["The shares add up to the total", passes],
  },
  {
    title: "Add the bill command",
    description: "`./bill AMOUNT PEOPLE [TIP_PERCENT]` prints what each person pays, one a line.",
    acceptanceCriteria: ["`./bill 10 2 10` prints 5.50 twice", passes],
    dependsOn: ["1", "2", "3", "4"],
  },
  {
    title: "Show how to use it in the README",
    type: "chore" as const,
    description: "Add one example of the command, with its output.",
    acceptanceCriteria: ["The example's output is what the command prints"],
    dependsOn: ["5"],
  },
].map((item, index) => ({ ...item, label: String(index + 1) }));
