import { LIMITS } from '../limits.js';
import type { Span } from '../python/ast.js';
import { classAttribute, enumMembers } from './classes.js';
import { distribute, doubtAbout, isSpared, oneOf } from './doubt.js';
import { newDict, newList, type Machine } from './machine.js';
import {
  contentsOf,
  derived,
  given,
  is,
  isCompound,
  plain,
  unknown,
  type Arguments,
  type Dict,
  type List,
  type Unknown,
  type Value,
} from './values.js';

export function tooLarge(span: Span): Unknown {
  return unknown(span, 'code', 'is past the limit of what is evaluated');
}

/** The members that a loop sees. One unknown member stands for any number of them. */
export function iterate(source: Value, span: Span): readonly Value[] {
  const value = contentsOf(source);
  if (is(value, 'list')) return value.items;
  if (is(value, 'unknown') && value.options) {
    const members = value.options.flatMap((option) =>
      option === null ? [] : iterate(option, span),
    );
    return [...new Set(members)];
  }
  if (is(value, 'dict')) return [...value.entries.keys(), ...(value.open ? [value.open] : [])];
  return (is(value, 'class') ? enumMembers(value) : undefined) ?? [derived(value, span)];
}

/** What an object's own `__iter__` gives, or else the value itself. */
export function iterated(machine: Machine, value: Value, span: Span): Value {
  if (!is(value, 'object') || classAttribute(value.of.lineage, '__iter__') === undefined)
    return contentsOf(value);
  return machine.call(machine.attribute(value, '__iter__', span), given(span));
}

/** Why the `members` that `iterate` gave may not be those that a loop really sees. */
export function doubtAboutMembers(source: Value, members: readonly Value[]): Unknown | undefined {
  if (is(source, 'list')) return source.open;
  return [source, ...members].find((each) => is(each, 'unknown'));
}

export function listOf(machine: Machine, span: Span, sources: readonly Value[]): List {
  const list = newList(machine, span, []);
  for (const source of sources) extend(machine, list, iterated(machine, source, span), span);
  return list;
}

export function extend(machine: Machine, list: List, source: Value, span: Span): void {
  if (isSpared(machine, list)) return;
  const items = iterate(source, span);
  const fits = machine.afford(items.length) && list.items.length + items.length <= LIMITS.growth;
  const added = fits ? [...items] : [tooLarge(span)];
  const unsure = fits ? doubtAboutMembers(source, items) : tooLarge(span);
  const doubt = unsure ?? doubtAbout(machine, list, span);
  if (doubt) list.open ??= doubt;
  machine.oldestChanged = Math.min(machine.oldestChanged, list.born);
  for (const item of added) list.items.push(item);
}

/** A key that can be compared: a constant, a class or a function. */
function isKey(key: Value): boolean {
  return !isCompound(key) || is(key, 'class') || is(key, 'function');
}

export function getItem(container: Value, index: Value, span: Span): Value | undefined {
  const key = plain(index);
  if (is(container, 'dict') && isKey(key)) {
    const entry = container.entries.get(key);
    return entry ? entry.value : container.open;
  }
  if (is(container, 'list') && typeof key === 'bigint' && !container.isShuffled) {
    return container.open ?? container.items.at(Number(key));
  }
  if (!is(container, 'dict') && !is(container, 'list')) return derived(container, span);
  const members = is(container, 'list')
    ? container.items
    : [...container.entries.values()].map(({ value }) => value);
  const why = 'is chosen at run time';
  if (members.some(isCompound))
    return oneOf([...members, ...(container.open ? [container.open] : [])], span, why);
  return is(key, 'unknown') && key.from === 'argument' ? key : unknown(span, 'data', why);
}

/** Code that counts on a keyword which a fix took away would raise, and the proof must see that. */
export function requireKey(container: Value, key: Value, span: Span): void {
  const isStructural = typeof key === 'string' && /^(\$defs|\$ref|anyOf|oneOf)$/.test(key);
  if (isStructural && is(container, 'dict') && !container.entries.has(key)) {
    container.open ??= unknown(span, 'code', `needs a "${key}" that the schema does not have`);
  }
}

/** `container[key]`. */
export function readItem(machine: Machine, container: Value, key: Value, span: Span): Value {
  if (typeof container === 'string') return unknown(span, 'data');
  const chosen = distribute(machine, container, (option) => readItem(machine, option, key, span));
  if (chosen !== undefined) return chosen;
  requireKey(container, key, span);
  if (is(container, 'dict') && container.factory && !container.entries.has(plain(key))) {
    const value = machine.call(container.factory, given(span));
    container.entries.set(plain(key), { value, span });
    return value;
  }
  const found = getItem(container, key, span);
  return found === undefined ? unknown(span, 'code', 'is not there') : found;
}

export function setItem(machine: Machine, dict: Dict, index: Value, value: Value, at: Span): void {
  if (isSpared(machine, dict)) return;
  const key = plain(index);
  if (!isKey(key)) dict.open ??= { ...derived(key, at), why: 'has a key that is not constant' };
  // A table of tools that may get an entry is still worth walking, so such a value is kept.
  const doubt = doubtAbout(machine, dict, at);
  const kept = is(value, 'function') || is(value, 'object') || is(value, 'class');
  const before = dict.entries.get(key)?.value ?? null;
  const unsure = doubt && (isCompound(value) ? oneOf([before, value], at, doubt.why!) : doubt);
  dict.entries.set(key, { value: unsure && !kept ? unsure : value, span: at });
  machine.oldestChanged = Math.min(machine.oldestChanged, dict.born);
  machine.observer.store(dict, key, at);
}

export function deleteItem(machine: Machine, dict: Dict, index: Value, span: Span): void {
  if (isSpared(machine, dict)) return;
  const key = plain(index);
  const doubt = doubtAbout(machine, dict, span);
  if (!isKey(key)) dict.open ??= derived(key, span);
  else if (!doubt) dict.entries.delete(key);
  else if (dict.entries.has(key)) dict.entries.set(key, { value: doubt, span });
}

export function update(machine: Machine, dict: Dict, source: Value, span: Span): void {
  if (isSpared(machine, dict)) return;
  if (is(source, 'dict') && machine.afford(source.entries.size)) {
    for (const [key, entry] of source.entries) setItem(machine, dict, key, entry.value, entry.span);
    if (source.open) dict.open ??= source.open;
  } else if (is(source, 'list') && !source.open && source.items.every((pair) => is(pair, 'list'))) {
    for (const { items } of source.items) {
      setItem(machine, dict, items[0] ?? null, items[1] ?? null, span);
    }
  } else dict.open ??= derived(source, span);
}

/** What `dict(…)` and `dict.update(…)` do with their arguments. */
export function updateFrom(machine: Machine, dict: Dict, call: Arguments): Dict {
  for (const source of call.positional) update(machine, dict, source, call.span);
  for (const [key, { value, span }] of call.keywords) setItem(machine, dict, key, value, span);
  if (call.open) dict.open ??= call.open;
  return dict;
}

export function copy(machine: Machine, value: Value, depth: number): Value {
  if (depth === 0 || (!is(value, 'dict') && !is(value, 'list'))) return value;
  if (!machine.afford(8 + (is(value, 'dict') ? value.entries.size : value.items.length))) {
    return tooLarge(value.span);
  }
  const born = machine.clock;
  const inner = (member: Value): Value => copy(machine, member, depth - 1);
  if (is(value, 'list')) return { ...value, born, items: value.items.map(inner) };
  const { entries } = newDict(machine, value.span);
  for (const [key, entry] of value.entries) {
    entries.set(key, { ...entry, value: inner(entry.value) });
  }
  return { ...value, born, entries };
}
