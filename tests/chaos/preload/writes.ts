import fs from "node:fs";
import { intercept } from "./intercept.ts";

const NEED_SPACE = ["writeFile", "writev", "appendFile", "symlink", "link", "cp", "copyFile"];
const OTHERS = ["rename", "unlink", "rm", "rmdir", "ftruncate"];

export interface Write {
  name: string;
  /** The file that it changes. */
  file: string;
  text: string;
  needsSpace: boolean;
  perform(): unknown;
  /** Writes only the start of the text. */
  tear(): void;
}

let writing = false;

/** The task's writes are not taken for the runner's. */
export function unwatched<T>(task: () => T): T {
  writing = true;
  try {
    return task();
  } finally {
    writing = false;
  }
}

/** Has `instead` carry out each of the runner's changes to a file. */
export function watchWrites(instead: (write: Write) => unknown): void {
  for (const name of [...NEED_SPACE, ...OTHERS]) {
    intercept(fs, `${name}Sync`, (args, proceed) => {
      // These functions call each other.
      if (writing) return proceed(args);
      const [first, second] = args;
      const target = /^(rename|symlink|link|cp|copyFile)$/.test(name) ? second : first;
      const text = /^(write|append)File$/.test(name) && typeof second === "string" ? second : "";
      return unwatched(() =>
        instead({
          name,
          file: typeof target === "number" ? nameOf(target) : String(target),
          text,
          needsSpace: NEED_SPACE.includes(name),
          perform: () => proceed(args),
          tear: () => text && proceed([first, text.slice(0, text.length * 0.6)]),
        }),
      );
    });
  }
}

function nameOf(descriptor: number): string {
  return fs.readlinkSync(`/proc/self/fd/${descriptor}`);
}
