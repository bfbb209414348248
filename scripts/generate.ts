import path from "node:path";
import { backlogSchema } from "../schemas/backlog.ts";
import { loopEventSchema } from "../schemas/events.ts";
import { jsonSchemaOf } from "../schemas/json-schema.ts";
import { markerSchema } from "../schemas/marker.ts";
import { derivedStatusSchema } from "../schemas/status.ts";
import { itemMachine, loopMachine, queueMachine } from "../services/run/charts.ts";
import { readText, writeAtomic } from "../services/system/files.ts";
import { formatJson } from "../services/system/json-file.ts";
import { chartDiagram } from "./chart-diagram.ts";
import { cliReference } from "./cli-reference.ts";

// Writes the files that follow from the code. With --check, only says which of them have drifted.

const inRoot = (file: string) => path.resolve(import.meta.dirname, "..", file);

const generated: Record<string, string | undefined> = {
  "schemas/backlog.schema.json": formatJson(jsonSchemaOf(backlogSchema, "rauf backlog")),
  "schemas/marker.schema.json": formatJson(jsonSchemaOf(markerSchema, ".rauf.json")),
  "schemas/status.schema.json": formatJson(jsonSchemaOf(derivedStatusSchema, "rauf status --json")),
  "schemas/events.schema.json": formatJson(jsonSchemaOf(loopEventSchema, "rauf event")),
  "docs/cli.md": cliReference(),
  "docs/architecture.md": withCharts("docs/architecture.md"),
};

for (const [file, text] of Object.entries(generated)) {
  if (text === undefined || text === readText(inRoot(file))) continue;
  if (process.argv.includes("--check")) {
    console.error(`${file} is out of date. Run: npm run generate`);
    process.exitCode = 1;
  } else {
    writeAtomic(inRoot(file), text);
    console.log(`Wrote ${file}`);
  }
}

function withCharts(file: string): string | undefined {
  return readText(inRoot(file))?.replace(
    /(<!-- chart:(loop|item|queue) -->)[^]*?(<!-- \/chart -->)/g,
    (_block, start: string, name: string, end: string) => {
      const diagram = chartDiagram(
        name === "loop" ? loopMachine : name === "item" ? itemMachine : queueMachine,
      ).trim();
      return [start, "```mermaid", diagram, "```", end].join("\n");
    },
  );
}
