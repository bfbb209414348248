// A user's program. It is type-checked against the tarball's types, and then run.
import { writeFile } from "node:fs/promises";
import {
  createProvider,
  type LLMProvider,
  type LoopEvent,
  openLoop,
  RaufError,
  registerProvider,
} from "rauf";

const [first = "", second = ""] = process.argv.slice(2);
const folders = new Set<string>();
let bothStarted = () => {};
const overlap = new Promise<void>((resolve) => (bothStarted = resolve));
let disposals = 0;

const provider: LLMProvider = {
  id: "mine",
  displayName: "Mine",
  validateCredentials: () => ({ ok: true, value: undefined }),
  async dispose() {
    disposals++;
  },
  async execute(prompt, { cwd, env, signal, onProgress }) {
    const result = { stdout: "RAUF_DONE", stderr: "", exitCode: 0, timedOut: false, durationMs: 1 };
    if (folders.add(cwd).size === 2) bothStarted();
    await overlap;
    if (prompt.includes("Never ends")) {
      await new Promise((resolve) => {
        signal?.addEventListener("abort", resolve);
        onProgress?.({ type: "thinking", timestamp: "", detail: "for ever" });
      });
      return { ok: false, error: { code: "STOPPED", message: "Stopped" } };
    }
    if (env?.RAUF_ITEM_ID === "002" && !prompt.includes("Use Postgres")) {
      return {
        ok: true,
        value: { ...result, parsedSignal: { signal: "needs_human", reason: "Where?" } },
      };
    }
    await writeFile(`${cwd}/${env?.RAUF_ITEM_ID}.txt`, "done\n");
    return { ok: true, value: result };
  },
};
registerProvider(provider);

async function answered() {
  const loop = openLoop(first);
  const run = await loop.run({ agent: "mine" });
  const events: LoopEvent[] = [];
  for await (const event of loop.events()) events.push(event);
  await run.finished;
  const [question] = events.filter((event) => event.type === "needs_human");
  await loop.send({ type: "ANSWER", itemId: question.itemId, text: "Use Postgres" });
  await (
    await loop.resume()
  )?.finished;
  return { question: question.reason, state: (await loop.status()).loopState };
}

async function cancelled(after: Promise<unknown>) {
  const loop = openLoop(second);
  const run = await loop.run({ agent: "mine" });
  // The other runs have ended beside this one, which must still be there to take the event.
  await after;
  const disposalsBefore = disposals;
  const { live } = await loop.send({ type: "CANCEL", now: true });
  return { live, disposalsBefore, cancelled: (await run.finished).cancelled };
}

const one = answered();
const [asked, stopped] = await Promise.all([one, cancelled(one)]);
const refusal = await openLoop(first)
  // @ts-expect-error The types know each flag.
  .run({ parallel: "two" })
  .catch((error) => error instanceof RaufError && error.code);
const builtIn = createProvider("codex").id;
console.log(JSON.stringify({ asked, stopped, refusal, disposals, builtIn }));
