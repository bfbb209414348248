import { fstatSync, writeSync } from "node:fs";

/** What an empty pipe takes without waiting for its reader. */
const PIPE_BYTES = 4096;

/**
 * Standard output. Setting up `process.stdout` takes a tenth of a short command's time, so the
 * first few lines go straight to the descriptor. After those, a slow reader must not block a loop.
 */
export function createStdout(onError: (error: unknown) => void) {
  let stream: NodeJS.WriteStream | undefined;
  const open = () => (stream ??= process.stdout.on("error", onError));
  const isTerminal = fstatSync(1).isCharacterDevice() && open().isTTY;
  let room = PIPE_BYTES;

  return {
    isTerminal,
    write(text: string): void {
      room -= stream ? 0 : Buffer.byteLength(text);
      const rest = stream || room < 0 ? text : writeDirectly(Buffer.from(text));
      if (rest.length > 0) open().write(rest);
    },
    flush: () => drained(stream),
  };
}

export async function drained(stream: NodeJS.WriteStream | undefined): Promise<void> {
  if (stream?.writableLength) await new Promise((resolve) => stream.write("", resolve));
  // A failed write is reported on a later tick.
  await new Promise((resolve) => process.nextTick(resolve));
}

/** Gives what is left. The stream then waits for a full pipe, or reports the same error. */
function writeDirectly(bytes: Buffer): Buffer {
  try {
    return bytes.subarray(writeSync(1, bytes));
  } catch {
    return bytes;
  }
}
