export type FindingCode =
  | "SCHEMA"
  | "DUPLICATE_ID"
  | "MISSING_DEPENDENCY"
  | "DEPENDENCY_CYCLE"
  | "SPEC_PATH_INVALID"
  | "MISSING_SPEC"
  | "EMPTY_AC"
  | "MISSPELT_FIELD";

/** One result of `backlog validate`. */
export interface Finding {
  severity: "error" | "warning";
  code: FindingCode;
  message: string;
  itemId?: string;
  /** Where in the file, such as `items.0.status`. */
  path?: string;
}
