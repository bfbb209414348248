import { tmpdir } from "node:os";
import { afterAll, expect, test } from "vitest";
import { closeIdleShells } from "./idle-shells.ts";
import { processTable } from "./process-table.ts";
import { runBrief } from "./run-brief.ts";

afterAll(closeIdleShells);

function run(binary: string, args: string[], more = {}) {
  return runBrief({ binary, args, cwd: tmpdir(), timeoutMs: 30_000, ...more });
}

test("arguments, variables and input arrive byte for byte", async () => {
  const text = '- it\'s "$(false)" `x` %s \\n *\né ';
  const printed = await run("sh", ["-c", 'printf %s "$1$2$TEXT"', "sh", text, ""], {
    env: { TEXT: text },
  });
  expect(printed.stdout.toString()).toBe(text + text);
  const input = Buffer.from(Array.from({ length: 300_000 }, (_, index) => (index + 45) % 256));
  expect((await run("cat", [], { input })).stdout.equals(input)).toBe(true);
});

test("a command has its own output, exit code and variables, and no input unless given", async () => {
  const first = await run("sh", ["-c", "echo out; echo err >&2; exit 7"], { env: { ONCE: "1" } });
  expect([first.exitCode, String(first.stdout), String(first.stderr)]).toEqual([
    7,
    "out\n",
    "err\n",
  ]);
  const second = await run("sh", ["-c", 'cat; printf %s "$ONCE"']);
  expect([second.exitCode, String(second.stdout), String(second.stderr)]).toEqual([0, "", ""]);
});

test("a missing folder or program fails, and nothing runs elsewhere", async () => {
  const lost = await run("pwd", [], { cwd: "/no such folder" });
  expect([lost.exitCode > 0, String(lost.stdout)]).toEqual([true, ""]);
  expect(String((await run("no-such-program", [])).stderr)).toContain("not found");
});

test("the time limit ends the command, and the next one runs", async () => {
  const late = await run("sh", ["-c", "echo $$; exec sleep 60"], { timeoutMs: 300 });
  expect(late).toMatchObject({ exitCode: -1, timedOut: true });
  expect(processTable.find(Number(late.stdout))).toBeUndefined();
  expect((await run("true", [])).exitCode).toBe(0);
});

test("a shell that something else has ended is replaced", async () => {
  expect((await run("sh", ["-c", "kill -9 $PPID"])).exitCode).toBe(-1);
  expect((await run("true", [])).exitCode).toBe(0);
});
