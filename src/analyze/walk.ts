import traverse from 'json-schema-traverse';
import type { Position } from './positions.js';
import type { Schema } from './schema.js';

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
  /** The positions around the current one. An entry is empty inside what is not a schema. */
  const around: (Position | undefined)[] = [];
  const enter = (schema: Schema, keyword?: string, key?: Position['key']): Position | undefined => {
    if (keyword === undefined) return top;
    // The walker looks keywords up with `in`, and so takes `constructor` for one.
    return keyword in Object.prototype ? undefined : around.at(-1)?.addChild(schema, keyword, key);
  };
  traverse(top.schema, {
    cb: {
      pre(schema, _pointer, _root, _parentPointer, keyword, _parent, key) {
        const position = enter(schema, keyword, key);
        if (position) positions.push(position);
        around.push(position);
      },
      post: () => void around.pop(),
    },
  });
  return positions;
}
