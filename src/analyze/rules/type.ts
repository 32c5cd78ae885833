import { COMPOSITIONS } from '../compositions.js';
import { finding, quote, type Finding } from '../finding.js';
import type { Position } from '../positions.js';
import { ANNOTATION, isHeaderType } from '../schema.js';

const WANTED = 'one type of string, integer or boolean';

/** Clause 5. The specification is silent on a type array and on no type; clients drop both. */
export function checkType({ schema, pointer }: Position): Finding | undefined {
  const { type } = schema;
  if (isHeaderType(type)) return undefined;
  const name = quote(schema[ANNOTATION]);

  if (type === undefined) {
    const beside = COMPOSITIONS.find((keyword) => keyword in schema);
    const where = beside ? `beside ${beside}, with no type of its own` : 'on a schema with no type';
    const message = `${name} is ${where}. The official clients need ${WANTED}.`;
    return finding('ambiguous-type', message, pointer, ANNOTATION);
  }
  if (Array.isArray(type) && type.some(isHeaderType)) {
    const message = `${name} is on the type array ${quote(type)}. The official clients need ${WANTED}.`;
    return finding('ambiguous-type', message, pointer, 'type');
  }
  const message = `${name} is on the type ${quote(type)}. A header needs ${WANTED}.`;
  return finding('invalid-type', message, pointer, 'type');
}
