import type { TS } from '../syntax.js';
import { elementsOf, partOf } from './containers.js';
import { bounded } from './limits.js';
import { listMethod } from './lists.js';
import type { Machine } from './machine.js';
import { ownMethod } from './objects.js';
import { textMethod } from './texts.js';
import {
  Closure,
  computed,
  containerOf,
  Deferred,
  either,
  force,
  Getter,
  isPutOff,
  Namespace,
  Native,
  Unknown,
  unreadable,
  type Members,
  type Value,
} from './values.js';

export function member(machine: Machine, owner: Value, key: string, node: TS.Node): Value {
  if (owner instanceof Deferred) return deferredMember(machine, owner, key, node);
  const value = storedMember(machine, owner, key, node);
  // Passing an export on is no use of it.
  if (!(owner instanceof Namespace)) machine.observer.read(value);
  if (value instanceof Getter)
    return bounded(machine, node, () => machine.call(value.closure, { node, args: [] }));
  return value === undefined ? promiseMethod(machine, owner, key, node) : value;
}

function deferredMember(machine: Machine, owner: Deferred, key: string, node: TS.Node): Deferred {
  return new Deferred(owner.file, () => member(machine, owner.value, key, node), owner.isReady);
}

/** Promises are read as the values that they give, as `await` is. */
function promiseMethod(machine: Machine, owner: Value, key: string, node: TS.Node): Value {
  if (key === 'then')
    return new Native(({ args }) => machine.call(args[0], { node, args: [owner] }));
  return key === 'catch' || key === 'finally' ? new Native(() => owner) : undefined;
}

function storedMember(machine: Machine, owner: Value, key: string, node: TS.Node): Value {
  if (owner instanceof Unknown) return unknownMember(machine, owner, key, node);
  // Compiled CommonJS asks this of what it requires, and then uses an ES module as it is.
  if (owner instanceof Namespace) return key === '__esModule' ? true : owner.get(key, node);

  const container = containerOf(owner);
  if (container) {
    const isLength = Array.isArray(owner) && key === 'length';
    if (isLength && (container.gaps.length > 0 || owner.some((item) => item instanceof Unknown))) {
      return computed(node);
    }
    if (Object.hasOwn(owner as object, key)) return (owner as Members)[key];
    if (Array.isArray(owner) && !/^\d+$/.test(key)) return listMethod(machine, owner, key);
    if (key === 'hasOwnProperty') return ownMethod(machine);
    const [gap] = container.gaps;
    return gap && Object.assign(new Unknown(gap.cause, container.gaps, key), { owner });
  }

  if (machine.observer.owns(owner)) return machine.observer.member(owner, key, node);
  if (typeof owner === 'string') return textMethod(machine, owner, key, node);
  if (owner instanceof Closure && key in owner.members) return owner.members[key];
  if (owner instanceof Closure || owner instanceof Native) {
    const base = owner instanceof Closure ? force(owner.base) : undefined;
    return (
      functionMethod(machine, owner, key) ??
      (base === undefined ? unreadable(node, [owner]) : member(machine, base, key, node))
    );
  }
  if (owner instanceof RegExp && (key === 'source' || key === 'flags')) return owner[key];
  // The program would throw here, unless code that is out of sight has set the value by now.
  if (owner === undefined || owner === null) return new Unknown(unreadable(node).cause, [], key);
  return computed(node);
}

function unknownMember(machine: Machine, owner: Unknown, key: string, node: TS.Node): Value {
  if (owner.isChoice) {
    const present = owner.holds.filter((choice) => choice !== undefined && choice !== null);
    const members = present.map((choice) => member(machine, choice, key, node));
    return either(
      owner.cause.node,
      present.length < owner.holds.length ? [...members, undefined] : members,
    );
  }
  if (isPutOff(owner) && owner.behind.isReady())
    return member(machine, owner.behind.value, key, node);
  if (owner.assigned?.has(key)) return owner.assigned.get(key);
  if (key === '__esModule' && owner.cause.kind === 'import') return true;
  // `server.registerTool.bind(server)` is still that method.
  const method = owner.owner === undefined ? undefined : functionMethod(machine, owner, key);
  if (method) return method;
  const part = partOf(owner, key);
  part.owner = owner;
  part.behind = owner.behind && deferredMember(machine, owner.behind, key, node);
  return part;
}

function functionMethod(machine: Machine, target: Value, key: string): Native | undefined {
  const native = (run: Native['run']): Native => new Native(run, [target]);
  if (key === 'call')
    return native(({ node, args: [self, ...args] }) => machine.call(target, { node, self, args }));
  if (key === 'apply') {
    return native(({ node, args: [self, list] }) =>
      machine.call(target, { node, self, args: elementsOf(list, node) }),
    );
  }
  if (key !== 'bind') return undefined;
  return native(
    ({ args: [self, ...bound] }) =>
      new Native(
        (site) =>
          machine.call(
            target,
            bound.length > 0
              ? { node: site.node, self, args: [...bound, ...site.args] }
              : { ...site, self },
          ),
        [target, ...bound],
      ),
  );
}
