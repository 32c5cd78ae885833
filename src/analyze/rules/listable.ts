import { finding, quote, type Finding } from '../finding.js';
import type { Schema } from '../schema.js';

const LOST = 'so clients reject the whole tool list, and its annotated tools with it.';

/** Clients check each tool's root as they parse a list, and one that fails costs them all of it. */
export function checkListable({ type, $schema: dialect }: Schema): Finding | undefined {
  if (type === undefined) {
    const message = `The input schema has no type, ${LOST} Its root must say "type": "object".`;
    return finding('portability', message, '');
  }
  if (type !== 'object') {
    const message = `The input schema has the type ${quote(type)}, ${LOST} Its root must say "type": "object".`;
    return finding('portability', message, '', 'type');
  }
  if (dialect !== undefined && typeof dialect !== 'string') {
    const message = `"$schema" is ${quote(dialect)}, ${LOST} It must be a string, or be left out.`;
    return finding('portability', message, '', '$schema');
  }
  return undefined;
}
