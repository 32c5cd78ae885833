import traverse from 'json-schema-traverse';
import type { Position } from './positions.js';

/** The walker's tables of the keywords that hold one schema, a list of them, or a map. */
const { keywords, arrayKeywords, propsKeywords } = traverse as unknown as Record<
  'keywords' | 'arrayKeywords' | 'propsKeywords',
  object
>;

export function holdsSchemas(keyword: string): boolean {
  return [keywords, arrayKeywords, propsKeywords].some((table) => Object.hasOwn(table, keyword));
}

export function holdsSchemasByName(keyword: string): boolean {
  return Object.hasOwn(propsKeywords, keyword);
}

export function isDefinitionsKeyword(keyword: string | undefined): boolean {
  return keyword === '$defs' || keyword === 'definitions';
}

/** `top` and every subschema that is written inside it, in document order. */
export function positionsFrom(top: Position): Position[] {
  const positions: Position[] = [];
  let current: Position | undefined;
  /** How many levels deep the walker is in what is not a schema. */
  let astray = 0;
  const pre: traverse.Callback = (schema, _pointer, _root, _above, keyword, _parent, key) => {
    // The walker looks keywords up with `in`, and so takes `constructor` for one.
    if (astray > 0 || (keyword !== undefined && keyword in Object.prototype)) astray++;
    else positions.push((current = current ? current.addChild(schema, keyword ?? '', key) : top));
  };
  const post = (): void => {
    if (astray > 0) astray--;
    else current = current?.parent;
  };
  traverse(top.schema, { cb: { pre, post } });
  return positions;
}
