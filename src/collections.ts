export function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** `start` and everything that `next` leads to from there, nearest first. */
export function closure<T>(start: Iterable<T>, next: (item: T) => Iterable<T>): Set<T> {
  const found = new Set(start);
  for (const item of found) for (const other of next(item)) found.add(other);
  return found;
}

/** What `flat` gives, in a fraction of its time on a list of thousands. */
export function concatenate<T>(lists: readonly (readonly T[])[]): T[] {
  const all: T[] = [];
  for (const list of lists) for (const item of list) all.push(item);
  return all;
}

export function isFilled<T>(list: readonly T[]): list is readonly [T, ...T[]] {
  return list.length > 0;
}

/** The first of the items that measure least. */
export function least<T>(items: readonly T[], measure: (item: T) => number): T | undefined {
  const sizes = items.map(measure);
  return items[sizes.indexOf(sizes.reduce((a, b) => Math.min(a, b), Infinity))];
}
