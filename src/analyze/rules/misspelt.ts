import { finding, quote, type Finding } from '../finding.js';
import { isSite, type Position } from '../positions.js';
import { ANNOTATION, isLikeAnnotation } from '../schema.js';

/** Clients pass over a keyword that they do not know, so the tool stays and sends no header. */
export function checkMisspelt(position: Position): Finding | undefined {
  const { schema, parent } = position;
  if (!parent || isSite(position)) return undefined;
  const key = Object.keys(schema).find(
    (each) => typeof schema[each] === 'string' && isLikeAnnotation(each),
  );
  if (key === undefined) return undefined;
  const message = `${quote(key)} is not the annotation's key, so ${quote(schema[key])} is never sent. Write exactly "${ANNOTATION}".`;
  return finding('lost-annotation', message, position.pointer, key);
}
