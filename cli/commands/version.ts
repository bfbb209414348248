import { VERSION } from "../../services/system/version.ts";
import type { Output } from "../frame/output.ts";

export default function version(_args: unknown, out: Output): number {
  out.show({ version: VERSION }, () => VERSION);
  return 0;
}
