// Temporal's packages are optional, so they are loaded on use. Only their types are imported.
import { createRequire } from "node:module";
import type * as Activity from "@temporalio/activity";
import type * as Client from "@temporalio/client";
import type * as EnvConfig from "@temporalio/envconfig";
import type * as Worker from "@temporalio/worker";
import * as z from "zod";
import { messageOf, RaufError } from "../../schemas/error.ts";
import { oneLine } from "../../schemas/text.ts";
import { findLibrary } from "../agent/library.ts";

interface Packages {
  activity: typeof Activity;
  client: typeof Client;
  envconfig: typeof EnvConfig;
  worker: typeof Worker;
}

const INSTALL = "npm install --global @temporalio/{activity,client,envconfig,worker}";

export function loadSdk<Name extends keyof Packages>(name: Name, cwd: string): Packages[Name] {
  const file = findLibrary(`@temporalio/${name}`, cwd);
  if (file) return z.custom<Packages[Name]>().parse(createRequire(file)(file));
  throw new RaufError(
    "USAGE_ERROR",
    `--temporal needs the package @temporalio/${name}, beside rauf or in the project. Run: ${INSTALL}`,
  );
}

/** The namespace, TLS and API key come from Temporal's own variables and settings file. */
export function serverSettings(address: string, cwd: string) {
  const { connectionOptions, namespace } = loadSdk("envconfig", cwd).loadClientConnectConfig();
  return { connection: { ...connectionOptions, address }, namespace };
}

export function noServer(address: string, error: unknown): RaufError {
  return new RaufError(
    "IO_ERROR",
    `The Temporal server at ${address} cannot be used: ${causeOf(error)}\n` +
      "Check --temporal and the TEMPORAL_ variables, or start a server: temporal server start-dev",
  );
}

/** The client wraps what the server has said in an error that says little. */
export function causeOf(error: unknown): string {
  return oneLine(messageOf(error instanceof Error ? (error.cause ?? error) : error), 300);
}
