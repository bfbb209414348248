import type { Backlog } from "../../schemas/backlog.ts";
import { formatJson } from "../system/json-file.ts";

export function formatBacklog(backlog: Backlog): string {
  return formatJson(backlog);
}
