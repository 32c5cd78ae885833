import { isLikeAnnotation, type Schema } from './schema.js';

/** Levels of objects and arrays, and links in a chain of references. */
export const MAX_DEPTH = 256;
/** Objects and arrays in one schema, before or after a fix. */
export const MAX_CONTAINERS = 500_000;

/** Input past a stated limit. */
export class LimitError extends Error {
  override readonly name = 'LimitError';
}

export function tooDeep(): LimitError {
  return new LimitError(`nested more than ${MAX_DEPTH} levels deep, which is the limit`);
}

export function tooLarge(): LimitError {
  return new LimitError(`larger than ${MAX_CONTAINERS} objects and arrays, which is the limit`);
}

export function tooFar(): LimitError {
  return new LimitError(
    `more than ${MAX_DEPTH} references and properties deep, which is the limit`,
  );
}

/**
 * Counts the annotation's key wherever it stands, in data and misspelt too. Everything that follows
 * recurses freely, so this is also where a value is held to the limits.
 */
export function countAnnotationKeys(root: unknown): number {
  let keys = 0;
  let containers = 0;
  const visit = (container: object, depth: number): void => {
    if (depth > MAX_DEPTH) throw tooDeep();
    if (++containers > MAX_CONTAINERS) throw tooLarge();
    if (Array.isArray(container)) {
      for (const item of container) if (typeof item === 'object' && item) visit(item, depth + 1);
      return;
    }
    for (const key in container) {
      if (isLikeAnnotation(key)) keys++;
      const member = (container as Schema)[key];
      if (typeof member === 'object' && member) visit(member, depth + 1);
    }
  };
  if (typeof root === 'object' && root) visit(root, 1);
  return keys;
}
