import { formatPath } from '../../../analyze/routes.js';
import type { Path } from '../../../analyze/schema.js';
import type { Edit } from '../../language.js';
import type { Machine } from '../evaluate/machine.js';
import { nameOf, type Slot, type UserFunction } from '../evaluate/values.js';
import { textOf } from '../python/ast.js';
import { addArguments, ownCall, writtenType, type Written } from './declaration.js';
import type { Project } from './project.js';
import { cite, RefusalError } from './refusal.js';
import { insert, replace } from './text.js';
import { passesNull, typeOf } from './types.js';
import { wrappersOf } from './uses.js';

/** The edits that write a default, and the arguments that a `Field` still needs for it. */
export interface NullDefault {
  readonly edits: readonly Edit[];
  readonly keywords: readonly string[];
}

/** What also offer a tool's function as a route, a command, a prompt or a resource. */
const OTHER_DOORS =
  /^[\w.]+\.(get|post|put|patch|delete|(add_)?((api_)?route|command|prompt|resource))\b/;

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

/** A default in the signature, or a marker that supplies one, would apply to every way into the function. */
export function checkDoors(
  { references, workspace }: Project,
  { definition }: UserFunction,
  path: Path,
  slot: Slot,
): void {
  const door = wrappersOf(references, definition).find((each) => OTHER_DOORS.test(textOf(each)));
  if (!door) return;
  const where = formatPath(path);
  throw new RefusalError(
    `${where} needs the default None, which would also apply to ${cite(workspace, door)}.`,
    `Give ${where} that default yourself if it is right there too, or give the tool a function of its own.`,
    slot.span,
  );
}

/**
 * Makes leaving a parameter out the same as sending null. Pydantic does not validate a default, so
 * it is told to wherever null would meet a validator. `star` is where keyword-only ones will begin.
 */
export function defaultParameter(
  { machine }: Project,
  { definition }: UserFunction,
  slot: Slot,
  star: number | undefined,
): NullDefault {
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
