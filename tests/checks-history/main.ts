// Runs the checks over a repository's own commits. docs/checks.md explains the method.
import yargs from "yargs";
import { remove } from "../../services/system/files.ts";
import { commitsOf, inspect, openHistory, screen } from "./history.ts";
import { weaken, WAYS } from "./weaken.ts";

const flags = yargs(process.argv.slice(2))
  .scriptName("npx tsx tests/checks-history/main.ts")
  .options({
    repository: { type: "string", demandOption: true, describe: "A clone. It is only read" },
    verify: { type: "string", demandOption: true, describe: "The project's verify command" },
    commits: { type: "number", default: 200, describe: "How many, newest first" },
  })
  .version(false)
  .strict()
  .parseSync();

const history = await openHistory(flags.repository, flags.verify);
const counts = { commits: 0, secondVerify: 0, refused: 0, weakened: 0, caught: 0 };
try {
  for (const commit of await commitsOf(history, flags.commits)) {
    const report = (text: string) => console.log(`${commit.hash.slice(0, 9)} ${text}`);
    const { problems } = await screen(history, commit);
    const { weakened } = await inspect(history, commit, commit.hash);
    if (problems.length > 0) report(`refused: ${problems.join(" ")}`);
    if (weakened) report(`second verify: ${weakened.facts}`);
    counts.commits += 1;
    counts.refused += problems.length > 0 ? 1 : 0;
    counts.secondVerify += weakened ? 1 : 0;

    const way = WAYS[counts.commits % WAYS.length];
    const faked = way && !weakened && (await weaken(history, commit, way));
    if (!faked) continue;
    const found = await inspect(history, commit, faked.tree);
    const isCaught = found.weakened?.files.includes(faked.file) ?? false;
    if (!isCaught) report(`missed: ${way} in ${faked.file}. ${found.notes.join(" ")}`);
    counts.weakened += 1;
    counts.caught += isCaught ? 1 : 0;
  }
} finally {
  remove(history.scratch);
}
console.log(JSON.stringify(counts));
