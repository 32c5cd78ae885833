import { ANNOTATION, isObject, own, sameJson, type Schema } from '../../../analyze/schema.js';
import { append } from '../../../collections.js';
import { memoize } from '../../../memo.js';
import { isZod, kindOf } from '../builders/model.js';
import { Unknown, type Value } from '../evaluate/values.js';
import { fileOf, type TS } from '../syntax.js';
import type { Evaluation, Found } from './find.js';
import { annotationsIn, collectParts, nodeOf } from './parts.js';

export function byPlace({ registration: a }: Found, { registration: b }: Found): number {
  const [first, second] = [fileOf(a.node), fileOf(b.node)];
  return first === second ? a.node.pos - b.node.pos : first < second ? -1 : 1;
}

/** How sure it is that clients get a tool in this form. */
const [REGISTERED, HANDED_OVER, MENTIONED] = [0, 1, 2];

/**
 * Counts each tool once. Code that registers a tool can run many times, and other code can describe
 * it again, as a search over the tools does.
 *
 * @example
 * // stop { zone, force } registered, stop { force } registered there too, { score, inputSchema }
 * // → stop { zone, force }
 */
export function withoutRepeats({ exposed, seen }: Evaluation, all: readonly Found[]): Found[] {
  const annotationsOf = memoize((found: Found) => annotationsIn(found.registration.input));
  const fieldsOf = memoize(({ registration }: Found) => {
    const parts = [...collectParts(registration.input, new Set())];
    const isField = (part: Value): boolean => isZod(part) && kindOf(part) !== 'object';
    return new Set(parts.filter(isField).flatMap((part) => nodeOf(part) ?? []));
  });
  const rankOf = ({ registration: { kind, record, input } }: Found): number => {
    if (kind === 'registered') return REGISTERED;
    const exposure = exposed.of(record ?? input);
    return exposure?.isSure && exposure.exit.kind !== 'export' ? HANDED_OVER : MENTIONED;
  };
  const isWithin = (found: Found, known: ReadonlySet<TS.Node>): boolean =>
    [...annotationsOf(found)].every((node) => known.has(node));

  function repeats(found: Found, kept: Found): boolean {
    const isSameSite = found.registration.node === kept.registration.node;
    const rank = rankOf(found);
    if (kept.input instanceof Unknown)
      return found.input instanceof Unknown && (isSameSite || rank > REGISTERED);
    if (found.input instanceof Unknown)
      return rank > REGISTERED ? isWithin(found, annotationsOf(kept)) : isSameSite && isBare(found);
    if (!isWithin(found, annotationsOf(kept))) return false;
    const [mine, theirs] = [[...fieldsOf(found)], fieldsOf(kept)];
    if (isPartOf(found.input.schema, kept.input.schema)) {
      const isNear = fileOf(found.registration.node) === fileOf(kept.registration.node);
      return isSameSite || (rank > REGISTERED && (isNear || mine.some((node) => theirs.has(node))));
    }
    // Another rendering of the same fields, such as a conversion for a search or a manual.
    return rank === MENTIONED && mine.length > 0 && mine.every((node) => theirs.has(node));
  }
  /** What a caller out of sight may give, or a cache may hold, in place of what was read. */
  const isBare = (found: Found): boolean =>
    annotationsOf(found).size === 0 && (found.input as Unknown).cause.kind !== 'import';

  const namesakes = new Map<string, Found[]>();
  const accounted = new Set<TS.Node>();
  const order = (found: Found): number[] => [
    Number(found.registration.name === undefined),
    Number(found.input instanceof Unknown),
    Number(rankOf(found) > REGISTERED),
    -sizeOf(found),
    rankOf(found),
    Number(found.registration.dialect !== 'sdk2'),
  ];
  const orderOf = memoize(order);
  const sorted = all.toSorted(
    (a, b) =>
      orderOf(a)
        .map((key, index) => key - orderOf(b)[index]!)
        .find(Boolean) ?? byPlace(a, b),
  );
  for (const found of sorted) {
    const { name, kind, record } = found.registration;
    const isExportedByKey = record && seen.keys.has(record) && exposed.of(record)?.isSure;
    const isStray = name === undefined && kind === 'described' && !isExportedByKey;
    if (isStray && rankOf(found) === MENTIONED && isWithin(found, accounted)) continue;
    if (namesakes.get(found.name)?.some((kept) => repeats(found, kept))) continue;
    append(namesakes, found.name, found);
    if (name !== undefined) for (const node of annotationsOf(found)) accounted.add(node);
  }
  return [...namesakes.values()].flat();
}

function sizeOf({ input }: Found): number {
  const properties = input instanceof Unknown ? undefined : input.schema.properties;
  return isObject(properties) ? Object.keys(properties).length : 0;
}

/** The keywords of a root that neither hold an annotation nor decide what one is on. */
const INCIDENTAL = new Set(['$schema', 'required', 'additionalProperties', 'description']);

function withoutProse(schema: unknown): unknown {
  return isObject(schema) ? { ...schema, description: '' } : schema;
}

/** Whether `whole` has every argument of `part`, the annotated ones in the same form, and so every fault of it. */
function isPartOf(part: Schema, whole: Schema): boolean {
  return Object.entries(part).every(([keyword, value]) => {
    if (keyword !== 'properties' || !isObject(value))
      return INCIDENTAL.has(keyword) || sameJson(value, whole[keyword]);
    return Object.entries(value).every(([key, one]) => {
      const other = own(whole.properties, key);
      const isPlain = other !== undefined && !JSON.stringify(one).includes(ANNOTATION);
      return isPlain || sameJson(withoutProse(one), withoutProse(other));
    });
  });
}
