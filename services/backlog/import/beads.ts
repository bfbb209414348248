import * as z from "zod";
import { groupBy } from "../../system/group-by.ts";
import { type EntryList, type LeftOut, leftOutFor, priorityAmong, typeAmong } from "./entry.ts";
import { paragraphs, subsection } from "./wording.ts";

const text = z.string().nullish();

/** A line of `.beads/issues.jsonl` or of `bd export`. */
export const beadSchema = z.looseObject({
  id: z.string().min(1),
  title: z.string(),
  description: text,
  design: text,
  acceptance_criteria: text,
  notes: text,
  status: text,
  priority: z.number().nullish(),
  issue_type: text,
  ephemeral: z.boolean().nullish(),
  is_template: z.boolean().nullish(),
  comments: z.array(z.looseObject({ text })).nullish(),
  dependencies: z.array(z.looseObject({ depends_on_id: z.string(), type: text })).nullish(),
});

type Bead = z.infer<typeof beadSchema>;

const NOT_WORK = /^(gate|message|event|agent|role|rig|convoy|molecule|merge-request)$/;

export function readBeads(beads: Bead[]): EntryList {
  const byId = new Map(beads.map((bead) => [bead.id, bead]));
  // The child `bd-a3.1` need not have a link to `bd-a3`.
  const parentOf = (id: string) =>
    linked(byId.get(id), "parent-child")[0] ?? /^(.+)\.\d+$/.exec(id)?.[1];
  const children = groupBy(beads, ({ id }) => parentOf(id));
  const childrenOf = (id: string) => children.get(id)?.map((child) => child.id) ?? [];
  const isEpic = ({ id, issue_type }: Bead) => issue_type === "epic" && children.has(id);
  const ancestorsOf = (id: string) => {
    const line = new Set([id]);
    for (const member of line) line.add(parentOf(member) ?? id);
    return [...line].slice(1).flatMap((ancestor) => byId.get(ancestor) ?? []);
  };
  const blockersOf = (bead: Bead) => [
    ...linked(bead, "blocks"),
    ...linked(bead, "waits-for").flatMap(childrenOf),
  ];

  const entries = beads.map((bead) => {
    const ancestors = ancestorsOf(bead.id);
    // What blocks a parent blocks its children, unless it is one of them.
    const inherited = ancestors.flatMap((parent) =>
      blockersOf(parent).filter((id) => !ancestorsOf(id).includes(parent)),
    );
    const needs = [...blockersOf(bead), ...inherited, ...(isEpic(bead) ? childrenOf(bead.id) : [])]
      .filter((id) => id !== bead.id)
      .filter((id) => !ancestors.some((parent) => parent.id === id && isEpic(parent)));
    const comments = bead.comments?.map((comment) => comment.text) ?? [];
    return {
      label: labelOf(bead.id),
      place: bead.id,
      title: bead.title,
      type: typeAmong([bead.issue_type ?? ""]),
      priority: priorityAmong([String(bead.priority)]),
      description: paragraphs(
        bead.description,
        subsection("Design", bead.design),
        subsection("Comments", paragraphs(...comments)),
      ),
      acceptanceCriteria: (bead.acceptance_criteria ?? "")
        .split("\n")
        .flatMap((line) => line.replace(/^\s*(?:[-*]|\d+\.) +(?:\[.\] +)?/, "").trim() || []),
      notes: paragraphs(bead.notes, ...ancestors.map(describeParent)),
      dependsOn: needs.map(labelOf),
      leftOut:
        leftOutFor(bead.status ?? "", needs) ??
        (isEpic(bead) ? { reason: "an epic, whose children are the work" } : notWork(bead)) ??
        (ancestors.some(({ status }) => status === "deferred")
          ? leftOutFor("deferred")
          : undefined),
    };
  });
  return { entries, isTracker: true };
}

function notWork(bead: Bead): LeftOut | undefined {
  const [condition] = linked(bead, "conditional-blocks");
  if (condition) return { reason: `to be done only if ${condition} fails`, work: "put off" };
  if (bead.is_template || bead.ephemeral) return { reason: "a template or a temporary entry" };
  const type = bead.issue_type ?? "";
  return NOT_WORK.test(type) ? { reason: `of the type ${type}`, work: "put off" } : undefined;
}

function describeParent({ title, description, design, acceptance_criteria }: Bead): string {
  return paragraphs(`It is part of: ${title}`, description, design, acceptance_criteria);
}

function linked(bead: Bead | undefined, type: string): string[] {
  const links = bead?.dependencies?.filter((link) => (link.type ?? "blocks") === type);
  return links?.map((link) => link.depends_on_id) ?? [];
}

function labelOf(id: string): string {
  return `beads:${id}`;
}
