import { containerOf, isRecord, type Call, type Members, type Value } from '../evaluate/values.js';
import type { TS } from '../syntax.js';
import type { Zod } from './model.js';
import type { Unrepresentable } from './unrepresentable.js';

/** A call of `z.toJSONSchema` or `zodToJsonSchema`. */
export interface Conversion {
  readonly schema: Zod;
  readonly call: Call;
  readonly result: Members;
  readonly schemaNode: TS.Node | undefined;
  /** The index of the options among the call's arguments. */
  readonly optionsAt: number;
  /** Whether it describes what comes out of the schema, where an argument with a default is required. */
  readonly isOutput: boolean;
  /** Why the call throws, if it does. Its result is then what zod gives when it is told to go on. */
  readonly unlistable: Unrepresentable | undefined;
}

const conversions = new WeakMap<object, Conversion>();

/** The conversion that a JSON Schema comes from, even through a copy. */
export function conversionOf(value: Value): Conversion | undefined {
  const seen = new Set([value]);
  for (const one of seen) {
    const found =
      conversions.get(one as object) ??
      (isRecord(one) ? conversions.get(one.properties as object) : undefined);
    if (found) return found;
    for (const source of containerOf(one)?.sources ?? []) seen.add(source);
  }
  return undefined;
}

export function noteConversion(conversion: Conversion): void {
  const { result } = conversion;
  conversions.set(result, conversion);
  if (isRecord(result.properties)) conversions.set(result.properties, conversion);
}
