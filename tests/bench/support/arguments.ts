import { parseArgs } from "node:util";
import { messageOf } from "../../../schemas/error.ts";
import { GROUPS } from "../groups/all.ts";
import { check } from "./check.ts";

const USAGE = "Usage: npm run bench -- [GROUP…] [--runs N] [--no-peers] [--scale FACTOR] [--save]";

export function readArguments() {
  try {
    const { values, positionals: names } = parseArgs({
      allowPositionals: true,
      options: {
        "no-peers": { type: "boolean" },
        runs: { type: "string" },
        scale: { type: "string", default: "1" },
        save: { type: "boolean" },
      },
    });
    const unknown = names.find((name) => !Object.hasOwn(GROUPS, name));
    const [hasPeers, scale] = [!values["no-peers"], Number(values.scale)];
    check(unknown === undefined, `There is no group "${unknown}".`);
    check(/^[1-9]\d*$/.test(values.runs ?? "1"), "--runs takes a number from 1.");
    check(scale >= 0.01 && scale <= 1, "--scale takes a number from 0.01 to 1.");
    check(!values.save || (hasPeers && scale === 1), "--save needs the peers and the full scale.");
    return {
      groups: Object.entries(GROUPS).filter(([name]) => names.length === 0 || names.includes(name)),
      hasPeers,
      runs: values.runs === undefined ? undefined : Number(values.runs),
      scale,
      save: values.save,
    };
  } catch (error) {
    console.error(`${messageOf(error)}\n${USAGE}\nGroups: ${Object.keys(GROUPS).join(", ")}`);
    return process.exit(2);
  }
}
