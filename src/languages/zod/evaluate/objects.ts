import type { TS } from '../syntax.js';
import { copyMembers, elementsOf, keysOf, partOf, recordOf, setMember } from './containers.js';
import { newList, newRecord, type Machine } from './machine.js';
import {
  choicesOf,
  Closure,
  computed,
  containerOf,
  either,
  force,
  Getter,
  isPrimitive,
  isRecord,
  Namespace,
  Native,
  Unknown,
  unreadable,
  type Value,
} from './values.js';

/** A global function, which gets its arguments forced. */
export type Builtin = (machine: Machine, args: readonly Value[], node: TS.Node) => Value;

export const identity: Builtin = (_, [value]) => value;

/** Applies a function to each value that its first argument may be. */
export function perChoice(builtin: Builtin): Builtin {
  return (machine, [first, ...rest], node) =>
    either(
      node,
      choicesOf(first).map((one) => builtin(machine, [force(one), ...rest], node)),
    );
}

function listing(
  pick: (machine: Machine, key: Value, value: () => Value, node: TS.Node) => Value,
): Builtin {
  return perChoice((machine, [object], node) => {
    const keys = keysOf(object);
    const gaps = keys
      ? (containerOf(object)?.gaps ?? [])
      : [object instanceof Unknown ? object : unreadable(node, [object])];
    return newList(machine, node, [
      ...(keys ?? []).map((key) => {
        const item = pick(machine, key, () => machine.member(object, key, node), node);
        const origin = containerOf(object)?.origins.get(key);
        if (origin && containerOf(item)?.node === node) containerOf(item)!.origins.set('1', origin);
        return item;
      }),
      ...gaps.map((gap) => partOf(gap)),
    ]);
  });
}

const keys = listing((_, key) => key);

const fromEntries: Builtin = (machine, [entries], node) => {
  const record = newRecord(machine, node);
  for (const entry of elementsOf(entries, node).flatMap(choicesOf)) {
    const [key, value] = ['0', '1'].map((index) => machine.member(entry, index, node));
    const origin = containerOf(entry)?.origins.get('1');
    setMember(machine, record, force(key), value, origin ?? { node, spreads: [] });
    if (!origin && isPrimitive(key)) containerOf(record)!.origins.delete(String(key));
  }
  machine.observer.record(record);
  return record;
};

export const assign: Builtin = (machine, [target, ...sources], node) => {
  if (isRecord(target)) {
    for (const source of sources) copyMembers(machine, target, source, node);
    return target;
  }
  const members = assign(machine, [newRecord(machine, node), ...sources], node) as object;
  for (const [key, value] of Object.entries(members))
    setMember(machine, target, key, value, { node, spreads: [] });
  return target instanceof Closure ? target : unreadable(node, [target, ...sources]);
};

const set: Builtin = (machine, [target, key, value], node) => {
  setMember(machine, target, key, value, { node, spreads: [] });
  return true;
};

const defineProperty: Builtin = (machine, [target, key, descriptor], node) => {
  const get = force(machine.member(descriptor, 'get', node));
  const value =
    get instanceof Closure ? new Getter(get) : machine.member(descriptor, 'value', node);
  set(machine, [target, key, value], node);
  return target;
};

const hasOwn: Builtin = (_, [target, key], node) => {
  const known = isPrimitive(key) ? keysOf(target) : undefined;
  if (known?.includes(String(key))) return true;
  return known && !containerOf(target)?.gaps.length ? false : computed(node);
};

/** `hasOwnProperty`, the one method that every record has. */
export function ownMethod(machine: Machine): Native {
  return new Native(({ self, args, node }) => hasOwn(machine, [force(self), force(args[0])], node));
}

const describe: Builtin = (machine, [target, key], node) => {
  const isOwn = hasOwn(machine, [target, key], node);
  if (isOwn !== true) return isOwn === false ? undefined : isOwn;
  const stored = isRecord(target) ? target[String(key)] : machine.member(target, String(key), node);
  return recordOf(machine, node, [
    stored instanceof Getter ? ['get', stored.closure] : ['value', stored],
    ...['enumerable', 'configurable', 'writable'].map((flag) => [flag, true] as const),
  ]);
};

/** Values have no prototypes, so an object gets a copy of what it would inherit. */
const create: Builtin = (machine, [base], node) =>
  assign(machine, [newRecord(machine, node), base], node);

/** A proxy whose `get` is in sight, as one around a server is. Its other traps are not run. */
export const proxy: Builtin = (machine, [target, traps], node) => {
  const get = isRecord(traps) && force(traps.get);
  if (!(get instanceof Closure)) return unreadable(node, [target, traps]);
  return new Namespace(
    (key, at) => machine.call(get, { node: at, args: [target, key, target] }),
    () => keysOf(target) ?? [],
    () => [target, get],
  );
};

export const OBJECT: Readonly<Record<string, Builtin>> = {
  keys,
  getOwnPropertyNames: keys,
  values: listing((_, __, value) => value()),
  entries: listing((machine, key, value, node) => newList(machine, node, [key, value()])),
  fromEntries,
  assign,
  freeze: identity,
  seal: identity,
  create,
  getPrototypeOf: (machine, [value], node) =>
    keysOf(value) ? newRecord(machine, node) : computed(node),
  defineProperty,
  getOwnPropertyDescriptor: describe,
  hasOwn,
};

export const REFLECT: Readonly<Record<string, Builtin>> = {
  ownKeys: keys,
  has: hasOwn,
  get: (machine, [target, key], node) =>
    isPrimitive(key) ? machine.member(target, String(key), node) : unreadable(node, [target]),
  set,
};
