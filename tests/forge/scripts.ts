/** An agent that adds a line to its item's file, and keeps its environment for the test to read. */
export const APPENDING = `env > "$SCRATCH/env-$ID"; echo "work $N" >> "$ID.txt"; echo RAUF_DONE`;

/** Runs a command that must succeed, and gives its JSON. */
export async function succeed(project, ...args: string[]) {
  const { code, stdout, stderr, json } = await project.rauf(...args, "--json");
  if (code !== 0)
    throw new Error(`rauf ${args.join(" ")} exited with ${code}:\n${stdout}${stderr}`);
  return json();
}

/** A project whose items have been worked on and proposed. */
export async function proposed<T>(pending: Promise<T>, ...flags: string[]): Promise<T> {
  const project = await pending;
  await succeed(project, "loop", "run");
  await succeed(project, "pr", "--yes", ...flags);
  return project;
}

export const WATCH = ["pr", "sync", "--watch", "--interval", "0.2"];
