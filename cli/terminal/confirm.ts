import { createInterface } from "node:readline";
import { RaufError } from "../../schemas/error.ts";

export function canAsk(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/** Returns only if the user agrees, by `--yes` or at the terminal. */
export async function confirm(question: string, args: { yes?: boolean }): Promise<void> {
  if (args.yes) return;
  if (!canAsk()) {
    throw new RaufError("USAGE_ERROR", `${question} There is no terminal to ask on: add --yes.`);
  }
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((resolve) => {
    prompt.on("close", () => resolve("")).question(`${question} [y/N] `, resolve);
  });
  prompt.close();
  if (!/^y(es)?$/i.test(answer.trim())) {
    throw new RaufError("USAGE_ERROR", "Not confirmed, so nothing was changed.");
  }
}
