import { copyMembers } from '../evaluate/containers.js';
import { newList, newRecord, type Machine } from '../evaluate/machine.js';
import { choicesOf, containerOf, force, isRecord, type Value } from '../evaluate/values.js';
import { carriesAnnotation, holdsAnnotation } from './contents.js';
import { isZod } from './model.js';
import type { Role } from './signatures.js';

/** With more combinations than this, the schemas that conditions choose stay unknown. */
const MAX_COMBINATIONS = 16;

/** The schemas that a condition chooses among, if one of them is annotated. */
function schemasOf(value: Value): readonly Value[] {
  const choices = choicesOf(value).map(force);
  const isChoice = choices.length > 1 && choices.every(isZod) && choices.some(carriesAnnotation);
  return isChoice ? choices : [value];
}

function combinations(options: readonly (readonly Value[])[]): Value[][] | undefined {
  const count = options.reduce((product, { length }) => product * length, 1);
  if (count === 1 || count > MAX_COMBINATIONS) return undefined;
  return options.reduce<Value[][]>(
    (heads, choices) => heads.flatMap((head) => choices.map((choice) => [...head, choice])),
    [[]],
  );
}

/**
 * The forms that a schema or a shape takes under conditions that cannot be decided.
 *
 * @example
 * // { zone: wide ? Zone.nullish() : Zone, id } → [{ zone: Zone.nullish(), id }, { zone: Zone, id }]
 */
export function formsOf(machine: Machine, value: Value): readonly Value[] {
  const shapes = choicesOf(value).map(force);
  if (shapes.length > 1 && shapes.every(isRecord) && holdsAnnotation(machine, value))
    return shapes.flatMap((shape) => formsOf(machine, shape));
  if (Array.isArray(value) && containerOf(value)!.gaps.length === 0) {
    const { node } = containerOf(value)!;
    return (
      combinations(value.map(schemasOf))?.map((items) => newList(machine, node, items)) ?? [value]
    );
  }
  if (!isRecord(value)) return schemasOf(value);
  const keys = Object.keys(value);
  const { node } = containerOf(value)!;
  const forms = combinations(keys.map((key) => schemasOf(value[key])))?.map((members) => {
    const form = newRecord(machine, node);
    copyMembers(machine, form, value, node);
    for (const [index, key] of keys.entries()) {
      if (form[key] === members[index]) continue;
      form[key] = members[index];
      // The condition is no place to edit one of its branches.
      containerOf(form)!.origins.delete(key);
    }
    return form;
  });
  return forms ?? [value];
}

/** The same for a builder's arguments. Undefined if they have one form. */
export function argumentForms(
  machine: Machine,
  roles: readonly Role[],
  args: readonly Value[],
): Value[][] | undefined {
  return combinations(
    args.map((arg, index) => (roles[index] === 'data' ? choicesOf(arg) : formsOf(machine, arg))),
  );
}
