interface Store<K, V> {
  has(key: K): boolean;
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

export function memoize<K, V>(
  compute: (key: K) => V,
  results: Store<K, V> = new Map(),
): (key: K) => V {
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as V;
  };
}

/** For a cache that outlives a run, and must not keep its trees and schemas alive. */
export function memoizeWeakly<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  return memoize(compute, new WeakMap());
}
