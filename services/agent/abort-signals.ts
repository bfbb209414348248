/** Aborts as soon as one of those that are there does. */
export function firstOf(...signals: (AbortSignal | undefined)[]): AbortSignal {
  return AbortSignal.any(signals.filter((signal) => signal !== undefined));
}

/** Node 20 loses an `AbortSignal.timeout` to garbage collection while only `any` refers to it. */
export function timeLimit(ms: number): AbortSignal {
  const limit = new AbortController();
  setTimeout(() => limit.abort(), ms).unref();
  return limit.signal;
}
