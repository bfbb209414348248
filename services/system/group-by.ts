/** As `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Key, Value>(values: Value[], keyOf: (value: Value) => Key) {
  const groups = new Map<Key, Value[]>();
  for (const value of values) {
    const key = keyOf(value);
    if (!groups.get(key)?.push(value)) groups.set(key, [value]);
  }
  return groups;
}
