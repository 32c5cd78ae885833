import type { Graph } from '../analyze/graph.js';
import { appendPointer } from '../analyze/pointer.js';
import type { Position } from '../analyze/positions.js';
import { listOf, own } from '../analyze/schema.js';

/** The keywords that apply other schemas to the same value. */
export const COMPOSITIONS = ['$ref', 'allOf', 'anyOf', 'oneOf'] as const;
export type Composition = (typeof COMPOSITIONS)[number];

/** A schema. It is undefined where it is remote, dangling or not a schema at all. */
export type Subschema = Position | boolean | undefined;

export function isPosition(subschema: Subschema): subschema is Position {
  return typeof subschema === 'object';
}

export function isUnion(keyword: Composition): boolean {
  return keyword === 'anyOf' || keyword === 'oneOf';
}

/** Empty where the position does not have the keyword. */
export function membersOf(graph: Graph, position: Position, keyword: Composition): Subschema[] {
  const value = position.schema[keyword];
  if (value === undefined) return [];
  const pointer = `${position.pointer}/${keyword}`;
  if (keyword === '$ref') return [graph.references.get(pointer)?.target];
  return listOf(value).map((member, index) =>
    typeof member === 'boolean' ? member : graph.positions.get(`${pointer}/${index}`),
  );
}

export function allMembersOf(graph: Graph, position: Position): Position[] {
  return COMPOSITIONS.flatMap((keyword) => membersOf(graph, position, keyword)).filter(isPosition);
}

export function propertyOf(graph: Graph, position: Position, name: string): Subschema {
  const value = own(position.schema.properties, name);
  if (value === undefined || typeof value === 'boolean') return value;
  return graph.positions.get(appendPointer(`${position.pointer}/properties`, name));
}
