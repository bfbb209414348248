import { ITEM_STATUSES, ITEM_TYPES, PRIORITIES } from "../../schemas/item-values.ts";
import * as flag from "../frame/flag.ts";
import { declareVerb, handledBy, type Verb } from "../frame/verb.ts";

const target = "backlog";
const id = { describe: "The item's id" };

const wording = {
  title: flag.word("TEXT", "What is to be done, in one line"),
  type: flag.choice("TYPE", "The kind of work", ITEM_TYPES),
  priority: flag.choice("N", "The priority, where 1 goes first", PRIORITIES),
  description: flag.text("TEXT", "What the agent needs to know"),
  ac: flag.repeated("TEXT", "An acceptance criterion"),
  dependsOn: flag.list("IDS", "The items that must be done first, between commas"),
  notes: flag.text("TEXT", "Links and hints"),
  estimatedIterations: flag.integer("N", "Its share of the run's iteration budget"),
};

export const list = declareVerb({
  name: "backlog list",
  describe: "List the items",
  target,
  flags: {
    status: flag.choice("STATUS", "Only items with this status", ITEM_STATUSES),
    type: flag.choice("TYPE", "Only items of this type", ITEM_TYPES),
  },
  examples: { "rauf backlog list . --status blocked": "See what is stuck, and why" },
});

export const show = declareVerb({
  name: "backlog show",
  describe: "Show one item in full",
  target,
  positionals: { id },
});

export const add = declareVerb({
  name: "backlog add",
  describe: "Add an item, also during a run",
  target,
  flags: {
    ...wording,
    title: flag.required(wording.title),
    type: flag.withDefault(wording.type, "feature"),
    priority: flag.withDefault(wording.priority, 2),
  },
  examples: {
    'rauf backlog add . --title "Add a --csv flag" --ac "The header row is quoted"':
      "Add an item with one acceptance criterion",
  },
});

export const edit = declareVerb({
  name: "backlog edit",
  describe: "Change an item",
  target,
  positionals: { id },
  flags: {
    ...wording,
    ac: flag.repeated("TEXT", "An acceptance criterion of the list that replaces the old one"),
    status: flag.choice("STATUS", "The new status", ITEM_STATUSES),
    blockedReason: flag.text("TEXT", "Why the item is blocked"),
  },
  examples: { 'rauf backlog edit . 002 --priority 1 --depends-on ""': "Let an item go first" },
});

export const remove = declareVerb({
  name: "backlog delete",
  describe: "Delete an item that is not running and that no item depends on",
  target,
  positionals: { id },
  flags: { yes: flag.yes },
});

export const plan = declareVerb({
  name: "backlog plan",
  describe: "Have an agent split a spec or a goal into items, and add them if you agree",
  target,
  positionals: { spec: { describe: "A file that describes the work", optional: true } },
  flags: {
    goal: flag.word("TEXT", "The work in your words, instead of a spec or with one"),
    agent: flag.alias(flag.word("ID", "The agent that plans (default: the project's)"), "provider"),
    model: flag.word("MODEL", "The model that plans"),
    timeout: flag.withDefault(flag.positive("MINUTES", "The time for one attempt"), 30),
    dryRun: flag.toggle("Show and save the plan, and add nothing"),
    saved: flag.toggle("Use the last plan, without an agent"),
    yes: flag.yes,
  },
  examples: {
    "rauf backlog plan SPEC.md": "Plan from a spec",
    'rauf backlog plan --goal "Export reports as CSV" --dry-run': "See a plan without adding it",
  },
});

export const importFile = declareVerb({
  name: "backlog import",
  describe: "Add the items of a Markdown checklist, a prd.json or a list of GitHub issues",
  target,
  positionals: { file: { describe: "The file, or - for standard input" } },
  flags: { dryRun: flag.toggle("Show the items, and add none") },
  examples: {
    "rauf backlog import TODO.md": "Add every unchecked box",
    "gh issue list --json number,title,body,labels | rauf backlog import -": "Add the open issues",
  },
});

export const answer = declareVerb({
  name: "backlog answer",
  describe: "Answer a blocked item and return it to pending, without starting a loop",
  target,
  positionals: { id, text: { describe: "The answer, for the item's next prompt" } },
  examples: { 'rauf backlog answer . 003 "Use Postgres"': "Answer the question of item 003" },
});

export const unblock = declareVerb({
  name: "backlog unblock",
  describe: "Return blocked items to pending",
  target,
  positionals: { id: { describe: "The item's id (default: every blocked item)", optional: true } },
});

export const validate = declareVerb({
  name: "backlog validate",
  describe: "Check the backlog: exit 0 if it is valid, 1 if not, 2 if it cannot be read",
  target,
  flags: { specsDir: flag.word("DIR", "Also check that each of specReferences exists") },
});

export const restore = declareVerb({
  name: "backlog restore",
  describe: "Swap the backlog with its .bak, which undoes rauf's last write",
  target,
  flags: { yes: flag.yes },
});

export const sweep = declareVerb({
  name: "backlog sweep",
  describe: "Move done items to the archive",
  target,
  flags: {
    minAgeDays: flag.integer("N", "Only items done at least this many days ago", { min: 0 }),
    dryRun: flag.toggle("Count the items, and move none"),
    yes: flag.yes,
  },
});

export const reset = declareVerb({
  name: "backlog reset",
  describe: "Forget the last run and archive the done items",
  target,
  flags: {
    clear: flag.toggle("Also archive the unfinished items, which empties the backlog"),
    yes: flag.yes,
  },
});

export const archiveList = declareVerb({
  name: "backlog archive list",
  describe: "List the archive's months",
  target,
});

export const archiveView = declareVerb({
  name: "backlog archive view",
  describe: "List the items that were archived for one month",
  target,
  positionals: { month: { describe: "The month, as YYYY-MM" } },
});

export const archivePurge = declareVerb({
  name: "backlog archive purge",
  describe: "Delete archived items, all but their ids",
  target,
  flags: { month: flag.word("YYYY-MM", "Only this month"), yes: flag.yes },
});

export const backlogVerbs: Verb[] = [
  handledBy(list, () => import("../commands/backlog/list.ts")),
  handledBy(show, () => import("../commands/backlog/show.ts")),
  handledBy(add, () => import("../commands/backlog/add.ts")),
  handledBy(plan, () => import("../commands/backlog/plan.ts")),
  handledBy(importFile, () => import("../commands/backlog/import.ts")),
  handledBy(edit, () => import("../commands/backlog/edit.ts")),
  handledBy(remove, () => import("../commands/backlog/delete.ts")),
  handledBy(answer, () => import("../commands/backlog/answer.ts")),
  handledBy(unblock, () => import("../commands/backlog/unblock.ts")),
  handledBy(validate, () => import("../commands/backlog/validate.ts")),
  handledBy(restore, () => import("../commands/backlog/restore.ts")),
  handledBy(sweep, () => import("../commands/backlog/sweep.ts")),
  handledBy(reset, () => import("../commands/backlog/reset.ts")),
  handledBy(archiveList, () => import("../commands/backlog/archive-list.ts")),
  handledBy(archiveView, () => import("../commands/backlog/archive-view.ts")),
  handledBy(archivePurge, () => import("../commands/backlog/archive-purge.ts")),
];
