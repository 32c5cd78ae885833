import type { Refusal } from './types.js';

/** How a front end names its controls for the options of a fix. */
export interface Controls {
  /** Begins a sentence that goes on with "to …": "Run with --unsafe". */
  readonly allow: (change: { readonly unsafe: boolean; readonly inexact: boolean }) => string;
  /** Follows "as in": "--keep Zone=to.zone". */
  readonly keep: (header: string, path: string) => string;
  /** Follows "with": "--strip-unfixable". */
  readonly strip: string;
}

/** What the user can do about a refusal, in whole sentences that name these controls. */
export function wordRemedy(
  { remedy, liftedBy }: Pick<Refusal, 'remedy' | 'liftedBy'>,
  controls: Controls,
): string {
  switch (liftedBy?.option) {
    case undefined:
      return remedy;
    case 'stripUnfixable':
      return `${remedy.replace(/\.$/, '')}, or give the header up with ${controls.strip}.`;
    case 'keep': {
      const example = controls.keep(liftedBy.header, liftedBy.choices[0] ?? '');
      return `Choose one, as in ${example}. The others then send no header.`;
    }
    case 'level':
      return `${controls.allow(liftedBy)} to ${liftedBy.effect}`;
  }
}
