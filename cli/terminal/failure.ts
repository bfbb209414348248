import { type ErrorCode, messageOf, RaufError } from "../../schemas/error.ts";
import { plain } from "../../schemas/text.ts";
import type { Output } from "./output.ts";

/** These mean that work was tried and failed. Every other code is a refusal, or the contract's "IO". */
const FAILED_WORK: ErrorCode[] = ["GIT_FAILED", "AGENT_FAILED", "SETUP_FAILED", "RUN_HALTED"];

/** Prints an error that ended a verb, and gives the exit code. */
export function reportFailure(error: unknown, out: Output): number {
  const known = asRaufError(error);
  const code = known?.code ?? "INTERNAL_ERROR";
  const message = messageOf(known ?? error);
  if (out.json) out.print(JSON.stringify({ error: { code, message, details: known?.details } }));
  else if (known) out.warn(`Error: ${plain(message)}`);
  if (known) return FAILED_WORK.includes(known.code) ? 1 : 2;
  const trace = error instanceof Error ? (error.stack ?? message) : message;
  out.warn(`This is a bug in rauf. Please report it with these lines:\n${plain(trace)}`);
  return 1;
}

function asRaufError(error: unknown): RaufError | undefined {
  if (error instanceof RaufError) return error;
  if (!(error instanceof Error && "syscall" in error)) return undefined;
  return new RaufError("IO_ERROR", `${error.message}. Correct that, and run the command again.`);
}
