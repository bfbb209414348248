const LONGEST = 120;

/**
 * Any text as one part of a file or ref name. Different texts give different names, also on a file
 * system that ignores case.
 */
export function safeName(text: string): string {
  const name = text.replace(
    /[^a-z0-9-]/gu,
    (character) => `_${character.codePointAt(0)?.toString(16)}_`,
  );
  return name.length > LONGEST ? `${name.slice(0, LONGEST)}${checksum(name)}` : name;
}

/** FNV-1a. Names on disk and in refs hold its values, so they must never change. */
export function checksum(text: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  }
  return (hash >>> 0).toString(16).padStart(8, "0");
}
