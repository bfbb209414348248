import { describeEager, describeTimes, type RunPlan } from "../../schemas/plan.ts";
import { oneLine, plural, dotted } from "../../schemas/text.ts";
import type { Colors } from "../terminal/output.ts";
import { table } from "../terminal/table.ts";

export function planText(plan: RunPlan, colors: Colors): string {
  const { order, workers, criticalPath, speedUps, times, stuck } = plan;
  const critical = new Set(criticalPath);
  const several = workers > 1;
  const heading = ["Step", ...(several ? ["Slot"] : []), "Item", "Title"].map((cell) =>
    colors.dim(cell),
  );
  const rows = order.map(({ itemId, title, slot, start, end }) => [
    end - start > 1 ? `${start + 1}-${end}` : String(start + 1),
    ...(several ? [String(slot)] : []),
    critical.has(itemId) ? colors.cyan(oneLine(itemId)) : oneLine(itemId),
    oneLine(title),
  ]);
  const gains = speedUps
    .filter((size) => size.workers > 1)
    .map((size) => `${size.speedUp.toFixed(1)}× with ${size.workers}`);
  const facts = [
    ["Critical path", colors.cyan(oneLine(criticalPath.join(" → ")))],
    ...(gains.length > 0 ? [["Speed-up", `${gains.join(", ")} (--parallel N)`]] : []),
    [
      "Time",
      times ? describeTimes(times) : "Unknown until a first run. The speed-ups leave verify out.",
    ],
    ...(times && times.verifyMs > 0 ? [["", describeEager(times)]] : []),
    ["Verify", oneLine(plan.verifyCommand) || "nothing will be checked"],
  ];
  const waiting = stuck.map(
    ({ itemId, waitsFor }) => `  ${oneLine(`${itemId} waits for ${waitsFor.join(", ")}`)}`,
  );
  return [
    colors.bold(
      dotted(
        plural(order.length, "item"),
        `${plural(workers, "agent")} at once`,
        oneLine(plan.provider),
        `at most ${plural(plan.maxIterations, "iteration")}`,
      ),
    ),
    order.length > 0 && table([heading, ...rows]),
    order.length > 0 && table(facts),
    stuck.length > 0 && [colors.yellow(`Cannot run (${stuck.length})`), ...waiting].join("\n"),
    colors.dim("This was a dry run: nothing was changed."),
  ]
    .filter(Boolean)
    .join("\n\n");
}
