import { quote } from '../../analyze/finding.js';
import { ANNOTATION } from '../../analyze/schema.js';
import type { LostAnnotation } from '../language.js';
import { entriesOf } from '../literal/layout.js';
import type { Literal, Member } from '../literal/tree.js';

export const QUOTED = `"${ANNOTATION}"`;

/**
 * The annotations that are lost because their member's key is written again, as a merge can leave it.
 *
 *     { "zone": { "x-mcp-header": "Zone" }, "zone": {} }
 */
export function findShadowed(literal: Literal): LostAnnotation[] {
  if (literal.kind === 'value') return [];
  const { file, text } = literal.source;
  const isAnnotated = ({ start, end }: Member): boolean => text.slice(start, end).includes(QUOTED);
  const entries = entriesOf(literal);
  const lasts = new Map(entries.map((entry) => [entry.key ?? entry, entry]));
  return entries.filter(isAnnotated).flatMap((entry) => {
    const last = lasts.get(entry.key ?? entry) ?? entry;
    if (last === entry) return findShadowed(entry.value);
    if (isAnnotated(last)) return [];
    const message = `${quote(entry.key)} is written again further on, without this annotation, and clients take that one. Delete one of the two.`;
    return { message, place: { file, offset: entry.start, end: entry.value.start } };
  });
}
