import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { ActivityBoard } from "./activity.ts";

const MINUTE = 60_000;

function watchAgent() {
  vi.useFakeTimers();
  const folder = mkdtempSync(path.join(tmpdir(), "rauf-test-"));
  onTestFinished(() => {
    vi.useRealTimers();
    rmSync(folder, { recursive: true });
  });
  const file = path.join(folder, "iteration-status.json");
  const events = [];
  return {
    ...new ActivityBoard(file, (event) => events.push(event)).watch("001"),
    file,
    status: () => JSON.parse(readFileSync(file, "utf8")),
    warnings: () => events.filter(({ type }) => type === "llm_stuck_warning"),
  };
}

test("five silent minutes give one stall warning, which any output takes back", () => {
  const { onActivity, status, warnings, stop, file } = watchAgent();
  vi.advanceTimersByTime(4.9 * MINUTE);
  expect(warnings()).toEqual([]);
  vi.advanceTimersByTime(10 * MINUTE);
  expect(warnings()).toEqual([{ type: "llm_stuck_warning", itemId: "001", silentMs: 5 * MINUTE }]);
  expect(status().stuckWarning).toBe(true);
  onActivity({ kind: "output" });
  vi.advanceTimersByTime(1000);
  expect(status().stuckWarning).toBe(false);
  stop();
  expect(existsSync(file)).toBe(false);
});

test("inside a tool call the agent has half an hour, and its status stays fresh", () => {
  const { onActivity, status, warnings } = watchAgent();
  onActivity({ kind: "tool", phase: "start", name: "Bash" });
  vi.advanceTimersByTime(29 * MINUTE);
  expect([warnings(), status().currentTool]).toEqual([[], "Bash"]);
  expect(Date.now() - Date.parse(status().updatedAt)).toBeLessThan(MINUTE);
  vi.advanceTimersByTime(MINUTE);
  expect(warnings()).toHaveLength(1);
});
