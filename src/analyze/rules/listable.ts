import { PYTHON, TYPESCRIPT } from '../clients.js';
import { finding, quote, type Finding } from '../finding.js';
import type { Schema } from '../schema.js';

const BOTH = `the ${TYPESCRIPT} and the ${PYTHON} reject`;

/** Clients check each tool's root as they parse a list, and one that fails costs them all of it. */
export function checkListable({ type, $schema: dialect }: Schema): Finding | undefined {
  if (type !== 'object') {
    const has = type === undefined ? 'no type' : `the type ${quote(type)}`;
    const message = `The input schema has ${has}, so ${BOTH} the whole tool list. Its root must say "type": "object".`;
    return finding('list-rejected', message, '', type === undefined ? undefined : 'type');
  }
  if (dialect === undefined || typeof dialect === 'string') return undefined;
  const who = dialect === null ? `the ${TYPESCRIPT} rejects` : BOTH;
  const message = `"$schema" is ${quote(dialect)}, so ${who} the whole tool list. It must be a string, or be left out.`;
  return finding('list-rejected', message, '', '$schema');
}
