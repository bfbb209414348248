import { tailOf } from "../../schemas/text.ts";

/** How test runners and compilers mark what failed. Passing tests may log errors before it. */
const FAILURE =
  /^\W*(?:FAIL(?:ED|URES?)?|Failures?:|not ok)\b|^\s*[✖✗✘×●] |^\s*\d+ failing|panicked at|\berror(?:\[\w+\]| [A-Z]+\d+):/;
const ERROR =
  /\w*(?:Error|Exception)(?: \[\w+\])?(?::|$)|\b(?:error|fatal|panic)\b ?[:[]|^E {2,}|^\s*\d+:\d+\s+error\b|^\s*assertion\b/;
const PASS = /^\s*(?:[✓✔√]|ok\b|PASS\b)/;
const FRAME = /^\s+(?:at |from \S+:\d+|❯ \S*.*:\d+:\d+$)/;
const FRAMES_KEPT = 2;
const LINES_BEFORE = 4;
const LONGEST_LINE = 400;

/** Of a failed command's output, within `limit` characters: its first error, and how it ended. */
export function failureExcerpt(output: string, limit: number): string {
  if (output.length <= limit) return output;
  const lines = withShortStacks(output.split("\n")).map((line) =>
    line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line,
  );
  const error = firstError(lines);
  if (error < 0) return tailOf(output, limit);
  const before = tailOf(
    lines.slice(Math.max(0, error - LINES_BEFORE), error).join("\n"),
    limit / 6,
  );
  const rest = [before, ...lines.slice(error)].join("\n").trim();
  const whole = lines.join("\n");
  if (rest.length <= limit) return whole.length <= limit ? whole : rest;
  const nextPass = lines.findIndex((line, index) => index > error && PASS.test(line));
  const failure = [before, ...lines.slice(error, nextPass < 0 ? undefined : nextPass), ""]
    .join("\n")
    .trimStart();
  const head = failure.slice(0, limit * 0.7).replace(/\n.*$/, "");
  const tail = rest.slice(3 - limit * 0.3).replace(/^.*\n/, "");
  return `${head}\n…\n${tail}`;
}

/** The same for an item's reason, which is a sentence and then any output. */
export function reasonExcerpt(reason: string, limit: number): string {
  const [sentence = "", ...output] = reason.split("\n").filter((line) => line.trim());
  return `${sentence}\n${failureExcerpt(output.join("\n"), limit)}`.trim();
}

function firstError(lines: string[]): number {
  const failure = lines.findIndex((line) => FAILURE.test(line));
  const error = lines.findIndex(
    (line, index) => index >= failure && ERROR.test(line) && !PASS.test(line),
  );
  return error < 0 ? failure : error;
}

function withShortStacks(lines: string[]): string[] {
  let frames = 0;
  return lines.filter((line) => {
    frames = FRAME.test(line) ? frames + 1 : 0;
    return frames <= FRAMES_KEPT;
  });
}
