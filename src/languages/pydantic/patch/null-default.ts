import type { Edit } from '../../language.js';
import { slotsOf } from '../evaluate/classes.js';
import type { Machine } from '../evaluate/machine.js';
import { nameOf, type Class, type Slot, type UserFunction } from '../evaluate/values.js';
import { kindOf } from '../schema/classes.js';
import type { Written } from './declaration.js';
import { appendItem, insert, replace } from './text.js';

const FIELD = /^(pydantic\.Field|dataclasses\.field)$/;

/**
 * Gives a field or a parameter the default None, after `=` or in a `Field` that it has. Undefined
 * where its `Annotated` needs a new `Field` for that.
 */
export function plainDefault(
  machine: Machine,
  { slot, declaration, type }: Written,
  holder: Class | UserFunction,
): Edit[] | undefined {
  const { source, value, end } = declaration;
  if (value?.kind === 'ellipsis') return [replace(value, 'None')];
  const isBlocked =
    holder.kind === 'class'
      ? precedesRequired(machine, holder, slot.name)
      : !value &&
        holder.definition.parameters.some(
          (each) => each.start > declaration.start && each.mode === 'positional' && !each.value,
        );
  if (!value && !isBlocked) return [insert(source, end, ' = None')];

  const metadata = type?.kind === 'subscript' ? type.items.slice(1).map((item) => item.value) : [];
  const field = [...metadata, isBlocked ? undefined : value]
    .filter((each) => each?.kind === 'call')
    .findLast(({ callee }) => FIELD.test(nameOf(machine.evaluate(callee, slot.scope))));
  if (!field) return undefined;
  const ellipsis = field.items.find(
    (item) => item.value.kind === 'ellipsis' && (item.keyword ?? 'default') === 'default',
  );
  if (ellipsis) return [replace(ellipsis, 'default=None')];
  const last = field.items.at(-1);
  return last
    ? appendItem(last, field.end, 'default=None')
    : [insert(source, field.end - 1, 'default=None')];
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
  if (!FIELD.test(nameOf(assigned))) return assigned === undefined;
  const { keywords } = assigned as { keywords: ReadonlyMap<string, unknown> };
  return !keywords.has('default') && !keywords.has('default_factory');
}
