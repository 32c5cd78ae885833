import { spend } from '../evaluate/limits.js';
import { newList, newRecord, type Machine } from '../evaluate/machine.js';
import { toData } from '../evaluate/containers.js';
import { Closure, isPrimitive, Native, type Value } from '../evaluate/values.js';
import type { TS } from '../syntax.js';
import { admit, factsOf, isZod, looksLikeZod, type Library } from './model.js';

/** Something of zod's that evaluated code can hand back to zod, and do nothing else with. */
export class Sealed {
  constructor(readonly raw: unknown) {}
}

/** A value of zod's as evaluated code sees it. */
export function fromZod(machine: Machine, raw: unknown, library: Library, node: TS.Node): Value {
  spend(machine);
  if (typeof raw === 'function') return new Sealed(raw);
  if (isPrimitive(raw) || raw instanceof RegExp) return raw;
  if (looksLikeZod(raw)) return factsOf(admit(raw, library)).standsFor ?? raw;
  if (Array.isArray(raw))
    return newList(
      machine,
      node,
      raw.map((item) => fromZod(machine, item, library, node)),
    );
  if (![null, Object.prototype].includes(Object.getPrototypeOf(raw) as object | null))
    return new Sealed(raw);
  const record = newRecord(machine, node);
  for (const [key, item] of Object.entries(raw as object))
    record[key] = fromZod(machine, item, library, node);
  return record;
}

/** Stands in for a callback, which only matters when values are validated. */
export const inert = (): boolean => true;

/** A value as zod gets it. `unknown` says what stands in for each part that cannot be read. */
export function toZod(
  machine: Machine,
  value: Value,
  node: TS.Node,
  unknown: (part: Value, path: readonly string[], isGap: boolean) => unknown,
): unknown {
  return toData(machine, value, node, (part, path, isGap) => {
    if (isZod(part) || part instanceof RegExp) return part;
    if (part instanceof Sealed) return part.raw;
    return part instanceof Closure || part instanceof Native ? inert : unknown(part, path, isGap);
  });
}
