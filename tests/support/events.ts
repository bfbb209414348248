/** The text of an event log. Events are a second apart from `start`, unless they have a timestamp. */
export function eventLog(start: string, events: object[]) {
  const lines = events.map((event, seq) => {
    const timestamp = new Date(Date.parse(start) + seq * 1000).toISOString();
    return JSON.stringify({
      timestamp,
      ...event,
      projectPath: "/project",
      seq,
      schemaVersion: "1",
    });
  });
  return `${lines.join("\n")}\n`;
}

export const started = { type: "loop_started", maxIterations: 20 };

export function completed(completedCount = 1, blockedCount = 0) {
  return { type: "loop_completed", completedCount, blockedCount };
}

/** The three events of an attempt that costs a dollar, the last of which is `ending`. */
export function attempt(itemId: string, ending: object) {
  const title = `Item ${itemId}`;
  const exit = { provider: "x", exitCode: 0, timedOut: false, durationMs: 1 };
  return [
    { type: "item_selected", itemId, title, priority: 2 },
    { type: "llm_exited", itemId, ...exit, inputTokens: 10, outputTokens: 1, costUsd: 1 },
    { itemId, ...ending },
  ];
}

export function landing(itemId: string) {
  const commit = { commitSha: `sha${itemId}`, filesChanged: 2, verified: true };
  return attempt(itemId, { type: "item_completed", title: `Item ${itemId}`, ...commit });
}
