import * as fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { firstRecord, followEvents, lastRecord, readEvents } from "./event-log.ts";
import { lastLines, withOpenFile } from "./lines.ts";

function line(seq: number, fields = {}) {
  const envelope = { timestamp: `t${seq}`, projectPath: "/p", seq, schemaVersion: "1" };
  return `${JSON.stringify({ type: "loop_error", error: "é", ...envelope, ...fields })}\n`;
}

function logFile(content?: string) {
  const folder = fs.mkdtempSync(path.join(tmpdir(), "rauf-log-"));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const file = path.join(folder, "events.ndjson");
  if (content !== undefined) fs.writeFileSync(file, content);
  return file;
}

function seqs(file: string, query = {}) {
  const found = [];
  readEvents(file, query, (event) => void found.push(event.seq));
  return found;
}

test("any seq is found, and either end, whatever the lines' lengths and with a torn last line", () => {
  const file = logFile();
  const lengths = fc.array(fc.oneof(fc.nat(50), fc.nat(20_000)), { maxLength: 12 });
  const property = fc.property(lengths, fc.nat(13), fc.nat(90), (sizes, sinceSeq, torn) => {
    const lines = sizes.map((size, seq) => line(seq, { error: "é".repeat(size) }));
    fs.writeFileSync(file, lines.join("") + line(sizes.length).slice(0, torn));
    expect(seqs(file, { sinceSeq })).toEqual([...sizes.keys()].slice(sinceSeq));
    expect(firstRecord(file)?.seq).toBe(sizes.length > 0 ? 0 : undefined);
    expect(lastRecord(file)?.seq).toBe([...sizes.keys()].at(-1));
    const last = withOpenFile(file, (descriptor) => lastLines(descriptor, 5));
    expect(last.map(({ text }) => `${text}\n`)).toEqual(lines.slice(-5));
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test("unknown types and damaged lines are passed over, yet an unknown type has its seq", () => {
  const file = logFile(`${line(0)}{"type":"loop_err\n${line(1)}${line(2, { type: "novel" })}`);
  expect(seqs(file)).toEqual([0, 1]);
  expect(seqs(file, { sinceSeq: 1 })).toEqual([1]);
  expect(lastRecord(file)?.seq).toBe(2);
});

test("an event with a wrong field is passed over, late in a long log as at its start", () => {
  const wrong = [{}, { error: 1 }, { projectPath: undefined }, { type: "constructor" }];
  const all = [...Array(8000).keys()];
  const file = logFile(all.map((seq) => line(seq, wrong[seq % 4])).join(""));
  expect(seqs(file)).toEqual(all.filter((seq) => seq % 4 === 0));
});

test("a filter by type is not fooled by text that quotes an event", () => {
  const file = logFile(line(0, { error: '"type":"sleep_end"' }) + line(1, { type: "sleep_end" }));
  expect(seqs(file, { types: ["sleep_end"] })).toEqual([1]);
});

test("following waits for the file and for whole lines, and loses nothing to a new run", async () => {
  const file = logFile();
  const seen = [];
  const steps = [
    () => fs.writeFileSync(file, line(0) + line(1).slice(0, 20)),
    () => fs.appendFileSync(file, line(1).slice(20)),
    () => {
      fs.appendFileSync(file, line(2));
      fs.renameSync(file, `${file}.old`);
      fs.writeFileSync(file, line(0));
    },
  ];
  for await (const { events, replaced, caughtUp } of followEvents(file)) {
    seen.push(...events.map(({ seq }) => seq), ...(replaced ? ["new run"] : []));
    if (seen.length === 5) break;
    if (caughtUp) steps.shift()?.();
  }
  expect(seen).toEqual([0, 1, 2, "new run", 0]);
});
