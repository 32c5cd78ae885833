import traverse from 'json-schema-traverse';
import { Position } from './positions.js';
import { ANNOTATION, isObject, type Schema } from './schema.js';

/** A schema and every subschema that is written inside it. All lists are in document order. */
export interface Walk {
  readonly positions: Position[];
  readonly sites: Position[];
  /** The definitions, and the positions that may have an identifier or a reference. */
  readonly linked: Position[];
}

/** The ways in which a keyword holds schemas. `items` has two. */
const ONE = 1;
const LIST = 2;
const MAP = 4;
const HOLDS = new Map<string, number>();
const WAYS = { keywords: ONE, arrayKeywords: LIST, propsKeywords: MAP };
for (const [table, way] of Object.entries(WAYS)) {
  for (const keyword in (traverse as unknown as Record<string, object>)[table])
    HOLDS.set(keyword, (HOLDS.get(keyword) ?? 0) | way);
}

export function holdsSchemas(keyword: string): boolean {
  return HOLDS.has(keyword);
}

export function holdsSchemasByName(keyword: string): boolean {
  return HOLDS.get(keyword) === MAP;
}

export function isDefinitionsKeyword(keyword: string | undefined): boolean {
  return keyword === '$defs' || keyword === 'definitions';
}

export function walkFrom(top: Position): Walk {
  const walk: Walk = { positions: [], sites: [], linked: [] };
  visit(top, walk);
  return walk;
}

export function walkSchema(root: Schema): Walk {
  return walkFrom(new Position(root));
}

function visit(position: Position, walk: Walk): void {
  const { schema } = position;
  let isLinked = isDefinitionsKeyword(position.keyword);
  walk.positions.push(position);
  for (const keyword in schema) {
    const value = schema[keyword];
    if (keyword === ANNOTATION && value !== undefined) walk.sites.push(position);
    isLinked ||= keyword.startsWith('$') || keyword === 'id' || keyword === 'discriminator';
    const holds = typeof value === 'object' ? (HOLDS.get(keyword) ?? 0) : 0;
    if (holds === 0) continue;
    if (Array.isArray(value)) {
      for (let index = 0; holds & LIST && index < value.length; index++)
        addChild(position, keyword, index, value[index]);
    } else if (holds & MAP) {
      for (const key in value as Schema) addChild(position, keyword, key, (value as Schema)[key]);
    } else if (holds & ONE) addChild(position, keyword, undefined, value);
  }
  if (isLinked) walk.linked.push(position);
  const { children } = position;
  for (let index = 0; children && index < children.length; index++)
    visit(children[index] as Position, walk);
}

function addChild(parent: Position, keyword: string, key: Position['key'], schema: unknown): void {
  if (isObject(schema)) (parent.children ??= []).push(new Position(schema, parent, keyword, key));
}
