/** As `Promise.all`, but a failure is thrown only once the others have ended, so that none runs on. */
export async function together<Tasks extends readonly unknown[] | []>(tasks: Tasks) {
  await Promise.allSettled(tasks);
  return Promise.all(tasks);
}
