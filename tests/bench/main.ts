// npm run bench -- [GROUP…] [--no-peers] [--runs N] [--save]
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import * as os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { messageOf } from "../../schemas/error.ts";
import { formatDuration } from "../../schemas/format.ts";
import { GROUPS } from "./groups/all.ts";
import type { Group, Row, Settings } from "./support/group.ts";
import { markdownTable } from "./support/markdown.ts";
import { installPeers, PEER_VERSIONS } from "./support/peers.ts";
import { ROOT } from "./support/sandbox.ts";

const PAGE = path.join(ROOT, "docs/performance.md");
const FIGURES = /(?<=<!-- bench:start -->\n)[^]*(?=<!-- bench:end -->)/;

const { names, hasPeers, runs, save } = readArguments();
const chosen = Object.entries(GROUPS).filter(
  ([name]) => names.length === 0 || names.includes(name),
);
const peers =
  hasPeers && chosen.some(([, group]) => group.comparesPeers) ? await installPeers() : [];

// Exiting, rather than dying of the signal, lets the sandboxes clear up.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

const begun = performance.now();
const parts: string[] = [];
print(describeMachine());
for (const [name, group] of chosen) {
  console.error(`[${formatDuration(performance.now() - begun)}] ${name}`);
  print(`### ${group.title} (\`${name}\`)\n\n${await measure(group, { peers, runs })}`);
}
print(`The benchmark took ${formatDuration(performance.now() - begun)}.`);
if (save && !process.exitCode) {
  const page = readFileSync(PAGE, "utf8");
  writeFileSync(
    PAGE,
    page.replace(FIGURES, () => `\n${parts.join("\n\n")}\n\n`),
  );
}

function print(part: string): void {
  parts.push(part);
  console.log(`${part}\n`);
}

/** A missed target is a figure like any other. Work that was not done fails the benchmark. */
async function measure(group: Group, settings: Settings): Promise<string> {
  const rows: Row[] = [];
  try {
    for await (const row of group.measure(settings)) {
      rows.push(row);
      console.error(`  ${Object.values(row).join(" | ")}`);
    }
    return markdownTable(rows);
  } catch (error) {
    process.exitCode = 1;
    return `**Failed:** ${messageOf(error)}`;
  }
}

function describeMachine(): string {
  const memory = `${Math.round(os.totalmem() / 2 ** 30)} GB`;
  const cores = `${os.availableParallelism()} cores (${os.cpus()[0]?.model.trim()})`;
  const git = /[\d.]+/.exec(execFileSync("git", ["--version"], { encoding: "utf8" }))?.[0];
  const others =
    peers.length > 0 ? Object.entries(PEER_VERSIONS).map((peer) => peer.join(" ")) : [];
  const programs = [`Node ${process.versions.node}`, `git ${git}`, ...others].join(", ");
  return [
    `Measured on ${cores}, ${memory}, ${os.type()}, with a load of ${os.loadavg()[0]?.toFixed(1)} at the start.`,
    `${programs}.`,
    "A figure is a median, and the number of runs is in brackets.",
  ].join("\n");
}

function readArguments() {
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: {
        "no-peers": { type: "boolean" },
        runs: { type: "string" },
        save: { type: "boolean" },
      },
    });
    const unknown = positionals.find((name) => !Object.hasOwn(GROUPS, name));
    if (unknown) throw new Error(`There is no group "${unknown}".`);
    if (!/^[1-9]\d*$/.test(values.runs ?? "1")) throw new Error("--runs takes a number from 1.");
    if (values.save && (positionals.length > 0 || values["no-peers"])) {
      throw new Error("--save replaces all the figures, so it needs every group and the peers.");
    }
    return {
      names: positionals,
      hasPeers: !values["no-peers"],
      runs: values.runs === undefined ? undefined : Number(values.runs),
      save: values.save,
    };
  } catch (error) {
    console.error(messageOf(error));
    console.error("Usage: npm run bench -- [GROUP…] [--no-peers] [--runs N] [--save]");
    console.error(`Groups: ${Object.keys(GROUPS).join(", ")}`);
    return process.exit(2);
  }
}
