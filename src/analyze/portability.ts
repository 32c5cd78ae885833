import { GO, RUST } from './clients.js';
import { appendPointer } from './pointer.js';
import { ANNOTATION, isObject, type Header, type Pointer, type Schema } from './schema.js';

/** A part of a conforming schema that a released client is known to mishandle. */
export interface Hazard {
  readonly pointer: Pointer;
  readonly message: string;
}

/** Finds at most one hazard of each kind in a conforming schema that sends `headers`. */
export function portability(schema: Schema, headers: readonly Header[]): Hazard[] {
  const lookalike = findLookalike(schema, true);
  if (headers.length === 0 && lookalike === undefined) return [];
  const hazards: Hazard[] = [];

  const malformed = findMalformedProperty(schema);
  if (malformed !== undefined) {
    hazards.push({
      pointer: malformed,
      message:
        `The ${GO} sends none of this tool's headers, because this is not a JSON object. ` +
        'Write a schema here, or {} for an empty one.',
    });
  }

  if (lookalike !== undefined) {
    hazards.push({
      pointer: lookalike,
      message:
        `The ${RUST} drops this tool, because it takes ${ANNOTATION} inside an unknown keyword ` +
        'for a misplaced annotation. Remove this key, or move the data into "examples".',
    });
  }
  return hazards;
}

// Both searches build their pointer on the way back from a hit, since nearly every tool has none.

/** Go decodes all `properties` chains into one struct, and gives up silently if any does not fit. */
function findMalformedProperty(schema: unknown): Pointer | undefined {
  if (schema === null || typeof schema === 'boolean') return undefined;
  if (!isObject(schema)) return '';
  const { properties } = schema;
  if (properties === undefined || properties === null) return undefined;
  if (!isObject(properties)) return '/properties';
  return under('properties', findInMembers(properties, findMalformedProperty));
}

const DATA_TO_RUST = new Set(['default', 'const', 'enum', 'examples', 'dependentRequired']);
const MAPS_TO_RUST = new Set([
  'properties',
  '$defs',
  'definitions',
  'dependencies',
  'dependentSchemas',
  'patternProperties',
]);

/** Rust lists the keywords that hold data, and reads every other value as a subschema. */
function findLookalike(value: unknown, reachable: boolean): Pointer | undefined {
  if (Array.isArray(value)) return findInMembers(value, (item) => findLookalike(item, false));
  if (!isObject(value)) return undefined;
  return findInMembers(value, (member, keyword) => {
    if (keyword === ANNOTATION) return reachable ? undefined : '';
    if (typeof member !== 'object' || DATA_TO_RUST.has(keyword)) return undefined;
    if (!MAPS_TO_RUST.has(keyword)) return findLookalike(member, false);
    if (!isObject(member)) return undefined;
    return findInMembers(member, (sub) =>
      findLookalike(sub, reachable && keyword === 'properties'),
    );
  });
}

function findInMembers(
  container: object,
  find: (member: unknown, key: string) => Pointer | undefined,
): Pointer | undefined {
  for (const key in container) {
    const found = under(key, find((container as Schema)[key], key));
    if (found !== undefined) return found;
  }
  return undefined;
}

function under(key: string, pointer: Pointer | undefined): Pointer | undefined {
  return pointer === undefined ? undefined : appendPointer('', key) + pointer;
}
