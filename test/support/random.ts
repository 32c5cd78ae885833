import fc from 'fast-check';

/** Seeds for a property test. `SEED` and `RUNS` explore further than the suite does. */
export function seeds(runs: number): number[] {
  const seed = Number(process.env.SEED ?? 1);
  const numRuns = Number(process.env.RUNS ?? runs);
  return fc.sample(fc.noBias(fc.integer()), { seed, numRuns });
}

export type Random = ReturnType<typeof random>;

/** A small generator, for structures whose parts refer to each other. */
export function random(seed: number) {
  let state = seed || 1;
  const below = (limit: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return Math.floor(((state >>> 0) / 2 ** 32) * limit);
  };
  return {
    below,
    chance: (percent: number) => below(100) < percent,
    pick: <T>(items: readonly T[]) => items[below(items.length)] as T,
  };
}
