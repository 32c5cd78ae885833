import { isZod } from '../builders/model.js';
import { schemaMember } from '../builders/schema-members.js';
import type { TS } from '../syntax.js';
import { defer } from './calls.js';
import { partOf } from './containers.js';
import { listMethod } from './lists.js';
import type { Machine } from './machine.js';
import { textMethod } from './texts.js';
import {
  Closure,
  computed,
  containerOf,
  Deferred,
  either,
  force,
  Getter,
  Namespace,
  Native,
  Unknown,
  unreadable,
  type Members,
  type Value,
} from './values.js';

export function member(machine: Machine, owner: Value, key: string, node: TS.Node): Value {
  if (owner instanceof Deferred)
    return defer(machine, () => member(machine, owner.value, key, node));
  const value = storedMember(machine, owner, key, node);
  if (value instanceof Getter) return machine.call(value.closure, { node, args: [] });
  // Promises are read as the values that they give, as `await` is.
  if (key === 'then' && value === undefined) {
    return new Native(({ args }) => machine.call(args[0], { node, args: [owner] }));
  }
  return value;
}

function storedMember(machine: Machine, owner: Value, key: string, node: TS.Node): Value {
  if (owner instanceof Namespace) return owner.get(key, node);
  if (isZod(owner)) return schemaMember(machine, owner, key, node);
  if (owner instanceof Unknown) {
    if (!owner.isChoice) return partOf(owner, key);
    const present = owner.holds.filter((choice) => choice !== undefined && choice !== null);
    const members = present.map((choice) => member(machine, choice, key, node));
    return either(
      owner.cause.node,
      present.length < owner.holds.length ? [...members, undefined] : members,
    );
  }

  const container = containerOf(owner);
  if (container) {
    const isLength = Array.isArray(owner) && key === 'length';
    if (isLength && (container.gaps.length > 0 || owner.some((item) => item instanceof Unknown))) {
      return computed(node);
    }
    if (Object.hasOwn(owner as object, key)) return (owner as Members)[key];
    if (Array.isArray(owner) && !/^\d+$/.test(key)) return listMethod(machine, owner, key, node);
    const [gap] = container.gaps;
    return gap && new Unknown(gap.cause, container.gaps, key);
  }

  if (typeof owner === 'string') return textMethod(machine, owner, key, node);
  if (owner instanceof Closure || owner instanceof Native)
    return functionMember(machine, owner, key, node);
  if (owner instanceof RegExp && (key === 'source' || key === 'flags')) return owner[key];
  // The program would throw here, unless code that is out of sight has set the value by now.
  if (owner === undefined || owner === null) return new Unknown(unreadable(node).cause, [], key);
  return computed(node);
}

function functionMember(
  machine: Machine,
  owner: Closure | Native,
  key: string,
  node: TS.Node,
): Value {
  if (owner instanceof Closure && key in owner.members) return owner.members[key];
  if (key === 'call') {
    return new Native((site) =>
      machine.call(owner, { node: site.node, self: site.args[0], args: site.args.slice(1) }),
    );
  }
  if (key === 'bind') {
    return new Native(
      ({ args: [self, ...bound] }) =>
        new Native((site) =>
          machine.call(owner, { node: site.node, self, args: [...bound, ...site.args] }),
        ),
    );
  }
  const base = owner instanceof Closure ? force(owner.base) : undefined;
  return base === undefined ? unreadable(node, [owner]) : member(machine, base, key, node);
}
