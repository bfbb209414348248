import { existsSync } from "node:fs";
import path from "node:path";
import { type Backlog, backlogSchema, type Item, itemSchema } from "../../schemas/backlog.ts";
import type { Finding } from "../../schemas/finding.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { isInside } from "../system/files.ts";
import { InvalidContentError, readJsonFile } from "../system/json-file.ts";
import { sameWord } from "../system/near-miss.ts";
import { dependencyProblems, findingsError } from "./dependencies.ts";
import { sizeProblems } from "./item-size.ts";
import { BacklogStore } from "./store.ts";

const FIELDS = new Set(Object.keys(itemSchema.shape));

interface Checks {
  /** Whether each of `specReferences` must exist. */
  checkSpecs?: boolean;
}

/** Checks the file as it is on disk. One that cannot be read as JSON is thrown, not found. */
export function validateBacklogFile(paths: BacklogPaths, checks: Checks = {}) {
  let findings: Finding[];
  try {
    const backlog = readJsonFile(paths.backlog, backlogSchema) ?? new BacklogStore(paths).read();
    findings = findProblems(backlog, paths, checks);
  } catch (error) {
    if (!(error instanceof InvalidContentError && error.file === paths.backlog)) throw error;
    findings = error.problems.map((problem) => ({ severity: "error", code: "SCHEMA", ...problem }));
  }
  return { valid: findings.every(({ severity }) => severity !== "error"), findings };
}

export function findProblems(
  { items }: Backlog,
  paths: BacklogPaths,
  { checkSpecs = false }: Checks = {},
): Finding[] {
  return [
    ...duplicateIds(items),
    ...sizeProblems(items),
    ...dependencyProblems(items, paths),
    ...items.flatMap((item) => specProblems(item, paths.projectPath, checkSpecs)),
    ...items.flatMap(warnings),
  ];
}

export function assertRunnable(backlog: Backlog, paths: BacklogPaths): void {
  const errors = findProblems(backlog, paths).filter(({ severity }) => severity === "error");
  if (errors.length > 0) throw findingsError(`${paths.backlog} cannot be run as it is:`, errors);
}

function duplicateIds(items: Item[]): Finding[] {
  const counts = new Map<string, number>();
  for (const { id } of items) counts.set(id, (counts.get(id) ?? 0) + 1);
  return [...counts]
    .filter(([, count]) => count > 1)
    .map(([id, count]) => ({
      severity: "error",
      code: "DUPLICATE_ID",
      message: `${count} items have the id ${id}. Give each its own.`,
      itemId: id,
    }));
}

function specProblems(item: Item, projectPath: string, mustExist: boolean): Finding[] {
  return (item.specReferences ?? []).flatMap((reference): Finding[] => {
    const file = path.resolve(projectPath, reference);
    const subject = `Item ${item.id} refers to ${reference}`;
    if (path.isAbsolute(reference) || !isInside(projectPath, file)) {
      const message = `${subject}. Use a relative path that stays inside the project.`;
      return [{ severity: "error", code: "SPEC_PATH_INVALID", message, itemId: item.id }];
    }
    if (!mustExist || existsSync(file) || existsSync(file.replace(/#[^/]*$/, ""))) return [];
    const message = `${subject}, which does not exist. Give its path from the project's root.`;
    return [{ severity: "error", code: "MISSING_SPEC", message, itemId: item.id }];
  });
}

function warnings(item: Item): Finding[] {
  const warning = { severity: "warning", itemId: item.id } as const;
  const found: Finding[] = [];
  if (item.acceptanceCriteria.length === 0) {
    const message = `Item ${item.id} has no acceptance criteria. Say how to tell that it is done.`;
    found.push({ ...warning, code: "EMPTY_AC", message });
  }
  for (const key of Object.keys(item).filter((name) => !FIELDS.has(name))) {
    const meant = [...FIELDS].find((field) => sameWord(field, key));
    const message = `Item ${item.id} has "${key}", which rauf ignores. Rename it to "${meant}".`;
    if (meant) found.push({ ...warning, code: "MISSPELT_FIELD", message });
  }
  return found;
}
