export type Mutex = <T>(task: () => T | Promise<T>) => Promise<T>;

/** Runs the tasks given to it one after another, within this process. */
export function createMutex(): Mutex {
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = last.then(task);
    last = result.catch(() => {});
    return result;
  };
}
