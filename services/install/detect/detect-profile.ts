import path from "node:path";
import type { Profile } from "../../../schemas/marker.ts";
import { readText } from "../../system/files.ts";
import { hasFile } from "../../workspace/environment/project-files.ts";
import { COMMAND_NAMES, type Commands, type Detected } from "./detected.ts";
import { detectNode } from "./node.ts";
import { detectPython } from "./python.ts";

/** Reads the project's files, and runs nothing. */
export function detectProfile(projectPath: string): Profile {
  const found = [detectNode, detectPython, detectGo, detectRust].flatMap(
    (detect) => detect(projectPath) ?? [],
  );
  // A package.json that only holds tooling must not hide the Go or Python project beside it.
  const main = found.find(({ commands }) => commands.test) ?? found[0];
  const commands = Object.fromEntries(
    COMMAND_NAMES.map((name) => {
      const parts = found.flatMap((stack) => stack.commands[name] ?? []);
      return [name, parts.join(" && ") || null];
    }),
  );
  return {
    stack: main?.stack ?? "unknown",
    packageManager: found[0]?.packageManager ?? null,
    monorepo: found.some(({ monorepo }) => monorepo),
    commands,
    verify: composeVerify(commands),
  };
}

export function composeVerify(commands: Commands = {}): string {
  const parts = COMMAND_NAMES.flatMap((name) => commands[name] || []);
  // Unbracketed, the `;` or `||` of one command would hide the failure of those before it.
  const contained = (part: string) => (/[;\n]|\|\||\bcd\s/.test(part) ? `( ${part} )` : part);
  return (parts.length > 1 ? parts.map(contained) : parts).join(" && ");
}

function detectGo(projectPath: string): Detected | undefined {
  if (!hasFile(projectPath, "go.mod")) return undefined;
  return {
    stack: "go",
    monorepo: hasFile(projectPath, "go.work"),
    commands: {
      test: "go test ./...",
      lint: "go vet ./...",
      build: "go build ./...",
      // gofmt lists the files that it would change, and exits with 0 either way.
      format: "! gofmt -l . | grep -Ev '(^|/)(vendor|testdata)/'",
    },
  };
}

function detectRust(projectPath: string): Detected | undefined {
  const manifest = readText(path.join(projectPath, "Cargo.toml"));
  if (manifest === undefined) return undefined;
  const monorepo = /^\[workspace\]/m.test(manifest);
  const scope = monorepo ? " --workspace" : "";
  return {
    stack: "rust",
    monorepo,
    commands: {
      test: `cargo test${scope}`,
      lint: `cargo clippy${scope}`,
      build: `cargo build${scope}`,
      format: "cargo fmt --all --check",
    },
  };
}
