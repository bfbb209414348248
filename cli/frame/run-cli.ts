import { RaufError } from "../../schemas/error.ts";
import { reportFailure } from "./failure.ts";
import { createOutput, type Output } from "./output.ts";
import { readArgs } from "./read-args.ts";
import { onlySwitches, shield } from "./shield.ts";
import { nextWords, type Verb } from "./verb.ts";

/** Runs one command line to the end of its output, and gives the exit code. */
export async function runCli(argv: string[], verbs: Verb[]): Promise<number> {
  // Read ahead of the parser, because they also shape the parser's own errors.
  const flags = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
  const out = createOutput({
    json: flags.includes("--json"),
    quiet: flags.some((flag) => /^(--quiet|-[dfhy]*q[dfhy]*)$/.test(flag)),
    noColor: flags.includes("--no-color"),
  });
  const code = await dispatch(argv, verbs, out).catch((error) => reportFailure(error, out));
  await out.flush();
  return code;
}

async function dispatch(argv: string[], verbs: Verb[], out: Output): Promise<number> {
  const { tokens, verb, words } = shield(argv, verbs);
  if (tokens.includes("--version")) return dispatch(["version"], verbs, out);
  if (!verb) assertGroup(words, verbs);
  const wantsHelp = tokens.includes("--help") || tokens.includes("-h");
  if (wantsHelp || (!verb && tokens.length === words.length)) {
    const { helpText } = await import("./help.ts");
    out.print(helpText(verbs, words.join(" "), out.colors));
    return wantsHelp || words.length === 0 ? 0 : 2;
  }
  if (!verb) throw withHint(new RaufError("USAGE_ERROR", "A command is missing."), words);
  const args = await parse(verb, tokens, words);
  return (await verb.load()).default(args, out);
}

async function parse(verb: Verb, tokens: string[], words: string[]) {
  try {
    const parsed =
      onlySwitches(verb, tokens) ?? (await import("./parser.ts")).parseTokens(verb, tokens);
    return readArgs(verb, parsed);
  } catch (error) {
    throw error instanceof RaufError && error.code === "USAGE_ERROR"
      ? withHint(error, words)
      : error;
  }
}

function assertGroup(words: string[], verbs: Verb[]): void {
  for (const [index, word] of words.entries()) {
    const group = words.slice(0, index);
    const known = nextWords(verbs, group.join(" "));
    if (known.includes(word)) continue;
    throw new RaufError(
      "USAGE_ERROR",
      `${["rauf", ...group].join(" ")} has no command ${JSON.stringify(word)}. It has: ${known.join(", ")}.`,
    );
  }
}

function withHint({ code, message }: RaufError, words: string[]): RaufError {
  return new RaufError(code, `${message}\nSee: ${["rauf", ...words].join(" ")} --help`);
}
