import {
  is,
  isCompound,
  nameOf,
  type Class,
  type Member,
  type Slot,
  type Value,
} from './values.js';

/** Where the namespace that a metaclass gets has the class, which has been made by then. */
export const CLASS_CELL = '__classcell__';

export function classOf(base: Value | undefined): Class | undefined {
  if (is(base, 'generic')) return classOf(base.origin);
  return is(base, 'class') ? base : undefined;
}

/** Python's order wherever a class comes after all that derive from it, which real code has. */
export function ancestorsOf(bases: readonly Value[]): Class[] {
  const all = bases.flatMap((base) => classOf(base)?.lineage ?? []);
  return [...new Set(all.reverse())].reverse();
}

/** The bases, however distant, that the project does not define. */
export function outsideBases(of: Class): Value[] {
  return of.lineage.flatMap(({ bases }) => bases.filter((base) => !classOf(base)));
}

export function derivesFrom(of: Class, pattern: RegExp): boolean {
  return outsideBases(of).some((base) => pattern.test(nameOf(base)));
}

export function isModel(of: Class): boolean {
  return derivesFrom(of, /^(pydantic\.(Base|Root)Model|pydantic_settings\.BaseSettings)$/);
}

export function classAttribute(lineage: readonly Class[], name: string): Value | undefined {
  for (const { scope } of lineage) {
    const binding = scope.names.get(name);
    if (binding) return binding.get();
  }
  return undefined;
}

/** The annotated names of a class and its ancestors, each with the class that declares it. */
export function slotsOf(of: Class): Map<string, { slot: Slot; owner: Class }> {
  const slots = new Map<string, { slot: Slot; owner: Class }>();
  for (const owner of of.lineage.toReversed()) {
    for (const slot of owner.slots.values()) slots.set(slot.name, { slot, owner });
  }
  return slots;
}

const members = new WeakMap<Class, readonly Member[]>();

/** Undefined if the class is not an enum. */
export function enumMembers(of: Class): readonly Member[] | undefined {
  if (!derivesFrom(of, /^enum\./)) return undefined;
  let known = members.get(of);
  if (!known) members.set(of, (known = readMembers(of)));
  return known;
}

function readMembers(of: Class): Member[] {
  const isText = derivesFrom(of, /^enum\.StrEnum$/);
  const counts = classAttribute(of.lineage, '_generate_next_value_') === undefined;
  const mixesText = derivesFrom(of, /^builtins\.str$/);
  const mixes = derivesFrom(of, /^(builtins\.(str|int)|enum\.(Str|Int)Enum)$/);
  const found: Member[] = [];
  let last = 0n;
  for (const [name, { get }] of of.scope.names) {
    let value = name.startsWith('_') ? undefined : get();
    if (value === undefined || is(value, 'function') || is(value, 'class')) continue;
    if (nameOf(value) === 'enum.auto' && counts) value = isText ? name.toLowerCase() : last + 1n;
    // The rest of a tuple goes to the enum's own `__new__`.
    if (mixes && is(value, 'list')) value = value.items[0] ?? value;
    if (typeof value === 'bigint') last = value;
    if (mixesText && typeof value === 'bigint') value = String(value);
    found.push({
      kind: 'member',
      of,
      name,
      value,
      isText,
      span: isCompound(value) ? value.span : of.span,
    });
  }
  return found;
}
