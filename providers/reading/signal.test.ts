import fc from "fast-check";
import { expect, test } from "vitest";
import { LineBuffer } from "./lines.ts";
import { SignalReader } from "./signal.ts";

function signalOf(...fragments: string[]) {
  const reader = new SignalReader();
  const lines = new LineBuffer((text) => reader.push(text));
  for (const fragment of fragments) lines.push(fragment);
  lines.flush();
  return reader.signal;
}

function cutAt(text: string, cuts: number[]): string[] {
  const points = [0, ...cuts.map((cut) => cut % (text.length + 1)).toSorted((a, b) => a - b)];
  return points.map((point, index) => text.slice(point, points[index + 1]));
}

test.each([
  ["RAUF_DONE", { kind: "done" }],
  ["  RAUF_DONE \r\nClosing words.\n", { kind: "done" }],
  ["RAUF_SUMMARY: Added it\n\nRAUF_DONE\n", { kind: "done", summary: "Added it" }],
  ["RAUF_SUMMARY: Too early\nMore.\nRAUF_DONE\n", { kind: "done" }],
  ["RAUF_DONE\nRAUF_BLOCKED: no key: none\n", { kind: "blocked", reason: "no key: none" }],
  ["RAUF_NEEDS_HUMAN:\u001b[2JWhich?\n", { kind: "needs_human", reason: "Which?" }],
  ["RAUF_BLOCKED:\n", { kind: "blocked", reason: "No reason was given." }],
  ['RAUF_REVIEW:{"items":[]}', { kind: "review", json: '{"items":[]}' }],
  ["I will print RAUF_DONE\n`RAUF_DONE`\nRAUF_DONE.\nrauf_done\n", { kind: "none" }],
  ["a\u2028RAUF_DONE\u2028b", { kind: "none" }],
])("reads %j", (text, signal) => {
  expect(signalOf(text)).toEqual(signal);
});

test("the last signal line wins, however the text is cut into fragments", () => {
  const reason = fc.stringMatching(/^[a-zé😀:]{1,8}$/u);
  const line = fc.oneof(
    fc.constant({ text: "RAUF_DONE", signal: { kind: "done" } }),
    reason.map((why) => ({
      text: `RAUF_BLOCKED:${why}`,
      signal: { kind: "blocked", reason: why },
    })),
    reason.map((why) => ({
      text: `RAUF_NEEDS_HUMAN: ${why}`,
      signal: { kind: "needs_human", reason: why },
    })),
    fc
      .constantFrom("", "RAUF_", "RAUF_DONE!", "say RAUF_DONE")
      .map((text) => ({ text, signal: undefined })),
    reason.map((text) => ({ text, signal: undefined })),
  );
  const separator = fc.constantFrom("\n", "\r\n", " \n\t");
  fc.assert(
    fc.property(fc.array(line), separator, fc.array(fc.nat()), (lines, newline, cuts) => {
      const text = lines.map((each) => each.text).join(newline);
      const expected = lines.findLast((each) => each.signal)?.signal ?? { kind: "none" };
      expect(signalOf(...cutAt(text, cuts))).toEqual(expected);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a very long line does not become a signal by being shortened", () => {
  const gap = " ".repeat(3_000_000);
  expect(signalOf("RAUF_DONE", gap, "not really", gap)).toEqual({ kind: "none" });
});

test("a very long JSON line still parses, and its string keeps both ends", () => {
  const filler = fc.array(fc.constantFrom("\\", '"', "\n", "\u0001", "é", "x"), {
    minLength: 1,
    maxLength: 7,
  });
  fc.assert(
    fc.property(filler, fc.nat(11), (characters, shift) => {
      const unit = `${characters.join("")}y`;
      const text = `${"a".repeat(shift)}start${unit.repeat(1_100_000 / unit.length)}\nRAUF_DONE`;
      let parsed = "";
      const lines = new LineBuffer((line) => (parsed = JSON.parse(line).text));
      const cuts = [1_060_000, 1_070_001, 1_080_002];
      for (const fragment of cutAt(`${JSON.stringify({ text })}\n`, cuts)) lines.push(fragment);
      expect(parsed.length).toBeLessThan(text.length);
      expect([parsed.slice(0, 20), parsed.slice(-20)]).toEqual([
        text.slice(0, 20),
        text.slice(-20),
      ]);
    }),
    { seed: 2, numRuns: 30 },
  );
});
