import { isUnsafe } from '../analyze/rules/safe-integer.js';
import { hasIntegerKey, isObject, listOf, sameJson } from '../analyze/schema.js';
import { COMPOSITIONS } from '../analyze/compositions.js';
import type { Draft, Members, Sourced } from './draft.js';
import { namedTypes } from './value-types.js';

const LOWER_BOUNDS = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems', 'minProperties'];
const UPPER_BOUNDS = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems', 'maxProperties'];
export const IN_PLACE = [
  ...COMPOSITIONS,
  '$dynamicRef',
  '$recursiveRef',
  'if',
  'then',
  'else',
  'dependentSchemas',
  'dependencies',
];

/** Keywords whose meaning depends on others in the same object, with those others. */
const READS: Readonly<Record<string, readonly string[]>> = {
  additionalProperties: ['properties', 'patternProperties'],
  unevaluatedProperties: ['properties', 'patternProperties', 'additionalProperties', ...IN_PLACE],
  items: ['prefixItems'],
  additionalItems: ['items'],
  unevaluatedItems: ['prefixItems', 'items', 'additionalItems', 'contains', ...IN_PLACE],
  contains: ['minContains', 'maxContains'],
  minContains: ['contains'],
  maxContains: ['contains'],
  if: ['then', 'else'],
  // oxlint-disable-next-line unicorn/no-thenable -- the keyword's name
  then: ['if'],
  else: ['if'],
  contentSchema: ['contentMediaType'],
};

/** The keywords that can reject a value. Any other describes it. */
const CONSTRAINTS = new Set([
  ...Object.entries(READS).flat(2),
  ...LOWER_BOUNDS,
  ...UPPER_BOUNDS,
  ...'type nullable enum const not multipleOf pattern format contentEncoding'.split(' '),
  ...'uniqueItems required dependentRequired propertyNames discriminator'.split(' '),
]);

export function isConstraint(keyword: string): boolean {
  return CONSTRAINTS.has(keyword);
}

/** Whether `additionalProperties` or its kin, with this value, rejects anything. */
export function isClosing(value: unknown): boolean {
  return value !== undefined && value !== true && !sameJson(value, {});
}

/**
 * One object that says what `outer` says when its `keyword` applies `inner`, or undefined if there
 * is none. The inner members take the keyword's place, and the outer descriptions win.
 *
 *     outer   { "title": "A", "$ref": "…", "maxLength": 9 }
 *     inner   { "title": "B", "type": "string", "maxLength": 5 }
 *     merged  { "title": "A", "type": "string", "maxLength": 5 }
 */
export function merge(
  draft: Draft,
  outer: Members,
  keyword: string,
  inner: Members,
): Map<string, Sourced> | undefined {
  const rest = new Map<string, Sourced>();
  for (const key of outer.keys()) if (key !== keyword) rest.set(key, outer.get(key)!);
  // An outer `unevaluated…` already sees the inner keywords, unless they go on to evaluate all.
  const sees = (reader: string): boolean => reader.startsWith('unevaluated');
  if (disturbs(rest, inner, () => false) || disturbs(inner, rest, sees)) return undefined;
  if (rest.has('type') && inner.has('type') && isNullable(rest) !== isNullable(inner))
    return undefined;

  const merged = new Map<string, Sourced>();
  for (const [key, member] of outer) {
    if (key === keyword) {
      for (const [name, each] of inner) if (!rest.has(name)) merged.set(name, each);
      continue;
    }
    const other = inner.get(key);
    const both = other ? combine(draft, key, member, other) : member;
    if (!both) return undefined;
    merged.set(key, both);
  }
  return merged;
}

/** Whether the keywords of `added` would change what those of `host` mean. */
function disturbs(added: Members, host: Members, sees: (reader: string) => boolean): boolean {
  for (const reader of host.keys()) {
    if (!Object.hasOwn(READS, reader) || sees(reader)) continue;
    if (reader.endsWith('Properties') && !isClosing(host.get(reader)?.value)) continue;
    if (READS[reader]?.some((key) => addsTo(key, added.get(key), host.get(key)))) return true;
  }
  if (!added.has('minimum') && !added.has('maximum')) return false;
  // In draft-04 these are flags on `minimum` and `maximum`.
  return ['exclusiveMinimum', 'exclusiveMaximum'].some((key) => host.get(key)?.value === true);
}

function addsTo(key: string, added: Sourced | undefined, had: Sourced | undefined): boolean {
  if (!added) return false;
  if (key !== 'properties' || !isObject(added.value)) return !sameJson(added.value, had?.value);
  const declared = isObject(had?.value) ? had.value : {};
  return Object.keys(added.value).some((name) => !Object.hasOwn(declared, name));
}

/** OpenAPI's `nullable` widens the `type` beside it. */
function isNullable(members: Members): boolean {
  return members.get('nullable')?.value === true;
}

/** The value of a keyword that holds exactly when both of these do. */
function combine(draft: Draft, key: string, outer: Sourced, inner: Sourced): Sourced | undefined {
  const [a, b] = [outer.value, inner.value];
  if (!isConstraint(key)) return outer;
  // Two numbers this large may differ in the text and be equal here.
  if (isUnsafe(a) && isUnsafe(b)) return undefined;
  if (sameJson(a, b)) return outer;

  if (typeof a === 'number' && typeof b === 'number') {
    if (LOWER_BOUNDS.includes(key)) return a > b ? outer : inner;
    if (UPPER_BOUNDS.includes(key)) return a < b ? outer : inner;
  }
  if (key === 'type') {
    const both = namedTypes(a) & namedTypes(b);
    return [outer, inner].find(({ value }) => namedTypes(value) === both);
  }
  if (key === 'required' && Array.isArray(a) && Array.isArray(b)) {
    const items = [outer, inner].flatMap((list) => [...draft.membersOf(list).values()]);
    const unique = new Map(items.map((item) => [item.value, item]));
    return { value: draft.array([...unique.values()], outer.origin), origin: outer.origin };
  }
  if (key === 'enum') {
    const within = (few: unknown, many: unknown): boolean => {
      const known = new Set(listOf(many));
      return listOf(few).every((item) => known.has(item));
    };
    return within(a, b) ? outer : within(b, a) ? inner : undefined;
  }
  if (key === 'properties' && isObject(a) && isObject(b)) {
    // JavaScript has already put such names first, so a merge could not keep their order.
    if (hasIntegerKey(b)) return undefined;
    const properties = draft.membersOf(outer);
    for (const [name, property] of draft.membersOf(inner)) {
      const declared = properties.get(name);
      if (!declared) properties.set(name, property);
      else if (!sameJson(declared.value, property.value)) return undefined;
    }
    return { value: draft.object(properties, outer.origin), origin: outer.origin };
  }
  return undefined;
}
