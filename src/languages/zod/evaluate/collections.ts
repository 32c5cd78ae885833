import type { TS } from '../syntax.js';
import { elementsOf, ITERATE } from './containers.js';
import { mayStore, newList, noteSometimes, type Machine } from './machine.js';
import {
  choicesOf,
  computed,
  either,
  force,
  lookup,
  Namespace,
  Native,
  Unknown,
  type Value,
} from './values.js';

/** Up to this many entries are all tried for a key that is not known. */
const FEW = 4;

/** A `Map` or a `Set`. Entries that are only sometimes added are read as being there. */
export function newCollection(
  machine: Machine,
  kind: 'map' | 'set',
  initial: Value,
  node: TS.Node,
): Value {
  const entries = new Map<Value, Value>();
  const { probe, region } = machine;
  let hasUnknownKey = false;
  const isDecided = (key: Value): boolean =>
    entries.has(key) || entries.size === 0 || !(hasUnknownKey || key instanceof Unknown);
  const add = (key: Value, value: Value): Value => {
    if (!mayStore(machine, self, probe, value) || !mayStore(machine, self, probe, key)) return self;
    if (kind === 'set' && region !== machine.region) noteSometimes(machine, [key]);
    for (const one of kind === 'map' ? choicesOf(key) : [key]) {
      hasUnknownKey ||= one instanceof Unknown;
      const isSure = one === key || !entries.has(one);
      entries.set(
        one,
        kind === 'set' ? one : isSure ? value : either(node, [entries.get(one), value]),
      );
    }
    return self;
  };
  const list = (pick: (key: Value, value: Value) => Value): Value[] =>
    newList(
      machine,
      node,
      [...entries].map(([key, value]) => pick(key, value)),
    );
  const values = (): Value[] => list((_, value) => value);
  const pairs = (): Value[] => list((key, value) => newList(machine, node, [key, value]));

  const methods: Record<string, (key: Value, value: Value, at: TS.Node) => Value> = {
    [kind === 'map' ? 'set' : 'add']: add,
    has(key, _, at) {
      const isUnsure = kind === 'set' && entries.has(key) && machine.sometimes.has(key);
      return isDecided(key) && !isUnsure ? entries.has(key) : computed(at);
    },
    get: (key, _, at) => {
      if (choicesOf(key).length > 1)
        return either(
          at,
          choicesOf(key).map((one) => methods.get!(one, undefined, at)),
        );
      if (isDecided(key)) return entries.get(key);
      const candidates = [...entries]
        .filter(([one]) => key instanceof Unknown || one instanceof Unknown)
        .map(([, value]) => value);
      // A cache is the common case, and it gives what was put in or nothing.
      return candidates.length > FEW
        ? lookup(at, self, () => candidates)
        : either(at, [...candidates, undefined]);
    },
    keys: () => list((key) => key),
    values,
    entries: pairs,
    [ITERATE]: kind === 'map' ? pairs : values,
    forEach: (visit) =>
      void list((key, value) => machine.call(visit, { node, args: [value, key] })),
  };
  const self: Namespace = new Namespace(
    (name) => {
      if (!Object.hasOwn(methods, name)) return name === 'then' ? undefined : computed(node);
      return new Native(({ args: [key, value], node: at }) =>
        methods[name]!(force(key), value, at),
      );
    },
    undefined,
    () => [...entries].flat(),
  );
  for (const item of elementsOf(initial, node)) {
    if (kind === 'map')
      add(force(machine.member(item, '0', node)), machine.member(item, '1', node));
    else add(force(item), undefined);
  }
  return self;
}
