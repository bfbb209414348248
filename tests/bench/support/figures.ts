export async function repeat<T>(runs: number, measure: (run: number) => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  for (let run = 0; run < runs; run++) results.push(await measure(run));
  return results;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function time(ms: number): string {
  return ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(2)} s`;
}

export function size(bytes: number): string {
  if (bytes < 1e6) return `${(bytes / 1e3).toFixed(1)} KB`;
  return `${(bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0)} MB`;
}

export function times(ratio: number): string {
  return `${ratio.toFixed(2)}×`;
}

export function over(ms: number, limit: number): string {
  return `${ms < limit ? "" : "+"}${(100 * (ms / limit - 1)).toFixed(1)}%`;
}

export function count(value: number): string {
  return value.toLocaleString("en");
}

/** The median, and in brackets the number of runs. */
export function figure(values: number[], unit = time): string {
  return `${unit(median(values))} (${values.length})`;
}
