import { build } from "tsup";

/** End-to-end tests run the bundle that users get. */
export async function setup() {
  await build({ silent: true });
}
