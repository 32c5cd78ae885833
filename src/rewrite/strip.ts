import { quote } from '../analyze/finding.js';
import type { Position } from '../analyze/positions.js';
import { keyOfName } from '../analyze/rules/unique.js';
import { ANNOTATION } from '../analyze/schema.js';
import { argumentsNamed } from './arguments.js';
import type { Context } from './context.js';
import type { Refusal, Step } from './types.js';

/** Whether the header with this key is wanted of the tool, and so cannot be given up. */
export function isWanted({ options: { wanted = [] }, root }: Context, key: unknown): boolean {
  return wanted.some(
    ({ name, path }) => keyOfName(name) === key && argumentsNamed(root, path.join('.')).length > 0,
  );
}

export function strippable(refusal: Refusal): Refusal {
  return { ...refusal, liftedBy: { option: 'stripUnfixable' } };
}

export function strip({ schema, pointer }: Position): Step {
  const name = quote(schema[ANNOTATION]);
  const message = `remove ${name} from #${pointer}`;
  const cost = `The header ${name} is never sent.`;
  return { kind: 'strip', level: 'default', pointer, message, cost };
}
