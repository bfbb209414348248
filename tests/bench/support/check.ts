/** A figure counts only if the work behind it was done. */
export function check(isTrue: boolean, problem: string): asserts isTrue {
  if (!isTrue) throw new Error(problem);
}
