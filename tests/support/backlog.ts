import * as fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";
import { BacklogStore } from "../../services/backlog/store.ts";
import { resolvePaths } from "../../services/store/paths.ts";

/** A backlog in a scratch folder, for tests that call the services and need no git or agent. */
export function createBacklog(items: object[] = [], verify = "npm test") {
  const dir = fs.mkdtempSync(path.join(tmpdir(), "rauf-test-"));
  onTestFinished(() => fs.rmSync(dir, { recursive: true }));
  function write(file: string, content: unknown) {
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    const target = path.resolve(dir, file);
    fs.mkdirSync(path.dirname(target), { recursive: true });
    fs.writeFileSync(target, isRaw ? content : JSON.stringify(content, null, 2));
    return target;
  }
  write(".rauf.json", { rauf: true, profile: { verify } });
  write(".rauf/backlog.json", { project: "test", description: "", items });
  const paths = resolvePaths(dir);
  const store = new BacklogStore(paths);
  const onDisk = () => JSON.parse(fs.readFileSync(paths.backlog, "utf8"));
  return { paths, store, write, onDisk, ids: () => onDisk().items.map(({ id }) => id) };
}
