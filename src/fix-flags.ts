import { UsageError } from './errors.js';
import type { FixOptions } from './rewrite/types.js';

/** The flags that steer a fix, on our command line and on jscodeshift's. */
export interface FixFlags {
  readonly exact?: boolean | undefined;
  readonly unsafe?: boolean | undefined;
  readonly keep?: readonly string[] | undefined;
  readonly 'strip-unfixable'?: boolean | undefined;
}

export function fixOptionsOf(args: FixFlags): FixOptions {
  const { exact, unsafe, keep = [] } = args;
  if (exact && unsafe) throw new UsageError('Give --exact or --unsafe, not both.');
  const choices = keep.map((choice) => {
    const [, header, path] = /^([^=]+)=(.+)$/s.exec(choice) ?? [];
    if (!header || !path)
      throw new UsageError(`--keep takes HEADER=PATH, as in Zone=to.zone, not "${choice}".`);
    return [header.toLowerCase(), path] as const;
  });
  if (new Map(choices).size < new Set(choices.map(String)).size) {
    throw new UsageError('--keep names two arguments for one header.');
  }
  return {
    exact,
    unsafe,
    keep: Object.fromEntries(choices),
    stripUnfixable: args['strip-unfixable'],
  };
}
