export function words(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

/** A table whose keys are several names each, by single name. */
export function byName<Value>(...tables: Record<string, Value>[]): ReadonlyMap<string, Value> {
  const rows = tables.flatMap((table) => Object.entries(table));
  return new Map(rows.flatMap(([names, value]) => names.split(" ").map((name) => [name, value] as const)));
}
