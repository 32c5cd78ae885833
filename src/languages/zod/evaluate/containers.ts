import type { TS } from '../syntax.js';
import { spend } from './limits.js';
import { isAside, mayStore, newList, newRecord, type Machine } from './machine.js';
import {
  choicesOf,
  Closure,
  containerOf,
  either,
  force,
  isPrimitive,
  isPutOff,
  isRecord,
  Namespace,
  Native,
  Unknown,
  unreadable,
  type Members,
  type Origin,
  type Value,
} from './values.js';

/** What a variable or a member holds after an assignment that may not happen. */
export function overwritten(node: TS.Node, before: Value, after: Value): Value {
  // Something that is set up only in some configurations is read as it is in those.
  return before === undefined && !isPrimitive(after) ? after : either(node, [before, after]);
}

export function setMember(
  machine: Machine,
  target: Value,
  key: Value,
  value: Value,
  origin: Origin,
): void {
  if (isPutOff(target) && machine.observer.matters([value]))
    return setMember(machine, target.behind.value, key, value, origin);
  const name = isPrimitive(key) ? String(key) : undefined;
  machine.observer.store(target, name, value, origin.node);
  if (name !== undefined && !isAside(machine.probe)) {
    if (target instanceof Closure) target.members[name] = value;
    if (target instanceof Unknown) (target.assigned ??= new Map()).set(name, value);
  }
  const container = containerOf(target);
  if (!container || !mayStore(machine, target as object, container.probe, value)) return;
  if (name === undefined)
    return void container.gaps.push(unreadable(origin.node.parent, [key, value]));

  const members = target as Members;
  if (Array.isArray(target)) {
    if (name === 'length' && value === 0 && container.region === machine.region) target.length = 0;
    if (!/^\d+$/.test(name) || Number(name) > target.length) return;
  }
  const isCertain = container.region === machine.region || !Object.hasOwn(members, name);
  members[name] = isCertain ? value : overwritten(origin.node, members[name], value);
  container.origins.set(name, origin);
}

/** The keys of a value, or undefined where not even some of them are known. */
export function keysOf(value: Value): string[] | undefined {
  if (value instanceof Namespace) return value.keys();
  if (containerOf(value)) return Object.keys(value as object);
  return isPrimitive(value) ? [] : undefined;
}

/** Copies members as a spread does. `spread` is the expression, where there is one to patch. */
export function copyMembers(
  machine: Machine,
  target: Members,
  from: Value,
  node: TS.Node,
  spread?: TS.Node,
): void {
  const container = containerOf(target)!;
  if (!mayStore(machine, target, container.probe, from)) return;
  const choices = choicesOf(force(from));
  for (const source of choices.map(force)) {
    const keys = keysOf(source);
    if (!keys) {
      container.gaps.push(source instanceof Unknown ? source : unreadable(node, [source]));
      // In `{ ...defaults, ...options }`, it may turn any switch.
      for (const key of Object.keys(target))
        if (typeof target[key] === 'boolean') target[key] = either(node, [true, false]);
      continue;
    }
    spend(machine, keys.length);
    const known = containerOf(source);
    if (known) {
      container.gaps.push(...new Set(known.gaps));
      container.sources.push(source as object);
    }
    for (const key of keys) {
      const value = known ? (source as Members)[key] : machine.member(source, key, node);
      const isSure = choices.length === 1 && container.region === machine.region;
      const isCertain = isSure || !(key in target);
      target[key] = isCertain ? value : overwritten(node, target[key], value);
      const origin = known?.origins.get(key);
      if (!origin) container.origins.delete(key);
      else {
        const isPatchable = spread && choices.length === 1;
        const spreads = isPatchable ? [spread, ...origin.spreads] : origin.spreads;
        container.origins.set(key, { node: origin.node, spreads });
      }
    }
  }
}

export function recordOf(
  machine: Machine,
  node: TS.Node,
  entries: Iterable<readonly [string, Value]>,
): Members {
  return Object.assign(newRecord(machine, node), Object.fromEntries(entries));
}

/** An unknown element or member of an unknown value. */
export function partOf(whole: Unknown, name?: string): Unknown {
  return new Unknown(whole.cause, whole.holds.length > 0 ? [whole] : [], name);
}

/** The member by which a `Map` or a `Set` lists its elements. */
export const ITERATE = '[iterator]';

/** What iterating gives. One unknown element stands for any number of them. */
export function elementsOf(iterable: Value, node: TS.Node): Value[] {
  return choicesOf(force(iterable)).flatMap((choice): Value[] => {
    const value = force(choice);
    if (Array.isArray(value)) return [...(value as Value[]), ...containerOf(value)!.gaps];
    if (typeof value === 'string') return Array.from(value);
    // The program would throw, so this choice is not the one that gets here.
    if (isPrimitive(value) || (isRecord(value) && containerOf(value)!.gaps.length === 0)) return [];
    const iterate = value instanceof Namespace && value.get(ITERATE, node);
    if (iterate instanceof Native) return iterate.run({ node, args: [] }) as Value[];
    return [value instanceof Unknown ? partOf(value) : unreadable(node, [value])];
  });
}

/** Turns JSON data into the evaluator's records and lists. */
export function adopt(machine: Machine, data: unknown, node: TS.Node): Value {
  if (isPrimitive(data)) return data;
  if (Array.isArray(data)) {
    return newList(
      machine,
      node,
      data.map((item) => adopt(machine, item, node)),
    );
  }
  const entries = Object.entries(data as object);
  return recordOf(
    machine,
    node,
    entries.map(([key, item]) => [key, adopt(machine, item, node)]),
  );
}

/**
 * A deep copy as ordinary data. `other` decides what stands for anything that is not data, and for
 * the members that a gap may have added, which have no key.
 */
export function toData(
  machine: Machine,
  from: Value,
  node: TS.Node,
  other: (value: Value, path: readonly string[], isGap: boolean) => unknown,
  path: readonly string[] = [],
): unknown {
  const value = force(from);
  spend(machine, 1 + (path.length >> 4) + (typeof value === 'string' ? value.length >> 8 : 0));
  if (isPrimitive(value)) return value;
  const container = containerOf(value);
  if (!container) return other(value, path, false);
  if (path.length > MAX_NESTING) {
    return other(
      unreadable(container.node, [value], 'contains itself or is nested too deeply'),
      path,
      false,
    );
  }
  for (const gap of container.gaps) other(gap, path, true);
  const copy = (key: string): unknown =>
    toData(machine, machine.member(value, key, node), node, other, [...path, key]);
  const keys = Object.keys(value as object);
  return isRecord(value) ? Object.fromEntries(keys.map((key) => [key, copy(key)])) : keys.map(copy);
}

const MAX_NESTING = 200;

/** A value as ordinary data, or undefined if any part of it is not. */
export function exactData(
  machine: Machine,
  value: Value,
  node: TS.Node,
): { data: unknown } | undefined {
  let isExact = true;
  const data = toData(machine, value, node, () => void (isExact = false));
  return isExact ? { data } : undefined;
}
