import * as z from "zod";
import { tailOf } from "../../../schemas/text.ts";
import type { Client } from "./client.ts";
import { textSchema } from "./common.ts";
import { ifRefused } from "./forge-error.ts";
import type { ForgeCheck } from "./forge.ts";

const LOG_EXCERPT = 4000;
const LOG_ERROR = "##[error]";

const runSchema = z.object({
  id: z.int(),
  name: z.string(),
  conclusion: z.string().nullish(),
  app: z.object({ slug: z.string().optional() }).nullish(),
  output: z.object({ title: textSchema, summary: textSchema, text: textSchema }),
});

const STATES: Record<string, ForgeCheck["state"]> = {
  success: "passed",
  neutral: "passed",
  skipped: "passed",
  failure: "failed",
  timed_out: "failed",
};

export async function checkRuns(client: Client, commit: string): Promise<ForgeCheck[]> {
  const schema = z.object({ check_runs: z.array(runSchema) }).transform((page) => page.check_runs);
  const runs = await client.list("GET /commits/{commit}/check-runs", schema, { commit });
  return runs.map((run) => ({
    name: run.name,
    state: run.conclusion ? (STATES[run.conclusion] ?? "stopped") : "pending",
    output: () => outputOf(client, run),
  }));
}

async function outputOf(client: Client, { id, app, output }: z.infer<typeof runSchema>) {
  const schema = z.array(z.object({ path: z.string(), start_line: z.int(), message: textSchema }));
  const annotations = await client.request("GET /check-runs/{id}/annotations", schema, { id });
  return [
    ...Object.values(output),
    ...annotations.map(({ path, start_line, message }) => `${path}:${start_line}: ${message}`),
    app?.slug === "github-actions" && (await jobLog(client, id).catch(ifRefused(403, 404, 410))),
  ]
    .filter(Boolean)
    .join("\n");
}

/** The lines up to the last error. After it come the steps that clean up. */
async function jobLog(client: Client, id: number): Promise<string> {
  const log = await client.stream("GET /actions/jobs/{id}/logs", { id });
  let recent = "";
  let excerpt: string | undefined;
  for await (const chunk of log.pipeThrough(new TextDecoderStream())) {
    recent = recent.slice(-2 * LOG_EXCERPT) + chunk;
    const error = recent.lastIndexOf(LOG_ERROR);
    // An error that is about to leave the window has lost the lines before it.
    if (error >= 0 && (excerpt === undefined || error >= LOG_EXCERPT)) {
      excerpt = recent.slice(0, error) + recent.slice(error).split("\n", 1).join();
    }
  }
  return tailOf((excerpt ?? recent).replace(/^\d{4}-\S+Z /gm, ""), LOG_EXCERPT);
}
