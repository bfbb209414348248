// oxlint-disable no-control-regex -- control characters are this file's subject

const ESCAPE_SEQUENCE = /\u001b(?:\[[0-?]*[ -/]*[@-~]|\][^\u0007\u001b\n]*(?:\u0007|\u001b\\))/g;
const CONTROL = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

/** Text from a user or an agent, without anything that a terminal would act on. */
export function plain(text: string): string {
  return text.replace(ESCAPE_SEQUENCE, "").replace(CONTROL, "");
}

/** The same on one line, cut to `limit` characters. */
export function oneLine(text: string, limit = Infinity): string {
  const line = plain(text.replace(/\s+/g, " ")).trim();
  return line.length > limit ? `${line.slice(0, limit - 1)}…` : line;
}

export function tailOf(text: string, limit: number): string {
  return text.length > limit ? `…${text.slice(1 - limit)}` : text;
}

/** A word as it must be typed into a POSIX shell, for commands that users are told to paste. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** A few names for a message. */
export function someOf(names: string[], limit = 8): string {
  const more = names.length > limit ? ` and ${names.length - limit} more` : "";
  return names.slice(0, limit).join(", ") + more;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** A Markdown code block that nothing in the text can close. */
export function fenced(text: string, language = ""): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

/** The parts that are there, between dots. */
export function dotted(...parts: (string | false | 0 | null | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}
