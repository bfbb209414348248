// Installs the agents that `npm run test:agents` drives. They take 2 GB, so they are no dependency.
import path from "node:path";
import { installPinned } from "./install-pinned.ts";
import "./install-sandbox.ts";

const dependencies = {
  "@anthropic-ai/claude-agent-sdk": "0.3.358",
  "@anthropic-ai/claude-code": "2.1.358",
  "@earendil-works/pi-coding-agent": "1.11.0",
  "@github/copilot": "1.0.102",
  "@google/gemini-cli": "0.72.0",
  "@openai/codex": "0.177.4",
  "opencode-ai": "1.19.5",
  // pi needs Node 22.
  node: "22.24.0",
};

const scripted = ["@anthropic-ai/claude-code", "opencode-ai", "node"];

await installPinned(path.resolve(import.meta.dirname, "../.cache/agents"), dependencies, scripted);
