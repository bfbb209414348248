import picocolors from "picocolors";
import stringWidth from "string-width";
import { expect, test } from "vitest";
import { plain } from "../../schemas/text.ts";
import { resolvePaths } from "../../services/store/paths.ts";
import { buildReport } from "../../services/report/report.ts";
import { completed, eventLog, landing, started } from "../../tests/support/events.ts";
import { createProject, item, parseLines } from "../../tests/support/project.ts";
import { cut } from "./fit.ts";
import { narrate } from "./narration.ts";
import { reportMarkdown } from "../../services/report/report-markdown.ts";
import { reportText } from "./report-text.ts";
import { emptyPicture, renderPanel, updatePicture } from "./panel.ts";

const START = "2026-01-01T00:00:00Z";
const NOW = Date.parse(START) + 65_000;
const HOSTILE = "a\u001b[2J\u001b]0;x\u0007\r|<img src=x> `` ``` @someone fixes #1\n# 日本語";
const colors = picocolors.createColors(false);

function panelAfter(events: object[], columns = 79, rows = 24) {
  const picture = emptyPicture({ done: 0, total: 4 });
  for (const event of parseLines(eventLog(START, [started, ...events])))
    updatePicture(picture, event);
  return renderPanel(picture, { columns, rows }, colors, NOW);
}

const working = (itemId: string, title: string) => [
  { type: "item_selected", itemId, title, priority: 1 },
  { type: "llm_tool_activity", itemId, toolName: "Bash", phase: "start", detail: "npm test" },
  { type: "llm_token_update", itemId, inputTokens: 16_000, outputTokens: 400 },
];

test("the panel shows progress and cost, and each item's stage, tool, time and tokens", () => {
  const [selected, exited, landed] = landing("001");
  const lines = panelAfter([
    ...working("002", "Add export"),
    selected,
    exited,
    { ...landed, doneCount: 1, totalCount: 4 },
    ...working("003", "Add import"),
    {
      type: "state_changed",
      machine: "item",
      itemId: "003",
      from: "queued",
      to: "verifying",
      trigger: "",
    },
  ]);
  expect(lines.map((line) => line.replace(/ +/g, " "))).toEqual([
    "",
    `${"━".repeat(6)}${"─".repeat(20)} 1/4 done · 1m 04s · $1.00`,
    "002 Add export working Bash npm test 1m 04s 16.4k tok",
    "003 Add import verifying 58s 16.4k tok",
  ]);
});

test("a sleep counts down", () => {
  const sleep = { type: "sleep_start", sleepUntil: "2026-01-01T00:11:00Z", reason: "" };
  expect(panelAfter([sleep]).at(-1)).toMatch(/^Sleeping until \d\d:\d\d · 9m 55s left$/);
  expect(panelAfter([sleep, { type: "sleep_end" }])).toHaveLength(2);
});

test("item lines fit any terminal, whatever the titles hold", () => {
  const events = ["1", "2", "3", "4", "5", "6", "7"].flatMap((id) =>
    working(id, HOSTILE.repeat(9)),
  );
  for (const columns of [39, 79, 200]) {
    const lines = panelAfter(events, columns, 8);
    expect(lines.at(-1)).toBe("… and 3 more");
    for (const line of lines.slice(2)) expect(stringWidth(line)).toBeLessThanOrEqual(columns);
    expect(lines.join("\n")).toBe(plain(lines.join("\n")));
  }
});

test.each([
  ["abcd", "abcd"],
  ["abcde", "abc…"],
  ["✓ éa", "✓ éa"],
  ["a日本", "a日…"],
  ["日本語", "日…"],
  ["\u001b[1mabcd\u001b[22m", "\u001b[1mabcd\u001b[22m"],
])("text is cut by its columns, not by its bytes or its colours: %j", (text, shown) => {
  expect(cut(text, 4)).toBe(shown);
});

test("what users and agents wrote stays text, in the terminal and in Markdown", async () => {
  const { dir } = createProject({
    items: [
      item("1", { title: HOSTILE, status: "done" }),
      item("2", { title: HOSTILE, status: "blocked", blockedReason: HOSTILE }),
    ],
  });
  const report = await buildReport(resolvePaths(dir));
  const retried = {
    type: "item_retried",
    itemId: "1",
    attempt: 1,
    maxRetries: 3,
    reason: HOSTILE,
    stdoutTail: HOSTILE,
  };
  const terminal = [
    reportText(report, colors),
    ...narrate(JSON.parse(eventLog(START, [retried])), colors),
  ].join("\n");
  expect(terminal).toBe(plain(terminal));

  const markdown = reportMarkdown(report, dir);
  const title = "a \\|\\<img src=x\\> \\`\\` \\`\\`\\` @&#8203;someone fixes #&#8203;1 # 日本語";
  expect(markdown).toContain(`- **1** ${title}`);
  expect(markdown).toContain(
    "  ````\n  a|<img src=x> `` ``` @someone fixes #1\n  # 日本語\n  ````",
  );
  expect(markdown).toContain("rauf backlog unblock . 2");
});

test("a deferred item is called deferred, and a conflict is no failed attempt", () => {
  const told = (event: object) => narrate(JSON.parse(eventLog(START, [event])), colors)[0];
  const blocked = { type: "item_blocked", itemId: "1", reason: "No signal.", deferred: true };
  expect(told(blocked)).toMatch(/ ! Item 1 deferred: No signal\.$/);
  const retried = { type: "item_retried", itemId: "1", attempt: 1, maxRetries: 3, reason: "Why." };
  expect(told(retried)).toContain("failed attempt 1 of 3");
  expect(told({ ...retried, conflict: true })).toMatch(/Item 1 goes back to its agent: Why\.$/);
});

test("follow tells each event of a long run once, and its summary counts them all", async () => {
  const ids = Array.from({ length: 900 }, (_, index) => `${index + 1}`);
  const project = createProject({ items: ids.map((id) => item(id, { status: "done" })) });
  const events = [started, ...ids.flatMap(landing), completed(ids.length)];
  project.write(".rauf/events.ndjson", eventLog(START, events));
  const { stdout } = await project.rauf("follow");
  expect(stdout.match(/(?<=Item )\d+(?= started)/g)).toEqual(ids);
  expect(stdout.match(/(?<=Item )\d+(?= completed)/g)).toEqual(ids);
  expect(stdout).not.toContain("exited");
  expect(stdout).toContain("The run landed 900 items");
  expect(stdout).toContain("$900.00");
});
