import { append } from '../../../collections.js';
import type { TS } from '../syntax.js';
import { adopt, elementsOf, exactData, recordOf } from './containers.js';
import { newCollection } from './collections.js';
import { LIMITS } from './limits.js';
import { newList, newRecord, type Machine } from './machine.js';
import {
  assign,
  identity,
  OBJECT,
  ownMethod,
  perChoice,
  proxy,
  REFLECT,
  type Builtin,
} from './objects.js';
import { joinText, truthOf } from './operators.js';
import {
  computed,
  force,
  isPrimitive,
  isRecord,
  Namespace,
  Native,
  Unknown,
  unreadable,
  type Call,
  type Value,
} from './values.js';

const clone: Builtin = (machine, [value], node) => {
  if (Array.isArray(value))
    return newList(
      machine,
      node,
      value.map((item) => clone(machine, [force(item)], node)),
    );
  if (!isRecord(value)) return value;
  const copy = assign(machine, [newRecord(machine, node), value], node) as typeof value;
  for (const key of Object.keys(copy)) copy[key] = clone(machine, [force(copy[key])], node);
  return copy;
};

const stringify: Builtin = (machine, [value, ...options], node) => {
  const exact = options.length === 0 ? exactData(machine, value, node) : undefined;
  const text =
    exact &&
    JSON.stringify(exact.data, (_, part: unknown) => (typeof part === 'bigint' ? null : part));
  if (text === undefined || text.length > LIMITS.length) return computed(node, [value]);
  machine.stringified.set(text, value);
  return text;
};

const parseJson: Builtin = (machine, [text], node) => {
  if (typeof text !== 'string') return unreadable(node, [text]);
  const original = machine.stringified.get(text);
  if (original !== undefined) return clone(machine, [original], node);
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    return unreadable(node, [text], 'is not JSON');
  }
  const value = adopt(machine, data, node);
  append(machine.parsed, text, value);
  return value;
};

const arrayFrom: Builtin = (machine, [source, map], node) => {
  const length = isRecord(source) ? source.length : undefined;
  if (typeof length === 'number' && !(length <= LIMITS.iterations))
    return computed(node, [map], 'is too long');
  const list = newList(
    machine,
    node,
    typeof length === 'number' ? Array.from({ length }) : elementsOf(source, node),
  );
  return map === undefined
    ? list
    : machine.call(machine.member(list, 'map', node), { node, args: [map] });
};

function numeric(operation: (...numbers: number[]) => number): Builtin {
  return (_, args, node) =>
    args.every(isPrimitive) ? operation(...args.map(Number)) : computed(node);
}

const GLOBALS: Readonly<Record<string, Builtin | Readonly<Record<string, Builtin | number>>>> = {
  Object: OBJECT,
  Reflect: REFLECT,
  Proxy: proxy,
  Array: {
    from: arrayFrom,
    isArray: perChoice((_, [value], node) =>
      value instanceof Unknown ? computed(node) : Array.isArray(value),
    ),
  },
  JSON: { stringify, parse: parseJson },
  Promise: { resolve: identity, all: identity },
  Math: Object.fromEntries(
    (['min', 'max', 'pow', 'floor', 'ceil', 'round', 'abs'] as const).map((name) => [
      name,
      numeric(Math[name]),
    ]),
  ),
  Number: {
    MAX_SAFE_INTEGER: Number.MAX_SAFE_INTEGER,
    MIN_SAFE_INTEGER: Number.MIN_SAFE_INTEGER,
    MAX_VALUE: Number.MAX_VALUE,
  },
  String: (machine, [value], node) => joinText(machine, [value], node),
  Boolean: (_, [value], node) => truthOf(value) ?? computed(node),
  structuredClone: clone,
  Map: (machine, [entries], node) => newCollection(machine, 'map', entries, node),
  WeakMap: (machine, [entries], node) => newCollection(machine, 'map', entries, node),
  Set: (machine, [items], node) => newCollection(machine, 'set', items, node),
};

const CONSTANTS: Readonly<Record<string, Value>> = { undefined, NaN, Infinity };

/** The few globals that only compute. Any other, such as `process` or `eval`, is unknown. */
export function globalNamed(machine: Machine, node: TS.Identifier): Value {
  const name = node.text;
  if (Object.hasOwn(CONSTANTS, name)) return CONSTANTS[name];
  if (!Object.hasOwn(GLOBALS, name)) return new Unknown(unreadable(node).cause, [], name);

  const native = (builtin: Builtin): Native =>
    new Native((site: Call) => builtin(machine, site.args.map(force), site.node));
  const global = GLOBALS[name]!;
  if (typeof global === 'function') return native(global);
  return new Namespace((key, at) => {
    if (global === OBJECT && key === 'prototype')
      return recordOf(machine, at, [['hasOwnProperty', ownMethod(machine)]]);
    if (!Object.hasOwn(global, key)) return new Unknown(unreadable(at).cause, [], key);
    const found = global[key]!;
    return typeof found === 'function' ? native(found) : found;
  });
}
