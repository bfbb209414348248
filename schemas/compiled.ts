import * as z from "zod";

/** For less, compiling takes longer than it saves. */
const LEAST_BYTES = 100_000;

/**
 * Gives a function that returns the schema, and is told the size of each text that it is wanted for.
 * Once those add up to much, zod compiles it, and it checks the same several times as fast.
 */
export function compiledWhenBusy<Schema extends z.ZodType>(schema: Schema) {
  let total = 0;
  let compiled: Schema | undefined;
  return (bytes: number): Schema => {
    total += bytes;
    return total < LEAST_BYTES ? schema : (compiled ??= z.compile(schema));
  };
}
