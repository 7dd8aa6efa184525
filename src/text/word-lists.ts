// A hook builds hundreds of these at each call, so they use no regex and no list in between.
export function words(list: string): ReadonlySet<string> {
  const set = new Set(list.replaceAll("\n", " ").split(" "));
  set.delete("");
  return set;
}

/** A table whose keys are several names each, by single name. */
export function byName<Value>(...tables: Record<string, Value>[]): ReadonlyMap<string, Value> {
  const map = new Map<string, Value>();
  for (const table of tables)
    for (const names in table) for (const name of names.split(" ")) map.set(name, table[names] as Value);
  return map;
}
