import { plain } from "../../schemas/text.ts";
import type { Dashboard } from "../../services/server/dashboard-record.ts";
import * as flag from "../parser/flag.ts";
import type { Output } from "../terminal/output.ts";

export function portFlag(describe: string) {
  return flag.integer("N", describe, { min: 0, max: 65_535 });
}

/** The JSON is one line, so that a program can read it while the server goes on. */
export function announce(out: Output, value: object, text: string): void {
  out.print(out.json ? JSON.stringify(value) : text);
}

export function describeDashboard({ url, root, pid }: Dashboard): string {
  return `Dashboard: ${url}\nIt shows the projects in ${plain(root)} and every live loop (pid ${pid}).`;
}

export function interruption(): Promise<unknown> {
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, resolve);
  });
}
