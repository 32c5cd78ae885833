import type { Edit } from '../../language.js';
import { slotsOf } from '../evaluate/classes.js';
import type { Machine } from '../evaluate/machine.js';
import { nameOf, type Class, type Slot, type UserFunction } from '../evaluate/values.js';
import type { Declaration } from '../python/ast.js';
import { kindOf } from '../schema/classes.js';
import { appendItem, insert, replace } from './text.js';

/**
 * Gives a field or a parameter the default None in the usual way. Undefined where that cannot be
 * written, and the default has to go into its `Annotated` instead.
 */
export function plainDefault(
  machine: Machine,
  { scope, name }: Slot,
  declaration: Declaration,
  holder: Class | UserFunction,
): Edit[] | undefined {
  const { source, value, end } = declaration;
  if (value?.kind === 'ellipsis') return [replace(value, 'None')];
  if (holder.kind === 'class' && precedesRequired(machine, holder, name)) return undefined;
  if (!value) {
    const parameters = holder.kind === 'function' ? holder.definition.parameters : [];
    const later = parameters.filter(({ start }) => start >= declaration.start);
    const blocked = later.slice(1).some((each) => each.mode === 'positional' && !each.value);
    return blocked ? undefined : [insert(source, end, ' = None')];
  }
  const isField =
    value.kind === 'call' &&
    /^(pydantic\.Field|dataclasses\.field)$/.test(nameOf(machine.evaluate(value.callee, scope)));
  if (!isField) return undefined;
  const ellipsis = value.items.find(
    (item) => item.value.kind === 'ellipsis' && (item.keyword ?? 'default') === 'default',
  );
  if (ellipsis) return [replace(ellipsis, 'default=None')];
  const last = value.items.at(-1);
  return last
    ? appendItem(last, value.end, 'default=None')
    : [insert(source, value.end - 1, 'default=None')];
}

/** In a dataclass, as in a signature, no required field may follow one with a default. */
function precedesRequired(machine: Machine, owner: Class, name: string): boolean {
  if (kindOf(owner) !== 'dataclass') return false;
  return machine.classes
    .filter(({ lineage }) => lineage.includes(owner))
    .some((each) => {
      const slots = [...slotsOf(each).values()].map(({ slot }) => slot);
      return slots.slice(slots.findIndex((slot) => slot.name === name) + 1).some(isRequired);
    });
}

function isRequired({ value }: Slot): boolean {
  const assigned = value?.();
  if (!/^(pydantic\.Field|dataclasses\.field)$/.test(nameOf(assigned)))
    return assigned === undefined;
  const { keywords } = assigned as { keywords: ReadonlyMap<string, unknown> };
  return !keywords.has('default') && !keywords.has('default_factory');
}
