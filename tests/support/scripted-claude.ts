import path from "node:path";
import { createProject } from "./project.ts";

const SAYINGS = `
result() { echo '{"type":"result","subtype":"success","is_error":'$1',"result":"'"$2"'","total_cost_usd":'\${COST:-0}',"usage":{"input_tokens":10,"output_tokens":5}}'; }
window() { echo '{"type":"rate_limit_event","rate_limit_info":{"status":"'$1'","rateLimitType":"'$2'","resetsAt":'$(($(date +%s) + $3))',"utilization":'\${4:-1}'}}'; }
conversation() { echo '{"type":"system","subtype":"init","session_id":"'$1'"}'; }
say() { result false "$1"; exit 0; }
fail() { result true "$1"; exit 1; }
limit() { window rejected "$1" "$2"; fail "You have hit your limit"; }
`;

/**
 * A project whose `claude` is a script that speaks stream-json. Besides what `createProject` gives it,
 * it has `say TEXT`, `fail TEXT`, `limit WINDOW SECONDS`, `window STATUS WINDOW SECONDS USED` and
 * `conversation NAME`, without which it has none to continue.
 */
export function createClaudeProject(agent: string, rest: Parameters<typeof createProject>[0] = {}) {
  const options = { provider: "claude-cli", providerConfig: {}, ...rest.options };
  const project = createProject({ ...rest, options, agent: `${SAYINGS}${agent}` });
  project.write(
    path.join(project.bin, "claude"),
    '#!/bin/sh\n[ "$1" = auth ] && exit 0\necho "$*" >> "$SCRATCH/args"\nexec agent\n',
  );
  return { ...project, args: () => project.read(path.join(project.scratch, "args")).split("\n") };
}
