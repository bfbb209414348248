import { execa } from "execa";
import { oneLine } from "../../../schemas/text.ts";
import { findProgram } from "./find-paths.ts";

const TRIAL_TIMEOUT_MS = 20_000;

/** Without `--cap-drop`, root could undo the mounts. */
export const ISOLATION = [
  ...["--unshare-user", "--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL"],
  ...["--die-with-parent", "--new-session", "--as-pid-1"],
  ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
];

/** The program, or why it cannot be used and what to do about it. */
type Trial = { program: string } | { problem: string };

let trial: Promise<Trial> | undefined;

/** Only a launch tells whether the system lets bubblewrap work. One is enough for a process. */
export function tryBubblewrap(): Promise<Trial> {
  trial ??= launch();
  return trial;
}

async function launch(): Promise<Trial> {
  const program = findProgram("bwrap");
  if (!program) {
    return {
      problem:
        "bubblewrap is not installed (install it with your package manager, such as: sudo apt install bubblewrap)",
    };
  }
  const { failed, stderr, shortMessage } = await execa(
    program,
    [...ISOLATION, "/bin/sh", "-c", ":"],
    { cwd: "/", reject: false, stdin: "ignore", timeout: TRIAL_TIMEOUT_MS },
  );
  if (!failed) return { program };
  const reason = oneLine(stderr || (shortMessage ?? ""), 160);
  return {
    problem: `bubblewrap cannot start here ("${reason}"); Ubuntu and containers must first allow it, as docs/sandbox.md shows`,
  };
}
