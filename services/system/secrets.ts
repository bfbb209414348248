const SECRET_NAME = /(?:key|token|secret|passw(?:or)?d|credentials?|authorization|_pat)(?:_\d+)?$/i;
/** Keys that say what they are, and the password in a URL. */
const SECRET_FORM =
  /\b(?:sk-|gh[opsu]_|github_pat_|AIza|xox[abp]-)[\w-]{16,}|(?<=:\/\/[^\s/:@]+:)[^\s/@]+(?=@)/g;
/** A path, a flag or a switch, whatever it is called. */
const NO_SECRET = /^(?:~?\/[\w./-]+|--?[a-z-]+(?:=.*)?|true|false|yes|no|\d{1,7})$/;
/** A shorter value, such as `true`, also stands in text that has nothing to do with it. */
export const SHORTEST_SECRET = 8;
export const REDACTED = "[redacted]";

/** `NAME=value`, `name: value` or `"name": "value"`, as in .env, .npmrc, YAML, TOML and JSON. */
const ASSIGNMENT =
  /(?<![\w.-])([\w.-]+)["']?[ \t]*(?:=>?|:(?!\/\/))[ \t]*(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"'{[](?:(?!,")\S)*))/g;
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----([^]*?)-----END/g;
/** Every key in OpenSSH's format begins with the same line. */
const KEY_LINE = /(?<![\w+/])(?!b3BlbnNzaC1rZXktdjE)[\w+/]{32,}/g;
const PRIVATE_NAME = /secret|passw|(?:^|[_.-])(?:pass|pwd|auth|salt|dsn|webhook)(?:[_.-]|$)/i;
const PUBLIC_NAME = /public|publishable|^vite_|^react_app_/i;
const RANDOM = /^(?=.*\d)(?=.*[a-z])[\w+/=-]{16,}$|\/(?=\w*\d)\w{24,}/i;
/** A plain word, a placeholder, a key's frame, a development value, a variable or a file's name. */
const GUESSABLE = [
  /^[A-Z]?[a-z]{1,11}$/,
  /^(?:your|change|replace|insert|todo)[ _-]|changeme|placeholder|x{6}|^<.*>$|^\$[{(]|^-----/i,
  /^(?:test|dev|development|local|dummy|fake|example|sample)(?:[_-][a-z]+)+$/,
  /^(?:password|secret|12345)\d{1,5}$/i,
  /^\$?[A-Z]+(?:_[A-Z]+)+$|^[A-Z_]+=$/,
  /^\.{1,2}\/|^[\w./-]+\.(?:json|ya?ml|pem|key|p8|p12|txt)$/,
];

export type Redact = (text: string) => string;

/** The secrets in a configuration or an environment, known by their names or their form. */
export function secretsIn(value: unknown, name = ""): string[] {
  if (Array.isArray(value)) {
    return value.flatMap((arg, index) => {
      const [, flag = String(value[index - 1]), given = arg] =
        /^(-[\w-]+)=(.*)$/s.exec(String(arg)) ?? [];
      return secretsIn(given, flag.startsWith("-") ? flag : "");
    });
  }
  if (value instanceof Object) {
    return Object.entries(value).flatMap(([key, each]) => secretsIn(each, key));
  }
  if (typeof value !== "string" || value === "") return [];

  return SECRET_NAME.test(name) && !NO_SECRET.test(value)
    ? [value]
    : (value.match(SECRET_FORM) ?? []);
}

/**
 * The secrets in a file of settings or a key file. Unless the file is known to be private, a value
 * must also look random, since `key` and `token` have many meanings.
 */
export function secretsInText(text: string, isPrivate: boolean): string[] {
  const keys = [...text.matchAll(PRIVATE_KEY)].flatMap(
    ([, body = ""]) => body.replaceAll("\\n", "\n").match(KEY_LINE) ?? [],
  );
  const settings = [...text.matchAll(ASSIGNMENT)].flatMap(([, name = "", ...forms]) => {
    const value = forms.join("");
    if (PUBLIC_NAME.test(name) || NO_SECRET.test(value)) return [];
    if (PRIVATE_NAME.test(name) && RANDOM.test(value)) return [value];
    const isCertain = isPrivate || (/passw|secret/i.test(name) && /^[^\s(]*\d[^\s(]*$/.test(value));
    return secretsIn(value, name).filter((secret) => isCertain || RANDOM.test(secret));
  });
  const alone = isPrivate ? (/^\s*([^\s=]+=*)\s*$/.exec(text)?.[1] ?? []) : [];
  const netrc = isPrivate ? (text.match(/(?<=\bpassword )[^\s=]+$/gm) ?? []) : [];
  return [keys, settings, alone, netrc, text.match(SECRET_FORM) ?? []].flat();
}

/** Such a value, as `postgres`, also stands in work that did not take it from the user. */
export function isGuessable(value: string): boolean {
  return GUESSABLE.some((form) => form.test(value));
}

/** What to search for, longest first. Output comes line by line, so each line counts alone. */
export function secretLines(secrets: string[]): string[] {
  return [...new Set(secrets.flatMap((secret) => secret.split(/\r?\n/)))]
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .toSorted((one, other) => other.length - one.length);
}

/** A function that hides these secrets, and those in this process's environment. */
export function redactor(secrets: string[] = []): Redact {
  const known = secretLines([...secrets, ...secretsIn({ ...process.env })]);
  return (text) => known.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);
}
