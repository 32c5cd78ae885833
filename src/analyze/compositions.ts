import { memoize } from '../memo.js';
import type { Catalog } from './catalog.js';
import type { Position } from './positions.js';
import { listOf } from './schema.js';

/** The keywords that apply other schemas to the same value. */
export const COMPOSITIONS = ['$ref', 'allOf', 'anyOf', 'oneOf'] as const;

/** A schema. It is undefined where it is remote, dangling or not a schema at all. */
export type Subschema = Position | boolean | undefined;

export interface Composition {
  readonly keyword: (typeof COMPOSITIONS)[number];
  readonly isUnion: boolean;
  /** Never empty. */
  readonly members: readonly Subschema[];
}

export interface Composed {
  /** In the order of `COMPOSITIONS`. */
  readonly compositions: readonly Composition[];
  /** The members of all of them that are schema objects. */
  readonly members: readonly Position[];
}

const NOT_COMPOSED: Composed = { compositions: [], members: [] };

export function isPosition(subschema: Subschema): subschema is Position {
  return typeof subschema === 'object';
}

export function findCompositions({
  positions,
  references,
}: Pick<Catalog, 'positions' | 'references'>): (position: Position) => Composed {
  const compositionAt = (position: Position, keyword: Composition['keyword']): Composition => {
    const members =
      keyword === '$ref'
        ? [references.get(`${position.pointer}/$ref`)?.target]
        : listOf(position.schema[keyword]).map((member, index) =>
            typeof member === 'boolean' ? member : positions.child(position, keyword, index),
          );
    return { keyword, isUnion: keyword === 'anyOf' || keyword === 'oneOf', members };
  };
  const composed = memoize((position: Position): Composed => {
    const compositions: Composition[] = [];
    const members: Position[] = [];
    for (const keyword of COMPOSITIONS) {
      if (position.schema[keyword] === undefined) continue;
      const composition = compositionAt(position, keyword);
      if (composition.members.length > 0) compositions.push(composition);
      for (const member of composition.members) if (isPosition(member)) members.push(member);
    }
    return { compositions, members };
  });
  return (position) => {
    const { $ref, allOf, anyOf, oneOf } = position.schema;
    const isSimple =
      $ref === undefined && allOf === undefined && anyOf === undefined && oneOf === undefined;
    return isSimple ? NOT_COMPOSED : composed(position);
  };
}
