import path from "node:path";
import * as z from "zod";
import type { AttemptRecord } from "../store/attempt-record.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { jobRecordsFolder } from "../store/remote-files.ts";
import { listDirectory, remove, writeAtomic } from "../system/files.ts";
import { readOwnJson } from "../system/json-file.ts";
import { ticketSchema } from "./parcel.ts";

/** A job that may still run or have refs on the remote. The next run needs it after a crash. */
const jobRecordSchema = z.object({
  ticket: ticketSchema,
  address: z.string(),
  /** Only until the agent's work has become the item's. */
  attempt: z.custom<AttemptRecord>().optional(),
});

export type JobRecord = z.infer<typeof jobRecordSchema>;

export function writeJobRecord(paths: BacklogPaths, record: JobRecord): void {
  writeAtomic(fileOf(paths, record), JSON.stringify(record), { mode: 0o600 });
}

export function removeJobRecord(paths: BacklogPaths, record: JobRecord): void {
  remove(fileOf(paths, record));
}

export function jobRecords(paths: BacklogPaths): JobRecord[] {
  return listDirectory(jobRecordsFolder(paths))
    .filter((name) => name.endsWith(".json"))
    .flatMap(
      (name) => readOwnJson(path.join(jobRecordsFolder(paths), name), jobRecordSchema) ?? [],
    );
}

const fileOf = (paths: BacklogPaths, { ticket }: JobRecord) =>
  path.join(jobRecordsFolder(paths), `${ticket.id}.json`);
