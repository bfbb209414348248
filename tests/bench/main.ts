// npm run bench -- [GROUP…] [--runs N] [--no-peers] [--scale FACTOR] [--save]
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { messageOf } from "../../schemas/error.ts";
import { formatDuration } from "../../schemas/format.ts";
import { readArguments } from "./support/arguments.ts";
import type { Group, Row } from "./support/group.ts";
import { describeMachine, watchLoad } from "./support/machine.ts";
import { markdownTable } from "./support/markdown.ts";
import { installPeers } from "./support/peers.ts";
import { ROOT } from "./support/sandbox.ts";

const PAGE = path.join(ROOT, "docs/performance.md");

const { groups, hasPeers, runs, scale, save } = readArguments();
const peers =
  hasPeers && groups.some(([, group]) => group.comparesPeers) ? await installPeers() : [];

// Exiting, rather than dying of the signal, lets the sandboxes clear up.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

const begun = performance.now();
publish("machine", describeMachine());
for (const entry of groups.filter(([, group]) => !group.onlySleeps)) await measure(entry);
await Promise.all(groups.filter(([, group]) => group.onlySleeps).map(measure));
console.log(`The benchmark took ${formatDuration(performance.now() - begun)}.`);

/** A missed target is a figure like any other. Work that was not done fails the benchmark. */
async function measure([name, group]: [string, Group]): Promise<void> {
  console.error(`[${formatDuration(performance.now() - begun)}] ${name}`);
  const describeLoad = watchLoad();
  const rows: Row[] = [];
  try {
    for await (const row of group.measure({ peers, runs, scale })) rows.push(row);
    publish(name, `${markdownTable(rows)}\n\n${describeLoad()}`);
  } catch (error) {
    process.exitCode = 1;
    console.error(`${name} failed: ${messageOf(error)}`);
  }
}

/** Prints the text. With `--save` it also replaces the part of the page that has this name. */
function publish(name: string, text: string): void {
  console.log(`## ${name}\n\n${text}\n`);
  if (!save) return;
  const part = new RegExp(`(?<=<!-- bench:${name} -->\n)[^]*?(?=<!-- bench:end -->)`);
  const page = readFileSync(PAGE, "utf8").replace(part, () => `\n${text}\n\n`);
  writeFileSync(PAGE, page);
}
