export type ErrorCode =
  | "USAGE_ERROR"
  | "FILE_NOT_FOUND"
  | "NOT_FOUND"
  | "INVALID_JSON"
  | "VALIDATION_ERROR"
  | "PATH_VIOLATION"
  | "ALREADY_INSTALLED"
  | "NOT_INSTALLED"
  | "CONFLICT"
  | "TRANSITION_INVALID"
  | "LOCK_CONFLICT"
  | "GIT_NOT_READY"
  | "GIT_FAILED"
  | "AGENT_UNAVAILABLE"
  | "AGENT_FAILED"
  | "SETUP_FAILED"
  | "RUN_HALTED"
  | "IO_ERROR";

/** A failure that a user can act on. The message names the cause and ends with the next step. */
export class RaufError extends Error {
  readonly code: ErrorCode;
  readonly details: Record<string, unknown> | undefined;

  constructor(code: ErrorCode, message: string, details?: Record<string, unknown>) {
    super(message);
    this.code = code;
    this.details = details;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whether a system call failed with one of these codes, such as `ENOENT`. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && "code" in error && codes.includes(String(error.code));
}
