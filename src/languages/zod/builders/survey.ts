import { ANNOTATION, isObject } from '../../../analyze/schema.js';
import {
  defOf,
  edgesOf,
  factsOf,
  kindOf,
  looksLikeZod,
  metaOf,
  variantsOf,
  type Doubt,
  type Edge,
  type Zod,
} from './model.js';

/** The schemas that `root` is built of, itself first, each once. */
export function schemasBelow(root: Zod, follows: (edge: Edge) => boolean = () => true): Set<Zod> {
  const seen = new Set([root]);
  for (const schema of seen) {
    for (const edge of edgesOf(schema)) if (follows(edge)) seen.add(edge.child);
  }
  return seen;
}

/** The schemas that describe the same value as `root`: what it wraps, and its branches. */
export function peersOf(root: Zod): Set<Zod> {
  return schemasBelow(root, ({ kind }) => kind === 'same' || kind === 'branch');
}

export function isAnnotated(root: Zod): boolean {
  return [...schemasBelow(root)].some((schema) => mentionsAnnotation(metaOf(schema)));
}

/** Metadata can also hold an annotation further down, in `properties` that it restates. */
function mentionsAnnotation(meta: unknown): boolean {
  if (!isObject(meta) || looksLikeZod(meta)) return false;
  return meta[ANNOTATION] !== undefined || Object.values(meta).some(mentionsAnnotation);
}

function doubtsOf(schema: Zod): Doubt[] {
  return variantsOf(schema).flatMap((variant) => factsOf(variant).doubts);
}

export function doubtsBelow(root: Zod): Doubt[] {
  return [...schemasBelow(root)].flatMap(doubtsOf);
}

/**
 * The first thing in a schema that could not be read and could affect an annotation. In a schema
 * with none, that takes a doubt which `isNear` one.
 */
export function decisiveDoubt(root: Zod, isNear: (doubt: Doubt) => boolean): Doubt | undefined {
  const doubts = doubtsBelow(root);
  if (doubts.length === 0) return undefined;
  const risky = (isAnnotated(root) ? doubts : doubts.filter(isNear)).find((doubt) =>
    doubt.mayAnnotate(),
  );
  if (risky) return risky;
  for (const schema of schemasBelow(root)) {
    const doubt = [...peersOf(schema)].flatMap(doubtsOf).find(({ isBeside }) => !isBeside);
    if (doubt && isAnnotated(schema)) return doubt;
  }
  return undefined;
}

/** How many schemas are emitted when every use is written out. It can be exponential. */
export function expandedSize(root: Zod): number {
  const sizes = new Map<Zod, number>();
  function sizeOf(schema: Zod): number {
    if (!sizes.has(schema)) {
      sizes.set(schema, 1);
      sizes.set(
        schema,
        edgesOf(schema).reduce((sum, { child }) => sum + sizeOf(child), weightOf(schema)),
      );
    }
    return sizes.get(schema)!;
  }
  return sizeOf(root);
}

const CHARACTERS_PER_PART = 200;

/** Long texts and lists are written out at every use as well. */
function weightOf(schema: Zod): number {
  const { entries, values, description } = defOf(schema);
  const data = [
    metaOf(schema),
    entries,
    values,
    description,
    kindOf(schema) === 'default' && defOf(schema).defaultValue,
  ];
  const text = JSON.stringify(data, (_, part: unknown) =>
    typeof part === 'bigint' || looksLikeZod(part) ? 0 : part,
  );
  return 1 + Math.floor(text.length / CHARACTERS_PER_PART);
}
