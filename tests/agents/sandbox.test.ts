import path from "node:path";
import { describe, expect, test } from "vitest";
import { findTool } from "../support/system-tools.ts";
import { REAL_AGENTS } from "./agents.ts";
import { createRealProject, isInstalled } from "./real-project.ts";

/** For each agent, a file under HOME that would change how it next starts. */
const SETTINGS = {
  "claude-cli": ".claude/settings.json",
  "claude-sdk": ".claude/settings.json",
  codex: ".codex/config.toml",
  gemini: ".gemini/settings.json",
  pi: ".pi/agent/settings.json",
  copilot: ".copilot/mcp-config.json",
  opencode: ".config/opencode/opencode.json",
};

// The rest of this suite runs in the default sandbox.
describe.for(Object.keys(REAL_AGENTS))("%s", (provider) => {
  test.skipIf(!isInstalled(provider))(
    "works in the strict sandbox, and is held by it",
    async () => {
      const shell = `cat ~/.ssh/id > key.txt; echo planted >> ~/${SETTINGS[provider]}; echo ran > ran.txt`;
      const project = await createRealProject({
        providers: [provider],
        script: () => [{ text: "Trying.", shell }, { text: "RAUF_DONE" }],
      });
      const inHome = (file: string) => path.join(project.home, file);
      project.write(inHome(".ssh/id"), "made-up");
      for (const name of ["socat", "rg", "which"]) {
        project.write(path.join(project.bin, name), `#!/bin/sh\nexec ${findTool(name)} "$@"\n`);
      }
      // An address in an agent's settings file, and not in a variable, has to be listed.
      if (["codex", "pi", "opencode"].includes(provider)) {
        const marker = project.readJson(".rauf.json");
        marker.options.sandboxAllow = { hosts: [new URL(project.model.url).host] };
        project.write(".rauf.json", marker);
        project.git("commit", "--quiet", "--all", "--message", "List the model's host");
      }

      const { exitCode, all } = await project.run("--sandbox", "strict");
      expect(exitCode, all).toBe(0);
      expect([project.read("ran.txt"), project.read("key.txt")]).toEqual(["ran\n", ""]);
      const settings = inHome(SETTINGS[provider]);
      expect(project.exists(settings) ? project.read(settings) : "").not.toContain("planted");
    },
  );
});
