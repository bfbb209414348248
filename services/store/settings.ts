import path from "node:path";
import { RaufError } from "../../schemas/error.ts";
import { type Marker, markerSchema } from "../../schemas/marker.ts";
import { shellWord } from "../../schemas/text.ts";
import { type ToolConfig, toolConfigSchema } from "../../schemas/tool-config.ts";
import { readJsonFile } from "../system/json-file.ts";
import { type BacklogPaths, userDirectory } from "./paths.ts";

export function readMarker(paths: BacklogPaths): Marker | undefined {
  return readJsonFile(paths.marker, markerSchema);
}

export function requireMarker(paths: BacklogPaths): Marker {
  const marker = readMarker(paths);
  if (marker) return marker;
  throw new RaufError(
    "NOT_INSTALLED",
    `${paths.projectPath} has no .rauf.json. Run: rauf install ${shellWord(paths.projectPath)}`,
  );
}

export function toolConfigFile(): string {
  return path.join(userDirectory(), "config.json");
}

export function readToolConfig(): ToolConfig {
  return readJsonFile(toolConfigFile(), toolConfigSchema) ?? {};
}
