/** Built by `scripts/page/plugin.ts` into a file of its own, which no other command reads. */
declare module "rauf:page" {
  export const page: import("./app.ts").Page;
}
