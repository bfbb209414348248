import path from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { enterSandbox } from "../../tests/support/agent.ts";
import { until } from "../../tests/support/project.ts";
import { processTable } from "./process-table.ts";
import { stayAwake } from "./stay-awake.ts";

/** A `systemd-inhibit` that only runs its command. */
function withInhibitor() {
  const sandbox = enterSandbox();
  const pidFile = path.join(sandbox.scratch, "pid");
  const script = `#!/bin/sh\necho $$ > "${pidFile}.new"; mv "${pidFile}.new" "${pidFile}"\nshift 3; exec "$@"\n`;
  sandbox.write(path.join(sandbox.bin, "systemd-inhibit"), script);
  return () => sandbox.exists(pidFile) && !!processTable.find(Number(sandbox.read(pidFile)));
}

test.runIf(process.platform === "linux")("the machine may sleep again once released", async () => {
  const isHeld = withInhibitor();
  const release = stayAwake();
  await until(isHeld);
  release();
  await until(() => !isHeld());
});

test.runIf(process.platform === "linux")("and once the runner is killed", async () => {
  const isHeld = withInhibitor();
  const source = `import("./services/process/stay-awake.ts").then((module) => module.stayAwake());
    setInterval(() => {}, 1000);`;
  const runner = execa(process.execPath, ["--import", "tsx", "--eval", source], { reject: false });
  onTestFinished(() => void runner.kill("SIGKILL"));
  await until(isHeld);
  runner.kill("SIGKILL");
  await until(() => !isHeld());
});

test("a machine without such a program is no error", () => {
  enterSandbox();
  expect(stayAwake()).not.toThrow();
});
