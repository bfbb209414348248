import { closeSync, writeFileSync } from "node:fs";
import type { TranscriptEntry, TranscriptHeader } from "../../schemas/agent.ts";
import { openCreatingFolders } from "../system/files.ts";

const HEAD_LIMIT = 3 * 1024 * 1024;
const TAIL_LIMIT = 1024 * 1024;
const ENTRY_LIMIT = 128 * 1024;
/** What an entry takes on disk besides its text. */
const ENTRY_OVERHEAD = 64;

/** Writes a transcript's head as it happens, and its tail when it is closed. */
export class TranscriptWriter {
  #descriptor: number | undefined;
  #written = 0;
  #tail: TranscriptEntry[] = [];
  #tailSize = 0;
  #leftOut = 0;

  constructor(file: string | undefined, header: TranscriptHeader) {
    this.#ignoringErrors(() => {
      if (file) this.#descriptor = openCreatingFolders(file, "w", 0o600);
    });
    this.#write(header);
  }

  add(kind: TranscriptEntry["kind"], text: string, name?: string): void {
    const entry = { at: new Date().toISOString(), kind, name, text: clip(text, ENTRY_LIMIT) };
    if (this.#written < HEAD_LIMIT) return this.#write(entry);
    this.#tail.push(entry);
    this.#tailSize += entry.text.length + ENTRY_OVERHEAD;
    while (this.#tailSize > TAIL_LIMIT) {
      const length = this.#tail.shift()?.text.length ?? 0;
      this.#tailSize -= length + ENTRY_OVERHEAD;
      this.#leftOut += length;
    }
  }

  close(): void {
    const [first] = this.#tail;
    if (first && this.#leftOut > 0) {
      this.#write({
        at: first.at,
        kind: "note",
        text: `${this.#leftOut} characters are left out here.`,
      });
    }
    for (const entry of this.#tail) this.#write(entry);
    this.#ignoringErrors(() => this.#descriptor !== undefined && closeSync(this.#descriptor));
  }

  #write(record: TranscriptHeader | TranscriptEntry): void {
    const line = Buffer.from(`${JSON.stringify(record)}\n`);
    this.#written += line.length;
    this.#ignoringErrors(
      () => this.#descriptor !== undefined && writeFileSync(this.#descriptor, line),
    );
  }

  #ignoringErrors(operation: () => unknown): void {
    try {
      operation();
    } catch {
      // A transcript is not worth an agent's work. A full disk halts the run at its next state write.
    }
  }
}

/** A text's beginning and end. */
export function clip(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit / 2)}\n…\n${text.slice(-limit / 2)}` : text;
}
