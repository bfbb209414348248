// How much sooner four workers finish than one, when verify is what takes the time.
import { execa } from "execa";
import { createScratchProject, item, RAUF } from "../support/scratch-project.ts";
import { createFleet } from "./fleet.ts";

const ITEMS = 24;
const VERIFY_SECONDS = Number(process.env.VERIFY_SECONDS ?? 20);
const LEAST_RATIO = 3.2;

const [one, four] = [await secondsWith(1), await secondsWith(4)];
console.log(`${ITEMS} items, a verify that sleeps ${VERIFY_SECONDS} s, all on one machine`);
console.log(`1 worker: ${one.toFixed(1)} s\n4 workers: ${four.toFixed(1)} s`);
console.log(`ratio: ${(one / four).toFixed(2)} (at least ${LEAST_RATIO})`);
if (one / four < LEAST_RATIO) process.exitCode = 1;

async function secondsWith(workers: number): Promise<number> {
  const project = createScratchProject({ prefix: "rauf-bench-" });
  const agent = `${project.bin}/agent`;
  const items = Array.from({ length: ITEMS }, (_, index) => item(String(101 + index)));
  project.write(agent, '#!/bin/sh\ncat > /dev/null; touch "$RAUF_ITEM_ID.txt"; echo RAUF_DONE\n');
  project.writeRaufFiles({ items, agent, verify: `sleep ${VERIFY_SECONDS}` });
  project.commitAll();
  const fleet = await createFleet(project);
  try {
    for (let number = 1; number <= workers; number++) await fleet.startWorker(`worker-${number}`);
    const args = [RAUF, "loop", "run", "--parallel", "8", "--temporal", fleet.address];
    const { durationMs } = await execa(process.execPath, args, {
      cwd: project.dir,
      env: project.env,
      extendEnv: false,
    });
    const landed = project.git("log", "--format=%h", "--grep=^Rauf-Item:").split("\n").length;
    if (landed !== ITEMS) throw new Error(`${landed} of ${ITEMS} items have landed.`);
    return durationMs / 1000;
  } finally {
    await fleet.close();
    project.destroy();
  }
}
