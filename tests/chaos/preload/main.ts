// Loaded into the runner with `node --require`. The product has no hook for any of this.
import type { Blow } from "../blow.ts";
import { runFromCodeCache } from "./code-cache.ts";
import { type Sabotage, SABOTAGES } from "./sabotage.ts";
import { strike } from "./strike.ts";
import { collectGarbageInVerify } from "./users-gc.ts";

export interface Orders {
  blow?: Blow;
  sabotage?: Sabotage;
  collectsGarbage: boolean;
}

const { blow, sabotage, collectsGarbage }: Orders = JSON.parse(process.env.CHAOS_ORDERS ?? "{}");
delete process.env.CHAOS_ORDERS;
if (sabotage) SABOTAGES[sabotage].apply();
if (collectsGarbage) collectGarbageInVerify();
strike(blow);
runFromCodeCache();
