import { isCompound, plain, type Value } from '../evaluate/values.js';
import type { Span } from '../python/ast.js';
import type { Generator } from './generator.js';
import { node, type Node } from './node.js';

const TYPES: Readonly<Record<string, string>> = {
  string: 'string',
  bigint: 'integer',
  number: 'number',
  boolean: 'boolean',
};

/** The schema of an enum's members, or of a `Literal`'s, which has `const` for only one. */
export function enumeration(
  { machine }: Generator,
  members: readonly Value[],
  span: Span,
  isLiteral: boolean,
): Node {
  const values = [...new Set(members.map(plain))];
  const types = new Set(values.map((value) => (value === null ? 'null' : TYPES[typeof value])));
  const [type] = types.size === 1 && !values.some(isCompound) ? types : [];
  const listed = isLiteral && values.length === 1 ? { const: values[0] } : { enum: values };
  return node(machine, span, { ...listed, type });
}
