import childProcess from "node:child_process";
import { expect, onTestFinished, test, vi } from "vitest";

/** The modules as they are on macOS, where `ps` gives this answer. */
async function onMac(answer: object) {
  vi.resetModules();
  vi.spyOn(process, "platform", "get").mockReturnValue("darwin");
  onTestFinished(() => void vi.restoreAllMocks());
  const modules = { ...(await import("./process-table.ts")), ...(await import("./end-tree.ts")) };
  return { ...modules, ps: vi.spyOn(childProcess, "spawnSync").mockReturnValue(answer as any) };
}

const line = (pid: number, state: string, command: string) =>
  `  ${pid}     1   ${pid} ${state}   Sat Jan  2 09:00:00 2027     ${command}\n`;

test("one call of ps gives every process with its environment", async () => {
  const stdout =
    line(7, "Ss", "sleep 9 A=1 TAG=2") + line(8, "Z", "<defunct>") + line(9, "R+", "x");
  const { processTable, ownIdentity, endTree, ps } = await onMac({ stdout });
  const startTime = Date.parse("2027-01-02T09:00:00Z");
  expect(processTable.list()).toEqual(
    [7, 9].map((pid) => ({ pid, parent: 1, group: pid, startTime })),
  );
  expect(processTable.environment(7)).toContain("\0TAG=2\0");
  ownIdentity();
  ps.mockClear();
  expect(await endTree({ tag: "NOBODY=", leaders: [], since: 0 }, () => 0)).toBe(0);
  expect(ps).toHaveBeenCalledOnce();
});

test("without ps a live process keeps its lock, and listing is refused in words", async () => {
  const { processTable, isAlive, canListProcesses } = await onMac({ error: new Error("EPERM") });
  expect(isAlive({ pid: process.pid, startTime: 5 })).toBe(true);
  expect(isAlive({ pid: 2 ** 30, startTime: 5 })).toBe(false);
  expect(canListProcesses()).toBe(false);
  expect(() => processTable.list()).toThrow(/cannot run \/bin\/ps.*WSL/);
});
