import { spawn } from "node:child_process";

/**
 * Keeps the machine from going to sleep, where it has a program for that, until the returned
 * function is called or this process ends, even by SIGKILL.
 */
export function stayAwake(): () => void {
  // `cat` ends when its stdin closes, which the system does for a process that dies.
  const [binary, args] =
    process.platform === "darwin"
      ? ["caffeinate", ["-i", "-w", String(process.pid)]]
      : ["systemd-inhibit", ["--what=idle:sleep", "--who=rauf", "--why=A run is live", "cat"]];
  // In a session of its own it outlasts a first Ctrl-C, as the run does, and can ask for no password.
  const child = spawn(binary, args, {
    cwd: "/",
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  child.on("error", () => {}).unref();
  return () => {
    child.stdin.destroy();
    // Node sends the signal of a child that could not be started to some other process.
    if (child.pid !== undefined) child.kill();
  };
}
