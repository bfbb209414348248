// The crash campaign. docs/reliability.md explains its method.
import { availableParallelism } from "node:os";
import yargs from "yargs";
import { campaign, replay } from "./campaign.ts";
import { prepareRunner } from "./runner.ts";
import { sabotage } from "./sabotage.ts";

const KILLS = { full: 1000, quick: 80 };

const flags = yargs(process.argv.slice(2))
  .scriptName("npm run chaos --")
  .options({
    kills: { type: "number", describe: `How often to kill the runner (${KILLS.full})` },
    quick: { type: "boolean", describe: `A slice of ${KILLS.quick} kills`, conflicts: "kills" },
    seed: { type: "number", default: 1, describe: "Chooses the backlogs and the blows" },
    jobs: { type: "number", default: availableParallelism(), describe: "Runs side by side" },
    replay: { type: "string", describe: "Play one run, named or in a trial.json" },
    only: { choices: ["random", "sweep"] as const, describe: "Play one part of the campaign" },
    sabotage: { type: "boolean", describe: "Break rauf on purpose. Passes if that is caught" },
  })
  .check(({ kills = 1, seed, jobs }) => {
    const valid = [kills, seed, jobs].every((value) => Number.isInteger(value) && value > 0);
    return valid || "--kills, --seed and --jobs take a whole number above zero.";
  })
  .version(false)
  .strict()
  .parseSync();

const settings = { ...flags, kills: flags.kills ?? KILLS[flags.quick ? "quick" : "full"] };
await prepareRunner();
const passed = await (flags.replay === undefined
  ? (flags.sabotage ? sabotage : campaign)(settings)
  : replay(flags.seed, flags.replay));
process.exitCode = passed ? 0 : 1;
