import type { Edit } from '../../language.js';
import type { Machine } from '../evaluate/machine.js';
import { nameOf, type Slot, type UserFunction } from '../evaluate/values.js';
import { textOf, type FunctionDefinition, type Span } from '../python/ast.js';
import type { FieldOrigin } from '../schema/node.js';
import { addArguments, ownCall, writtenType, type Written } from './declaration.js';
import type { Project } from './project.js';
import type { Setting } from './references.js';
import { cite, RefusalError } from './refusal.js';
import { indentationOf, insert, newlineOf, removeItem, replace } from './text.js';
import { passesNull, typeOf } from './types.js';
import { callAt } from './uses.js';

/** The edits that write a default, and the arguments that a `Field` still needs for it. */
export interface NullDefault {
  readonly edits: readonly Edit[];
  readonly keywords: readonly string[];
}

/** Decorators that also offer a tool's function as a route, a command, a prompt or a resource. */
const OTHER_DOORS = /^[\w.]+\.(get|post|put|patch|delete|(api_)?route|command|prompt|resource)\b/;

export const FIELD = /^(pydantic\.Field|dataclasses\.field)$/;

/** `isBlocked` says that `= None` cannot stand here, since something required follows. */
export function writeDefault(machine: Machine, written: Written, isBlocked: boolean): NullDefault {
  const { source, value, end } = written.declaration!;
  if (value?.kind === 'ellipsis') return { edits: [replace(value, 'None')], keywords: [] };
  if (!value && !isBlocked) return { edits: [insert(source, end, ' = None')], keywords: [] };

  const call = ownCall(machine, written, FIELD);
  const ellipsis = call?.items.find(
    (item) => item.value.kind === 'ellipsis' && (item.keyword ?? 'default') === 'default',
  );
  if (ellipsis) return { edits: [replace(ellipsis, 'default=None')], keywords: [] };
  if (call && nameOf(machine.evaluate(call.callee, written.scope)) === 'dataclasses.field')
    return { edits: addArguments(call, ['default=None']), keywords: [] };
  return { edits: [], keywords: ['default=None'] };
}

/**
 * Makes leaving a parameter out the same as sending null. Pydantic does not validate a default, so
 * it is told to wherever null would meet a validator. `star` is where keyword-only ones will begin.
 */
export function defaultParameter(
  { machine, workspace }: Project,
  { definition }: UserFunction,
  slot: Slot,
  star: number | undefined,
): NullDefault {
  const door = definition.decorators.find((each) => OTHER_DOORS.test(textOf(each)));
  if (door) {
    throw new RefusalError(
      `${slot.name} needs the default None, which would also apply to ${cite(workspace, door)}.`,
      `Give ${slot.name} that default yourself if it is right there too, or give the tool a function of its own.`,
      slot.span,
    );
  }
  const { start } = slot.span;
  const isBlocked = definition.parameters.some(
    (each) =>
      each.start > start &&
      each.start < (star ?? Infinity) &&
      each.mode === 'positional' &&
      !each.value,
  );
  const { edits, keywords } = writeDefault(machine, writtenType(machine, slot), isBlocked);
  const validation = passesNull(typeOf(machine, slot)) ? [] : ['validate_default=True'];
  return { edits, keywords: [...keywords, ...validation] };
}

/**
 * Pydantic cannot build a call's validator if a required positional parameter follows a default.
 * So the first such one, and those after it, become keyword-only. Servers pass every one by name.
 *
 *     def go(region: str | None, q: str)  →  def go(region: str | None = None, *, q: str)
 */
export function keepOrder(
  { references, workspace }: Project,
  { definition, owner }: UserFunction,
  fields: readonly FieldOrigin[],
  defaulted: ReadonlySet<Slot>,
): { readonly edits: readonly Edit[]; readonly star: number } | undefined {
  const { parameters, source } = definition;
  const first = fields.find(({ slot }) => defaulted.has(slot))?.slot;
  const required = fields.find(
    ({ slot, required: isRequired }) =>
      first && slot.span.start > first.span.start && isRequired && !defaulted.has(slot),
  )?.slot;
  const at = parameters.findIndex(({ start }) => start === required?.span.start);
  const parameter = parameters[at];
  if (!first || parameter?.mode !== 'positional') return undefined;

  const settings = references.to(definition.name, source.file);
  const handedOn = settings.filter((each) => !callAt(each));
  // A function with no decorator is a tool because it is handed on: its one such use is that.
  const isRegistration = ({ expressions }: Setting): boolean => {
    const parent = expressions.at(-2);
    if (definition.decorators.length === 0 && handedOn.length === 1) return true;
    return parent?.kind === 'call' && /tool\b/i.test(textOf(parent.callee));
  };
  const caller = settings.find((setting) => {
    const positional = callAt(setting)?.items.filter(
      ({ keyword, spread }) => !keyword && spread !== '**',
    );
    if (!positional) return !isRegistration(setting);
    return (
      positional.length > at - Number(owner !== undefined) ||
      positional.some(({ spread }) => spread)
    );
  });
  if (caller) {
    throw new RefusalError(
      `${first.name} needs the default None, and the server would not start with the required ${parameter.name} after it. ${cite(workspace, caller.span)} may pass that one by position.`,
      `Move ${first.name} behind the required parameters, or put "*," before ${parameter.name}, and change that call to match.`,
      first.span,
    );
  }
  const indentation = indentationOf(parameter);
  const star = `*,${indentation === undefined ? ' ' : newlineOf(source) + indentation}`;
  const old = starOf(definition);
  const edits = [insert(source, parameter.start, star), ...(old ? [removeItem(old)] : [])];
  return { edits, star: parameter.start };
}

/** The bare `*` before a function's keyword-only parameters. */
function starOf({ parameters, source }: FunctionDefinition): Span | undefined {
  const at = parameters.findIndex(({ mode }) => mode === 'keyword');
  if (at < 1) return undefined;
  const from = parameters[at - 1]!.end;
  const gap = source.text.slice(from, parameters[at]!.start);
  const offset = gap.replace(/#.*/g, (comment) => ' '.repeat(comment.length)).indexOf('*');
  return offset < 0 ? undefined : { source, start: from + offset, end: from + offset + 1 };
}
