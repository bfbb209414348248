import { type FSWatcher, watch } from "node:fs";
import path from "node:path";

const HEARTBEAT_MS = 1000;
const POLL_MS = 100;

/**
 * Yields at once, then whenever the file may have changed, and at least once a second: a runner can
 * die without writing, and a network file system reports nothing. Ends when `signal` aborts.
 * `siblings` are further files of the same folder.
 */
export async function* fileChanges(
  file: string,
  signal?: AbortSignal,
  siblings: string[] = [],
): AsyncGenerator<void> {
  const names = [file, ...siblings].map((name) => path.basename(name));
  while (!signal?.aborted) {
    let wake = () => {};
    const woken = new Promise<void>((resolve) => (wake = resolve));
    // A new watcher each time, because the folder may have been deleted and made again.
    const watcher = tryWatch(path.dirname(file), names, wake);
    const timer = setTimeout(wake, watcher ? HEARTBEAT_MS : POLL_MS);
    signal?.addEventListener("abort", wake);
    try {
      yield;
      await woken;
    } finally {
      signal?.removeEventListener("abort", wake);
      clearTimeout(timer);
      watcher?.close();
    }
  }
}

function tryWatch(folder: string, names: string[], onChange: () => void): FSWatcher | undefined {
  try {
    return watch(folder, (_kind, name) => {
      if (name === null || names.includes(name)) onChange();
    }).on("error", onChange);
  } catch {
    // The folder is not there yet, or the system has no watches left.
    return undefined;
  }
}
