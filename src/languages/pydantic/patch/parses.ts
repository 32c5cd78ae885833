import { textOf, type Expression, type FunctionDefinition } from '../python/ast.js';
import type { Setting } from './references.js';
import { isInside, lastName } from './syntax.js';
import { callAt } from './uses.js';

/** Where a low-level server parses a call with a model: `Site(**arguments)`, `Site.model_validate(arguments)`. */
export interface Parse {
  readonly handler: FunctionDefinition;
  readonly call: Expression;
  /** The arguments of the tool's call. */
  readonly given: Expression;
}

/** The parse that the model at `setting` makes, if it is that of a call's arguments. */
export function parseAt(setting: Setting): Parse | undefined {
  const handler = setting.statements.findLast((each) => each.kind === 'function');
  const isMethod = lastName(setting.expressions.at(-2)) === 'model_validate';
  const call = callAt({
    ...setting,
    expressions: setting.expressions.slice(0, isMethod ? -1 : undefined),
  });
  const [item, more] = call?.items ?? [];
  if (!handler || !call || !item || (more && !isMethod)) return undefined;
  if (item.spread !== (isMethod ? undefined : '**') || !isInside(call, handler)) return undefined;
  return /\barguments\b/.test(textOf(item)) ? { handler, call, given: item.value } : undefined;
}

/** Whether the handler also takes the key from the arguments as they came, where it may now be missing. */
export function readsKey({ handler }: Parse, key: string): boolean {
  const text = textOf(handler);
  return text.includes(`["${key}"]`) || text.includes(`['${key}']`);
}
