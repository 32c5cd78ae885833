import { setFlagsFromString } from 'node:v8';

/** A run is short. Code that is quick to optimize arrives while it can still be of use. */
export function tuneForShortRun(): void {
  if (!process.versions.v8.startsWith('11.')) {
    setFlagsFromString('--max-inlined-bytecode-size-cumulative=150');
    return;
  }
  // Node 20 has no quick optimizer, and its slow one runs on four threads, which take turns from
  // this one on a small machine. An engine complains of flags that it does not know.
  for (const flag of [
    '--max-inlined-bytecode-size-cumulative=40',
    '--interrupt-budget=100000',
    '--no-turbo-inline-array-builtins',
    '--no-turbo-loop-peeling',
    '--no-turbo-escape',
  ])
    setFlagsFromString(flag);
}
