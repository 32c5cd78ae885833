import traverse from 'json-schema-traverse';
import { ANNOTATION, type Path, type Pointer, type Schema } from './schema.js';

/** A schema object, and where it is written. */
export interface Position {
  readonly schema: Schema;
  readonly pointer: Pointer;
  readonly parent: Position | undefined;
  /** The parent's keyword that holds it. */
  readonly keyword: string | undefined;
  /** Its name or index under that keyword, if the keyword holds several schemas. */
  readonly key: string | number | undefined;
  /** Only `properties` lead here from the root. */
  readonly direct: boolean;
}

// The walker asks `key in table`, which would take `constructor` for a keyword.
for (const table of Object.values(traverse)) Object.setPrototypeOf(table, null);

/** `top` and every subschema that is written inside it, in document order. */
export function positionsUnder(top: Position): Position[] {
  const positions: Position[] = [];
  const open: Position[] = [];
  traverse(top.schema, {
    cb: {
      pre(schema, pointer, _root, _parentPointer, keyword, _parentSchema, key) {
        const parent = open[open.length - 1];
        const position = parent
          ? {
              schema,
              pointer: top.pointer + pointer,
              parent,
              keyword,
              key,
              direct: parent.direct && keyword === 'properties',
            }
          : top;
        positions.push(position);
        open.push(position);
      },
      post: () => open.pop(),
    },
  });
  return positions;
}

export function rootPosition(schema: Schema): Position {
  return {
    schema,
    pointer: '',
    parent: undefined,
    keyword: undefined,
    key: undefined,
    direct: true,
  };
}

/** An `undefined` value is not an annotation: it does not survive the way to a client. */
export function isSite(position: Position): boolean {
  return position.schema[ANNOTATION] !== undefined;
}

/** The argument that a direct position describes. */
export function directPath(position: Position): Path {
  const path: string[] = [];
  for (let at = position; at.parent; at = at.parent) path.push(String(at.key));
  return path.reverse();
}
