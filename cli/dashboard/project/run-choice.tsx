import { formatTime } from "../../../schemas/format.ts";
import { useView } from "../shell/live.ts";
import { go, RUN_START } from "../shell/route.ts";
import type { ProjectProps } from "./project.tsx";

export function RunChoice({ place, route, status }: ProjectProps) {
  // A run's start retires the log of the one before, and so changes the list.
  const runs = useView("runs", { ...place, since: status.startedAt ?? undefined }).data ?? [];
  if (runs.length === 0) return null;
  return (
    <select
      aria-label="Run"
      value={route.run ?? ""}
      onChange={({ currentTarget }) => go({ ...RUN_START, run: currentTarget.value })}
    >
      <option value="">Latest run</option>
      {runs.map(({ name, startedAt }) => (
        <option value={name}>Run of {formatTime(startedAt)}</option>
      ))}
    </select>
  );
}
