import { oneLine } from "../../../schemas/text.ts";
import { effectiveConfig, withoutSecrets } from "../../../services/store/edit-config.ts";
import type { Output } from "../../frame/output.ts";
import { table } from "../../frame/table.ts";
import { settingText } from "./setting-text.ts";

export default function list(_args: unknown, out: Output): number {
  const config = withoutSecrets(effectiveConfig());
  out.show(config, () => table(rows(config, "")));
  return 0;
}

function rows(settings: object, prefix: string): string[][] {
  return Object.entries(settings).flatMap(([name, value]: [string, unknown]) =>
    typeof value === "object" && value !== null && !Array.isArray(value)
      ? rows(value, `${prefix}${name}.`)
      : [[oneLine(prefix + name), oneLine(settingText(value))]],
  );
}
