/** The machines, as `scripts/page/plugin.ts` has laid them out. */
declare const CHARTS: Record<"loop" | "item", import("../../schemas/chart.ts").Chart>;

declare module "*.css";
