// Loaded into the runner with `node --require`. The product has no hook for any of this.
import type { Blow } from "../blow.ts";
import { type Sabotage, SABOTAGES } from "./sabotage.ts";
import { strike } from "./strike.ts";

export interface Orders {
  blow?: Blow;
  sabotage?: Sabotage;
}

const { blow, sabotage }: Orders = JSON.parse(process.env.CHAOS_ORDERS ?? "{}");
if (sabotage) SABOTAGES[sabotage].apply();
strike(blow);
