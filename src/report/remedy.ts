import { wordRemedy, type Controls } from '../rewrite/remedy.js';
import type { Refusal } from '../rewrite/types.js';

const FLAGS: Controls = {
  allow: ({ unsafe, inexact }) =>
    `Run ${[unsafe && 'with --unsafe', inexact && 'without --exact'].filter(Boolean).join(' and ')}`,
  keep: (header, path) => `--keep ${header}=${path}`,
  strip: '--strip-unfixable',
};

/** A refusal's remedy as the command line says it, with the flag that would lift it. */
export function formatRemedy(refusal: Pick<Refusal, 'remedy' | 'liftedBy'>): string {
  return wordRemedy(refusal, FLAGS);
}
