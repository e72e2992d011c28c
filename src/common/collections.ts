export function pushTo<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const list = map.get(key);
  if (list) list.push(value);
  else map.set(key, [value]);
}

/** Removes one value from a key's list, and the key with its last value. */
export function pullFrom<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const list = map.get(key);
  const position = list?.indexOf(value) ?? -1;
  if (!list || position < 0) return;
  if (list.length === 1) map.delete(key);
  else list.splice(position, 1);
}

export function* batches<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** Orders by code unit, so that replies do not depend on the locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Keeps the values that were made last. */
export class Recent<K, V> {
  private readonly values = new Map<K, V>();

  constructor(private readonly limit: number) {}

  has(key: K): boolean {
    return this.values.has(key);
  }

  delete(key: K): void {
    this.values.delete(key);
  }

  getOrMake(key: K, make: () => V): V {
    if (this.values.has(key)) return this.values.get(key) as V;
    const value = make();
    if (this.values.size >= this.limit) this.values.delete(this.values.keys().next().value as K);
    this.values.set(key, value);
    return value;
  }
}
