import type { TS } from '../syntax.js';
import { factsOf, kindOf, type Zod } from './model.js';
import { schemasBelow } from './survey.js';

/** Why zod cannot give a JSON Schema, and the call that is the cause. */
export interface Unrepresentable {
  readonly message: string;
  readonly node: TS.Node | undefined;
}

/** The kinds that JSON has no form for. A transform has none as an output. */
const KINDS = new Set('date bigint symbol undefined void nan custom map set function'.split(' '));
const REMEDIES: Readonly<Record<string, string>> = {
  date: 'Take the date as text, with z.iso.datetime().',
  bigint: 'Take the number as z.int(), or as text.',
  transform: 'Say what it gives, with .pipe().',
};

/** Text that may make such a schema, or any of zod 3. */
export const MAY_BE_UNREPRESENTABLE =
  /\b(?:z|zod|coerce)\s*\.(?:date|bigint|symbol|undefined|void|nan|custom|instanceof|map|set)[(<]|['"]zod\/v3['"]/;

/** Asks zod, through `convert`, but only about a schema that has a part of such a kind. */
export function findUnrepresentable(
  root: Zod,
  isOutput: boolean,
  convert: () => unknown,
): Unrepresentable | undefined {
  const culprit = [...schemasBelow(root, ({ kind }) => isOutput || kind !== 'hidden')].find(
    (schema) => KINDS.has(kindOf(schema)) || (isOutput && kindOf(schema) === 'transform'),
  );
  if (!culprit) return undefined;
  try {
    convert();
    return undefined;
  } catch (error) {
    const { message } = error as Error;
    if (!message.includes('cannot be represented')) throw error;
    const remedy = REMEDIES[kindOf(culprit)] ?? 'Describe the value as JSON has it.';
    return {
      message: `zod throws "${message}". ${remedy}`,
      node: factsOf(culprit).made?.call.node,
    };
  }
}
