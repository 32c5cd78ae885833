import type { Position } from './positions.js';
import { listOf, type Pointer } from './schema.js';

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

const PLAIN: Composed = { compositions: [], members: [] };

export function isPosition(subschema: Subschema): subschema is Position {
  return typeof subschema === 'object';
}

export function findCompositions(
  positions: Pick<ReadonlyMap<Pointer, Position>, 'get'>,
  references: ReadonlyMap<Pointer, { readonly target: Subschema }>,
): (position: Position) => Composed {
  const known = new Map<Position, Composed>();

  const find = ({ schema, pointer }: Position): Composed => {
    const compositions: Composition[] = [];
    const all: Position[] = [];
    for (const keyword of COMPOSITIONS) {
      const value = schema[keyword];
      if (value === undefined) continue;
      const members =
        keyword === '$ref'
          ? [references.get(`${pointer}/$ref`)?.target]
          : listOf(value).map((member, index) =>
              typeof member === 'boolean'
                ? member
                : positions.get(`${pointer}/${keyword}/${index}`),
            );
      if (members.length === 0) continue;
      compositions.push({ keyword, isUnion: keyword === 'anyOf' || keyword === 'oneOf', members });
      for (const member of members) if (isPosition(member)) all.push(member);
    }
    return compositions.length > 0 ? { compositions, members: all } : PLAIN;
  };

  return (position) => {
    let composed = known.get(position);
    if (!composed) known.set(position, (composed = find(position)));
    return composed;
  };
}
