import { finding, quote, type Finding } from '../finding.js';
import type { Position } from '../positions.js';
import { ANNOTATION, listOf, type Pointer, type Schema } from '../schema.js';

export interface Spelled {
  /** How the number at a pointer is written, since JavaScript rounds large integers. */
  literal?(pointer: Pointer): string | undefined;
}

export interface UnsafeLiteral {
  readonly keyword: (typeof DECIDING)[number];
  /** From the schema that holds it. */
  readonly pointer: Pointer;
  readonly value: number;
}

const DECIDING = ['const', 'enum', 'default', 'minimum', 'maximum'] as const;

export function unsafeLiterals(schema: Schema): UnsafeLiteral[] {
  const found: UnsafeLiteral[] = [];
  for (const keyword of DECIDING) {
    const value = schema[keyword];
    if (isUnsafe(value)) found.push({ keyword, pointer: `/${keyword}`, value: value as number });
    if (keyword !== 'enum' || !Array.isArray(value)) continue;
    for (const [index, item] of value.entries()) {
      if (isUnsafe(item)) found.push({ keyword, pointer: `/enum/${index}`, value: item as number });
    }
  }
  return found;
}

/** Clause 6. A gateway that reads a larger integer as a double would route on another value. */
export function checkSafeInteger(site: Position, source?: Spelled): Finding | undefined {
  const { schema, pointer } = site;
  if (schema.type !== 'integer' && !listOf(schema.type).includes('integer')) return undefined;
  const first = unsafeLiterals(schema)[0];
  if (!first) return undefined;
  const literal = source?.literal?.(pointer + first.pointer) ?? String(first.value);
  const message =
    `${quote(schema[ANNOTATION])} is on an integer whose ${first.keyword} has ${literal}. ` +
    `A header's integer must stay within ±${Number.MAX_SAFE_INTEGER}.`;
  return finding('unsafe-integer', message, pointer, first.keyword);
}

export function isUnsafe(value: unknown): boolean {
  return typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;
}
