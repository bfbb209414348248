/** The two lines between which rauf keeps its text in a file that users edit too. */
export interface Marks {
  start: string;
  end: string;
}

export const MARKS = {
  instructions: { start: "<!-- rauf:managed:start -->", end: "<!-- rauf:managed:end -->" },
  claude: { start: "<!-- rauf:start -->", end: "<!-- rauf:end -->" },
  agents: { start: "<!-- rauf:agents:start -->", end: "<!-- rauf:agents:end -->" },
  ignore: { start: "# rauf:start", end: "# rauf:end" },
} satisfies Record<string, Marks>;

export function renderBlock(marks: Marks, body: string): string {
  return `${marks.start}\n${body}\n${marks.end}`;
}

// Every agent in the project reads this, inside a loop or not. Each line is a whole list entry of
// under 80 columns, so no Markdown formatter's settings would rewrap it.
export const AGENT_NOTE = `
## rauf

- rauf works through \`.rauf/backlog.json\`, with a fresh agent for each item.
- If your prompt gives you a backlog item, follow the instructions in it.
- Otherwise, change the backlog with \`rauf backlog\` (see its \`--help\`).
- \`rauf status\` says whether a loop is running. If so, leave the tree alone.
`;
