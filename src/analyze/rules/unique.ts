import { finding, quote, type Finding } from '../finding.js';
import type { Position } from '../positions.js';
import { ANNOTATION } from '../schema.js';

/** Header names ignore case. A value that names no header is the same as no other. */
export function headerKey(site: Position): string | Position {
  const name = site.schema[ANNOTATION];
  return typeof name === 'string' && name !== '' ? keyOfName(name) : site;
}

export function keyOfName(name: string): string {
  return name.toLowerCase();
}

/** Clause 4. `first` is the earliest site with the same header key. Unused definitions count. */
export function checkUnique(site: Position, first: Position): Finding | undefined {
  if (site === first) return undefined;
  const name = site.schema[ANNOTATION];
  const other = first.schema[ANNOTATION];
  const spelling = other === name ? '' : ` as ${quote(other)}`;
  const message =
    `${quote(name)} is also at #${first.pointer}${spelling}. ` +
    'A name may stand only once in an input schema, whatever its case.';
  return finding('duplicate-name', message, site.pointer, ANNOTATION);
}
