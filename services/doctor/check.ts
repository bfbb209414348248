import { RaufError } from "../../schemas/error.ts";

export interface Check {
  subject: "git" | "project" | "backlog" | "agent" | "billing" | "verify" | "sandbox" | "lock";
  /** A problem would stop a run; a warning would not. */
  status: "ok" | "warning" | "problem";
  /** What was found. Unless all is well, it ends with the fix. */
  message: string;
}

export type Diagnosis = Omit<Check, "subject">;

export const ok = (message: string): Diagnosis => ({ status: "ok", message });
export const warning = (message: string): Diagnosis => ({ status: "warning", message });
export const problem = (message: string): Diagnosis => ({ status: "problem", message });

/** Runs one examination. What a run would refuse with is a problem to report, not a reason to stop. */
export async function examine(
  subject: Check["subject"],
  find: () => (Diagnosis | Check)[] | Promise<(Diagnosis | Check)[]>,
): Promise<Check[]> {
  try {
    return (await find()).map((finding) => ({ subject, ...finding }));
  } catch (error) {
    if (error instanceof RaufError) return [{ subject, ...problem(error.message) }];
    throw error;
  }
}
