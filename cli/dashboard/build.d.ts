/** The machines, as `scripts/page/plugin.ts` has laid them out. */
declare const CHARTS: Record<
  import("../../schemas/dashboard.ts").Transition["machine"],
  import("../../schemas/chart.ts").Chart
>;

/** What the page uses of Trusted Types, which not every browser has. */
interface Window {
  trustedTypes?: {
    createPolicy<Rules>(name: string, rules: Rules): { createScriptURL(url: string): string };
  };
}

declare module "*.css";
