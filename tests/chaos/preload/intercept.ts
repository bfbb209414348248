/** Puts a function between a module's export and its callers. `proceed` calls the original. */
export function intercept(
  module: object,
  name: string,
  instead: (args: unknown[], proceed: (args: unknown[]) => unknown) => unknown,
): void {
  const original: unknown = Reflect.get(module, name);
  if (typeof original !== "function") throw new Error(`There is no function ${name}.`);
  const apply: ProxyHandler<typeof original>["apply"] = (target, self, args) =>
    instead(args, (given) => Reflect.apply(target, self, given));
  Reflect.set(module, name, new Proxy(original, { apply }));
}
