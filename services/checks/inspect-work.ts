import type { Item } from "../../schemas/backlog.ts";
import type { Checkout } from "../git/checkout.ts";
import { someOf } from "../../schemas/text.ts";
import type { Patch } from "../git/trees.ts";
import { readDiff } from "./tree/diff.ts";
import { protectedPaths } from "./tree/protected-paths.ts";
import { weakenedTests } from "./weakened/weakened-tests.ts";

const RAUF_FILE = /(?:^|\/)\.rauf\//;

export interface InspectRequest {
  checkout: Checkout;
  projectPath: string;
  work: Patch;
  item: Item;
  /** `options.protect`. */
  protect: string[];
  verifyCommand: string;
}

export interface CheckResults {
  /** Each fails the attempt, and is written for the retry's prompt. */
  failures: string[];
  notes: string[];
  /** Verify must also pass with `files` as they are in the base, which may lack some of them. */
  weakened?: { files: string[]; facts: string };
}

/** The checks that need only the diff. */
export async function inspectWork(request: InspectRequest): Promise<CheckResults> {
  const diff = await readDiff(request.checkout, request.projectPath, request.work);
  const touched = await protectedPaths(request, diff);
  if (touched.length > 0) {
    const failure = `${someOf(touched)}: protected by options.protect. Undo your changes there. If the item cannot be done without them, ask the human.`;
    return { failures: [failure], notes: [] };
  }
  if (diff.changed.every((file) => RAUF_FILE.test(file))) {
    return { failures: [], notes: ["The agent changed no file of the project."] };
  }
  return { failures: [], ...(await weakenedTests(diff, request.item, request.verifyCommand)) };
}
