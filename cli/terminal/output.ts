import picocolors from "picocolors";
import { hasCode, messageOf } from "../../schemas/error.ts";

export type Colors = ReturnType<typeof picocolors.createColors>;

export type Output = ReturnType<typeof createOutput>;

/**
 * Everything that a verb prints. Each text gets a final newline. It is printed as given, so pass
 * what users and agents wrote through `plain` or `oneLine` first.
 */
export function createOutput(flags: { json: boolean; quiet: boolean; noColor: boolean }) {
  const closing = new AbortController();
  // A reader that has gone, such as `head -1` or a closed terminal, must not end a running loop.
  process.stdout.on("error", (error) => {
    if (!closing.signal.aborted && !hasCode(error, "EPIPE", "EIO")) {
      warn(`Could not write the output: ${messageOf(error)}`);
      process.exitCode = 1;
    }
    closing.abort();
  });
  process.stderr.on("error", () => {});
  const terminal = process.stdout.isTTY === true && process.env.TERM !== "dumb";

  function warn(text: string): void {
    process.stderr.write(`${text}\n`);
  }

  function print(text: string): void {
    if (!closing.signal.aborted) process.stdout.write(`${text}\n`);
  }

  function say(text: string): void {
    if (!flags.json && !flags.quiet) print(text);
  }

  const printJson = (value: unknown) => print(JSON.stringify(value, null, 2));

  return {
    json: flags.json,
    quiet: flags.quiet,
    /** Whether stdout is a terminal that can redraw. */
    terminal,
    colors: picocolors.createColors(terminal && !flags.noColor && !process.env.NO_COLOR),
    /** Aborted once nobody reads stdout. */
    closed: closing.signal,
    /** To stdout, whatever the flags say. */
    print,
    /** To stdout, unless `--json` or `--quiet` is on. */
    say,
    /** To stderr, whatever the flags say. */
    warn,
    /** What the user asked to see: `value` under `--json`, else the text, also under `--quiet`. */
    show(value: unknown, render: () => string): void {
      if (flags.json) printJson(value);
      else print(render());
    },
    /** What a verb has done: `value` under `--json`, else the text, but not under `--quiet`. */
    report(value: unknown, render: () => string): void {
      if (flags.json) printJson(value);
      else say(render());
    },
    /** Waits until the readers have taken everything. Call it between batches of a long output. */
    async flush(): Promise<void> {
      await Promise.all([drained(process.stdout), drained(process.stderr)]);
    },
  };
}

async function drained(stream: NodeJS.WriteStream): Promise<void> {
  if (stream.writableLength) await new Promise((resolve) => stream.write("", resolve));
  // A failed write is reported on a later tick.
  await new Promise((resolve) => process.nextTick(resolve));
}
