const IN_STATE_DIRECTORY = [
  ".loop.lock",
  "state.json",
  "DONE",
  "CANCEL",
  "iteration-status.json",
  "rauf.log",
  "rauf.log.1",
  "events.ndjson",
  "runs/",
  "transcripts/",
];

/** The `.gitignore` lines for files that a run writes and that are never committed. */
export const RUNTIME_IGNORES = [
  ...IN_STATE_DIRECTORY.map((name) => `**/.rauf/${name}`),
  "**/backlog.json.bak",
  "*.rauf-tmp",
];

/** Whether a path, relative to the top of the working tree, matches one of those lines. */
export function isRuntimeFile(file: string): boolean {
  const name = /(?:^|\/)\.rauf\/([^/]+\/?)/.exec(file)?.[1];
  return (
    (name !== undefined && IN_STATE_DIRECTORY.includes(name)) ||
    /(?:(?:^|\/)backlog\.json\.bak|\.rauf-tmp(?:\/.*)?)$/.test(file)
  );
}
