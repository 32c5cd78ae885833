import { ANNOTATION } from '../../../analyze/schema.js';
import { closure } from '../../../collections.js';
import { attachmentsOf } from '../builders/attachments.js';
import { hasKey } from '../builders/contents.js';
import { conversionOf } from '../builders/conversions.js';
import {
  edgesOf,
  factsOf,
  isZod,
  kindOf,
  shapeOf,
  variantsOf,
  type Zod,
} from '../builders/model.js';
import { peersOf } from '../builders/survey.js';
import { contentsOf } from '../evaluate/reach.js';
import {
  choicesOf,
  containerOf,
  Deferred,
  force,
  Getter,
  isPrimitive,
  isRecord,
  Unknown,
  type Members,
  type Value,
} from '../evaluate/values.js';
import type { TS } from '../syntax.js';

/** A record of schemas, which the SDKs take in place of `z.object`. */
export function isRawShape(value: Value): value is Members {
  if (!isRecord(value)) return false;
  const members = Object.values(value).map(force);
  return (
    members.some(isZod) &&
    members.every((one) => isZod(one) || one instanceof Unknown || one instanceof Getter)
  );
}

export function isJsonSchema(value: Value): value is Members {
  if (!isRecord(value) || isRawShape(value)) return false;
  const { type, properties, $ref, allOf, anyOf, oneOf } = value;
  return (
    force(type) === 'object' ||
    (isRecord(force(properties)) && type === undefined) ||
    typeof $ref === 'string' ||
    [allOf, anyOf, oneOf].some(Array.isArray)
  );
}

/** The names of the properties that are written at the root of an input. */
export function argumentsOf(input: Value): string[] {
  if (isZod(input)) return [...peersOf(input)].flatMap((peer) => Object.keys(shapeOf(peer)));
  const members = isJsonSchema(input) ? force(input.properties) : input;
  return isRecord(members) ? Object.keys(members) : [];
}

/** Whether a schema describes an object and nothing else, as an input schema must. */
export function isObjectSchema(schema: Zod): boolean {
  const kinds = [...peersOf(schema)]
    .filter((peer) => !edgesOf(peer).some(({ kind }) => kind === 'same'))
    .map(kindOf);
  return (
    kinds.includes('object') &&
    kinds.every((kind) => ['object', 'union', 'intersection'].includes(kind))
  );
}

/** Adds `root` and every value that went into it to `seen`. */
export function collectParts(root: Value, seen: Set<Value>): Set<Value> {
  const stack = [root];
  while (stack.length > 0) {
    const value = stack.pop();
    if ((isPrimitive(value) && !hasKey(value)) || seen.has(value)) continue;
    seen.add(value);
    for (const part of partsOf(value)) stack.push(part);
  }
  return seen;
}

function partsOf(value: Value): readonly Value[] {
  if (value instanceof Unknown) return value.holds;
  if (value instanceof Deferred) return contentsOf(value);
  if (isZod(value)) {
    const { made, doubts, attachments } = factsOf(value);
    const children = edgesOf(value).map(({ child }) => child);
    return [
      ...children,
      ...doubts.map(({ cause }) => cause),
      ...attachments.map(({ meta }) => meta),
      ...(made?.shapes ?? []),
      ...(made?.call.args.filter((arg) => isPrimitive(arg) && hasKey(arg)) ?? []),
      ...(made?.ingredients ?? []).map(({ schema }) => schema),
    ];
  }
  const container = containerOf(value);
  if (!container) return [];
  return [
    ...Object.values(value as object),
    ...container.sources,
    ...container.gaps,
    conversionOf(value)?.schema,
  ];
}

/** Where the annotations are written that a value has now, as against those that were left out of it. */
export function annotationsIn(root: Value): Set<TS.Node> {
  const parts = closure([root], (value): readonly Value[] => {
    const converted = conversionOf(value);
    if (converted) return [converted.schema];
    if (!isZod(value)) return contentsOf(value);
    return [
      ...edgesOf(value).map(({ child }) => child),
      ...attachmentsOf(value).map(({ meta }) => meta),
      ...factsOf(value).doubts.map(({ cause }) => cause),
    ];
  });
  const writtenAt = (record: Members): TS.Node => {
    const { origins, node } = containerOf(record)!;
    return origins.get(ANNOTATION)?.node ?? node;
  };
  return new Set([...parts].filter(isRecord).filter(hasKey).map(writtenAt));
}

/** The syntax that made a schema, a record or a list. */
export function nodeOf(value: Value): TS.Node | undefined {
  return isZod(value) ? factsOf(value).made?.call.node : containerOf(value)?.node;
}

/** Where the shape is written that a value is, or is a plain object of. A choice of shapes has several. */
export function shapeNodesOf(value: Value): TS.Node[] {
  const calls = isZod(value) ? variantsOf(value).map((variant) => factsOf(variant).made) : [];
  const isPlain = calls.every((made) =>
    /^(?:(?:strict|loose)?object|strict|loose|passthrough)$/i.test(made?.name ?? ''),
  );
  const shape = isZod(value) ? isPlain && calls.at(-1)!.call.args[0] : value;
  return choicesOf(force(shape)).flatMap((one) => nodeOf(force(one)) ?? []);
}
