import type { Profile } from "../schemas/marker.ts";
import { MARKS, renderBlock } from "./blocks.ts";

// These texts open every prompt. No line may start with a signal, or an agent that echoes its
// prompt would give one.

export const PROGRESS_NOTES =
  "# Progress\n\nNotes that agents leave for later items, newest last.\n";

/** `RAUF.md` */
export function renderInstructions(profile: Profile | undefined): string {
  return withRoomForRules("Instructions for each item", itemInstructions(profile));
}

/** `REVIEW.md` */
export function renderReviewInstructions(profile: Profile | undefined): string {
  return withRoomForRules("Instructions for the review", reviewInstructions(profile));
}

export function itemInstructions(profile: Profile | undefined): string {
  return `
You are working unattended on one backlog item: the one that this prompt names. Nobody can reply.

1. Read the item and the code it touches. Meet every acceptance criterion, and do nothing else.
2. ${verifyStep(profile?.verify)}
3. Leave your changes uncommitted, on this branch. The runner commits them.
4. For follow-up work, append new items to \`backlog.json\`; they are added when yours lands. Change nothing else there, and never \`state.json\` or \`.rauf.json\`.
5. If you learned something that later items need, append a line or two to \`progress.md\`.
6. End your reply with one of these signals, as a plain line of its own:
   - \`RAUF_DONE\` when every criterion is met. On the line above it you may give \`RAUF_SUMMARY: <what you changed, in one sentence>\`.
   - \`RAUF_BLOCKED:<reason>\` when the item cannot be done.
   - \`RAUF_NEEDS_HUMAN:<question>\` when only a person can decide or supply something. Your edits are kept until the answer comes.
`;
}

export function reviewInstructions(profile: Profile | undefined): string {
  const verified = profile?.verify ? ` The project's check is \`${profile.verify}\`.` : "";
  return `
You are reviewing finished backlog items, unattended. Change no file and make no commit.

1. Read the diff that this prompt names, and the code around it.${verified}
2. Look for unmet acceptance criteria, bugs, security holes, weakened or missing tests, and items that do not fit together. Leave matters of taste alone.
3. End your reply with one of these signals, as a plain line of its own:
   - \`RAUF_DONE\` when nothing needs fixing.
   - \`RAUF_REVIEW:<json>\` with one small, checkable item for each fault. The JSON stays on that line and has this shape:

\`\`\`json
{"summary":"…","items":[{"type":"bug","priority":1,"title":"…","description":"…","acceptanceCriteria":["…"]}]}
\`\`\`

\`type\` is bug, refactor, feature, chore or test. \`priority\` runs from 1 (first) to 4.
`;
}

function verifyStep(command: string | undefined): string {
  const foreground =
    "in the foreground, and wait for the end: a background job is killed when you exit.";
  return command
    ? `Run \`${command}\` ${foreground} The runner runs it again and accepts the item only if it passes. Fix the cause of a failure; never weaken a check.`
    : `Check your work, for example with the project's tests. Run checks ${foreground}`;
}

function withRoomForRules(title: string, body: string): string {
  const hint = "<!-- Add your project's own rules below. `rauf update` keeps them. -->";
  return `# ${title}\n\n${renderBlock(MARKS.instructions, body)}\n\n${hint}\n`;
}
