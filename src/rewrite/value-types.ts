import type { Graph } from '../analyze/graph.js';
import type { Position } from '../analyze/positions.js';
import { mayIgnoreRefSiblings } from '../analyze/references.js';
import { isObject, own, type Path, type Schema } from '../analyze/schema.js';
import { isPosition, membersOf, propertyOf, type Subschema } from './compositions.js';

/** A set of kinds of JSON value, one bit each. */
export type Types = number;

export const TYPE = {
  null: 1,
  boolean: 2,
  integer: 4,
  /** Whole or not. */
  number: 4 | 8,
  string: 16,
  array: 32,
  object: 64,
} as const;
export const ANY: Types = 127;

/**
 * The kinds of value that can stand at `path` inside a value that `subschema` accepts. The answer
 * may hold too many kinds, never too few, so declaring it changes no verdict.
 */
export function typesAt(graph: Graph, subschema: Subschema, path: Path = []): Types {
  const legacy = mayIgnoreRefSiblings(graph.root.schema);
  const known: Map<Position, Types>[] = [];

  const visit = (at: Subschema, depth: number): Types => {
    if (!isPosition(at)) return at === false ? 0 : ANY;
    const memo = (known[depth] ??= new Map());
    let types = memo.get(at);
    if (types === undefined) memo.set(at, (types = compute(at, depth)));
    return types;
  };
  const compute = (at: Position, depth: number): Types => {
    const members = (keyword: Parameters<typeof membersOf>[2]): Types[] =>
      membersOf(graph, at, keyword).map((member) => visit(member, depth));
    const [referred = ANY] = members('$ref');
    // The target alone is what every validator agrees on.
    if (legacy && referred !== ANY) return referred;

    const name = path[depth];
    let types = ownTypes(at.schema);
    if (name !== undefined) {
      types = types & TYPE.object ? visit(propertyOf(graph, at, name), depth + 1) : 0;
    }
    for (const each of members('allOf')) types &= each;
    for (const branches of [members('anyOf'), members('oneOf')]) {
      if (branches.length > 0) types &= branches.reduce((a, b) => a | b);
    }
    return types & referred;
  };
  return visit(subschema, 0);
}

/** The kinds that a `type` keyword names. */
export function namedTypes(type: unknown): Types {
  if (typeof type === 'string') return (own(TYPE, type) as Types | undefined) ?? ANY;
  if (!Array.isArray(type)) return ANY;
  return type.reduce((types: Types, name) => types | namedTypes(name), 0);
}

export function typeNames(types: Types): string[] {
  const names = Object.entries(TYPE).flatMap(([name, bits]) =>
    (types & bits) === bits ? name : [],
  );
  return names.includes('number') ? names.filter((name) => name !== 'integer') : names;
}

function ownTypes(schema: Schema): Types {
  const { not, multipleOf } = schema;
  let types = namedTypes(schema.type);
  if (schema.const !== undefined) types &= typeOf(schema.const);
  if (Array.isArray(schema.enum)) {
    types &= schema.enum.reduce((found: Types, value) => found | typeOf(value), 0);
  }
  if (Number.isInteger(multipleOf)) types &= ~TYPE.number | TYPE.integer;
  if (not === true || (isObject(not) && Object.keys(not).every((key) => key === 'type'))) {
    types &= ~namedTypes(own(not, 'type'));
  }
  return types;
}

function typeOf(value: unknown): Types {
  if (value === null) return TYPE.null;
  if (Array.isArray(value)) return TYPE.array;
  return Number.isInteger(value) ? TYPE.integer : namedTypes(typeof value);
}
