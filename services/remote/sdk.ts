// Temporal's packages are optional, so they are loaded on use. Only their types are imported.
import { createRequire } from "node:module";
import type * as Activity from "@temporalio/activity";
import type * as Client from "@temporalio/client";
import type * as EnvConfig from "@temporalio/envconfig";
import type * as Worker from "@temporalio/worker";
import * as z from "zod";
import { messageOf, RaufError } from "../../schemas/error.ts";
import { oneLine, shellWord } from "../../schemas/text.ts";
import { findLibrary } from "../agent/library.ts";
import { packagesFolder } from "../store/home-files.ts";

interface Packages {
  activity: typeof Activity;
  client: typeof Client;
  envconfig: typeof EnvConfig;
  worker: typeof Worker;
}

export const ANSWER_MS = 5000;
const NAMES = "@temporalio/activity @temporalio/client @temporalio/envconfig @temporalio/worker";

export function loadSdk<Name extends keyof Packages>(name: Name, cwd: string): Packages[Name] {
  const library = `@temporalio/${name}`;
  // The project comes last, since it may use an older version itself.
  const file =
    findLibrary(library, { folder: packagesFolder() }) ?? findLibrary(library, { folder: cwd });
  if (file) return z.custom<Packages[Name]>().parse(createRequire(file)(file));
  throw new RaufError(
    "USAGE_ERROR",
    `--temporal needs the package ${library}. Run: npm install --prefix ${shellWord(packagesFolder())} ${NAMES}`,
  );
}

/**
 * Gives the namespace, TLS and API key, from Temporal's own variables and settings file. Refuses
 * unless the server accepts them, and has standalone activities.
 */
export async function serverSettings(address: string, cwd: string) {
  const { Client, Connection } = loadSdk("client", cwd);
  const { loadClientConnectConfig } = loadSdk("envconfig", cwd);
  try {
    const { connectionOptions, namespace } = loadClientConnectConfig();
    const settings = { ...connectionOptions, address };
    // The default interceptor tries again until the deadline, which then hides the cause.
    const connection = Connection.lazy({ ...settings, interceptors: [] });
    const { activity } = new Client({ connection, namespace });
    await connection
      .withDeadline(Date.now() + ANSWER_MS, () => activity.count(""))
      .finally(() => connection.close());
    return { settings, namespace };
  } catch (error) {
    throw new RaufError(
      "IO_ERROR",
      `The Temporal server at ${address} cannot be used: ${causeOf(error)}\n` +
        "Check --temporal and the TEMPORAL_ variables, or start a server: temporal server start-dev",
    );
  }
}

export type ServerSettings = Awaited<ReturnType<typeof serverSettings>>;

/** The client wraps what the server has said in an error that says little. */
export function causeOf(error: unknown): string {
  const text = messageOf(error instanceof Error ? (error.cause ?? error) : error);
  return oneLine(text.replace(/Resolution note: $/, ""), 300);
}
