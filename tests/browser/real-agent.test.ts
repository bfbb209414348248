import { expect, inject, test } from "vitest";
import { formatCost, formatTime } from "../../schemas/format.ts";
import { usageHeaders } from "../agents/mock/anthropic.ts";
import { createRealProject, DOES_ITS_ITEM, isInstalled } from "../agents/real-project.ts";
import { item, until } from "../support/project.ts";
import { useBrowser } from "./browser.ts";

const open = useBrowser();

test.runIf(inject("stage") && isInstalled("claude-cli"))(
  "Claude Code meets its usage limit, and the page has the wake time and the cost",
  async () => {
    const wakeAt = Math.ceil(Date.now() / 60_000 + 90) * 60_000;
    const limit = {
      fault: "limit-5h",
      headers: usageHeaders("limit-5h", 1, wakeAt / 1000),
    } as const;
    const project = await createRealProject({
      providers: ["claude-cli"],
      items: [item("001"), item("002")],
      script: () => (project.events("item_completed").length > 0 ? [limit] : DOES_ITS_ITEM),
    });
    const run = project.run("--inspect");
    let output = "";
    run.all.on("data", (text) => (output += text));
    const url = await until(() => /http:\/\/127\S+token=\w+/.exec(output)?.[0]);
    const page = await open(url);

    await page.texts(".loop-state").toEqual(["Sleeping (Limit)"]);
    const wakes = formatTime(new Date(wakeAt).toISOString());
    await page.texts(".wait b").toEqual([expect.stringMatching(`^Sleeping until ${wakes}, in 1h`)]);
    const paid = project.events("llm_exited").reduce((sum, { costUsd = 0 }) => sum + costUsd, 0);
    expect(paid).toBeGreaterThan(0);
    await page.texts(".run .cost").toEqual([`${formatCost(paid)} at API prices`]);
  },
);
