import { isPosition, type Subschema } from '../analyze/compositions.js';
import { propertyOf, type Graph } from '../analyze/graph.js';
import type { Position } from '../analyze/positions.js';
import { isObject, own, type Path, type Schema } from '../analyze/schema.js';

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
 *
 *     { "anyOf": [{ "enum": [1, 2] }, { "type": "null" }] }   // integer | null
 */
export function typesAt(graph: Graph, subschema: Subschema, path: Path = []): Types {
  return typesIn(graph, subschema, path, 0, []);
}

/** `known` has, for each depth, the answers for schemas that several routes may lead to. */
function typesIn(
  graph: Graph,
  at: Subschema,
  path: Path,
  depth: number,
  known: Map<Position, Types>[],
): Types {
  if (!isPosition(at)) return at === false ? 0 : ANY;
  const answer = known[depth]?.get(at);
  if (answer !== undefined) return answer;

  const name = path[depth];
  let types = ownTypes(at.schema);
  if (name !== undefined) {
    types =
      types & TYPE.object ? typesIn(graph, propertyOf(graph, at, name), path, depth + 1, known) : 0;
  }
  for (const { keyword, isUnion, members } of graph.compositionsOf(at).compositions) {
    let composed = isUnion ? 0 : ANY;
    for (const member of members) {
      const each = typesIn(graph, member, path, depth, known);
      composed = isUnion ? composed | each : composed & each;
    }
    if (keyword === '$ref' && graph.legacy && composed !== ANY) {
      // The target alone is what every validator agrees on.
      types = composed;
      break;
    }
    types &= composed;
  }
  if (at.parent && graph.skeleton.has(at)) (known[depth] ??= new Map()).set(at, types);
  return types;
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
