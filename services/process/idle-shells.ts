import type { Shell } from "./shell.ts";

/** Apart from the code that uses them, which most commands never load. */
export const idleShells: Shell[] = [];

export async function closeIdleShells(): Promise<void> {
  await Promise.all(idleShells.splice(0).map((shell) => shell.close()));
}
