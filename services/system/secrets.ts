const SECRET_NAME = /(?:key|token|secret|passw(?:or)?d|credentials?|authorization|_pat)(?:_\d+)?$/i;
/** Keys that say what they are, and the password in a URL. */
const SECRET_FORM =
  /\b(?:sk-|gh[opsu]_|github_pat_|AIza|xox[abp]-)[\w-]{16,}|(?<=:\/\/[^\s/:@]+:)[^\s/@]+(?=@)/g;
/** A path, a flag or a switch, whatever it is called. */
const NO_SECRET = /^(?:~?\/[\w./-]+|--?[a-z-]+(?:=.*)?|true|false|yes|no|\d{1,7})$/;
/** A shorter value, such as `true`, also stands in text that has nothing to do with it. */
const SHORTEST = 8;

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

/** A function that hides these secrets, and those in this process's environment. */
export function redactor(secrets: string[] = []): Redact {
  // Output is redacted line by line, so a secret of several lines counts as several.
  const known = [...secrets, ...secretsIn({ ...process.env })]
    .flatMap((secret) => secret.split(/\r?\n/))
    .filter((secret) => secret.length >= SHORTEST)
    .toSorted((one, other) => other.length - one.length);
  return (text) => known.reduce((rest, secret) => rest.replaceAll(secret, "[redacted]"), text);
}
