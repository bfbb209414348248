import path from "node:path";
import type { Sandbox } from "./sandbox.ts";
import type { Task } from "./tasks.ts";

/**
 * Puts the scripted `claude` on the sandbox's PATH. It finds its task in the prompt, sleeps, and
 * writes `work-ID.txt`, which says whether the work of its dependencies was there. It commits only
 * if the prompt tells it to. `extra` is shell that runs before it signs off, with `$id`, `$prompt`
 * and `say TEXT`.
 */
export function installAgent(sandbox: Sandbox, tasks: Task[], extra = ""): void {
  for (const { id, ms, needs } of tasks) {
    sandbox.write(path.join(sandbox.scratch, "tasks", id), `${ms / 1000} ${needs.join(" ")}\n`);
  }
  sandbox.write(
    path.join(sandbox.bin, "claude"),
    String.raw`#!/bin/sh
say() {
  printf '{"type":"assistant","message":{"content":[{"type":"text","text":"%s"}]}}\n' "$1"
  printf '{"type":"result","subtype":"success","is_error":false,"result":"%s","usage":{"input_tokens":10,"output_tokens":5}}\n' "$1"
  exit 0
}
case $* in
  --version) echo "2.1.0 (Claude Code)"; exit ;;
  auth*) exit ;;
  *work:*) prompt=$* ;;
  *) prompt=$(cat) ;;
esac
set -f
for word in $prompt; do case $word in work:*) break ;; esac; done
id=${"${word#work:}"}
read -r seconds needs < "$SCRATCH/tasks/$id" || exit 1
saw=all
for need in $needs; do [ -e "work-$need.txt" ] || saw=less; done
[ "$seconds" = 0 ] || sleep "$seconds"
echo "$id saw $saw" > "work-$id.txt"
${extra}
case $prompt in *"Commit your changes"*) git add "work-$id.txt" && git commit --quiet --message "$id" ;; esac
say '<promise>COMPLETE</promise>\nRAUF_DONE'
`,
  );
}

/** What is wrong with the work in the branch's last commit, if anything. */
export function faultOf(sandbox: Sandbox, tasks: Task[]): string | undefined {
  const files = sandbox.git("ls-tree", "--name-only", "HEAD").match(/^work-.+$/gm) ?? [];
  const texts = files.length > 0 ? sandbox.git("show", ...files.map((file) => `HEAD:${file}`)) : "";
  const lines = new Set(texts.split("\n"));
  const blind = tasks.filter(({ id }) => lines.has(`${id} saw less`)).length;
  const lost = tasks.filter(({ id }) => !lines.has(`${id} saw all`)).length - blind;
  if (lost > 0) return `${lost} of ${tasks.length} items did not land`;
  return blind > 0 ? `${blind} items lacked their dependencies' work` : undefined;
}
