import { spawn } from "node:child_process";
import { once } from "node:events";
import * as z from "zod";
import { type ErrorCode, RaufError } from "../../schemas/error.ts";
import { plain, tailOf } from "../../schemas/text.ts";
import { ownCommand } from "./own-command.ts";

const refusalSchema = z.object({
  error: z.object({
    code: z.custom<ErrorCode>((code) => typeof code === "string"),
    message: z.string(),
    details: z.record(z.string(), z.unknown()).optional(),
  }),
});

/**
 * Starts this same rauf in a session of its own, so that it outlives this process and its terminal,
 * and waits for its reply: one line of JSON on stdout. It gets `--json` after `args`, and `input` on
 * stdin. If it replies with an error, that error is thrown here.
 */
export async function spawnDetached<Reply>(
  args: string[],
  replySchema: z.ZodType<Reply>,
  input = "",
): Promise<Reply> {
  const own = ownCommand();
  const child = spawn(own.binary, [...own.args, ...args, "--json"], { detached: true });
  let stdout = "";
  let stderr = "";
  const replied = new Promise<void>((resolve) => {
    child.stdout.setEncoding("utf8").on("data", (text: string) => {
      stdout += text;
      if (text.includes("\n")) resolve();
    });
  });
  child.stderr.setEncoding("utf8").on("data", (text: string) => (stderr += text));
  child.stdin.on("error", () => {}).end(input);
  await Promise.race([replied, once(child, "close")]);
  child.stdout.destroy();
  child.stderr.destroy();
  child.unref();

  if (!stdout.includes("\n")) {
    const ending = child.signalCode ?? `exit code ${child.exitCode}`;
    throw new RaufError(
      "SETUP_FAILED",
      `The background process ended (${ending}) before it had started. Try it in the foreground.\n${plain(tailOf(stderr, 2000))}`.trim(),
    );
  }
  const reply: unknown = JSON.parse(stdout.slice(0, stdout.indexOf("\n")));
  const error = refusalSchema.safeParse(reply).data?.error;
  if (error) throw new RaufError(error.code, error.message, error.details);
  return replySchema.parse(reply);
}
