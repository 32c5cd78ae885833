import { LIMITS } from '../limits.js';
import type { Span } from '../python/ast.js';
import {
  copy,
  deleteItem,
  extend,
  getItem,
  requireKey,
  setItem,
  tooLarge,
  updateFrom,
} from './containers.js';
import { doubtAbout, isSpared } from './doubt.js';
import { newList, type Machine } from './machine.js';
import {
  argument,
  derived,
  is,
  isCompound,
  plain,
  unknown,
  type Arguments,
  type Dict,
  type List,
  type Value,
} from './values.js';

export function callDictMethod(machine: Machine, dict: Dict, name: string, call: Arguments): Value {
  const { span } = call;
  const [key = null, fallback = null] = call.positional;
  const view = (pick: (key: Value, value: Value) => Value): Value => {
    if (!machine.afford(dict.entries.size)) return tooLarge(span);
    const items = [...dict.entries].map(([name, { value }]) => pick(name, value));
    const { open } = dict;
    return open
      ? { ...newList(machine, span, [...items, pick(open, open)]), open }
      : newList(machine, span, items);
  };
  switch (name) {
    case 'get':
    case 'pop':
    case 'setdefault': {
      const found = getItem(dict, key, span);
      if (name === 'pop' && call.positional.length < 2) requireKey(dict, key, span);
      if (name === 'pop') deleteItem(machine, dict, key, span);
      else if (name === 'setdefault' && !dict.entries.has(plain(key))) {
        setItem(machine, dict, key, fallback, span);
      }
      return found === undefined ? fallback : found;
    }
    case 'update':
      updateFrom(machine, dict, call);
      return null;
    case '__setitem__':
      setItem(machine, dict, key, fallback, span);
      return null;
    case 'clear':
      for (const each of dict.entries.keys()) deleteItem(machine, dict, each, span);
      return null;
    case 'copy':
      return copy(machine, dict, 1);
    case 'keys':
      return view((each) => each);
    case 'values':
      return view((_, value) => value);
    case 'items':
      return view((each, value) => newList(machine, span, [each, value]));
    default:
      return (dict.open ??= unknown(span, 'code'));
  }
}

export function callListMethod(machine: Machine, list: List, name: string, call: Arguments): Value {
  const { span } = call;
  const last = call.positional.at(-1) ?? null;
  if (name === 'copy') return copy(machine, list, 1);
  if (name === 'index' || name === 'count') return unknown(span, 'data');
  if (/^(sort|reverse|insert)$/.test(name)) list.isShuffled = true;
  if (name === 'sort' || name === 'reverse') return null;
  if (isSpared(machine, list)) return unknown(span, 'argument');
  if (/^pop(left)?$/.test(name)) {
    const [at = name === 'pop' ? -1n : 0n] = call.positional;
    const isSure = !list.open && !list.isShuffled && !doubtAbout(machine, list, span);
    if (isSure && typeof at === 'bigint') return list.items.splice(Number(at), 1)[0] ?? null;
    // One turn of a loop stands for the rest, and so does the member that it takes.
    const taken = getItem(list, unknown(span, 'data'), span)!;
    list.open ??= unknown(span, 'code');
    return taken;
  }
  if (name === 'extend' || name === 'update') {
    for (const source of call.positional) extend(machine, list, source, span);
  } else if (name === 'append' || name === 'add' || name === 'insert') {
    extend(machine, list, newList(machine, span, [last]), span);
  } else if (name === 'remove' && list.items.includes(last) && !doubtAbout(machine, list, span)) {
    list.items.splice(list.items.indexOf(last), 1);
  } else return (list.open ??= unknown(span, 'code'));
  return null;
}

/** What `str()` and an f-string give. */
export function toText(value: Value | undefined): string | undefined {
  if (typeof value === 'string' || typeof value === 'bigint') return String(value);
  return is(value, 'member') && value.isText ? toText(value.value) : undefined;
}

export function joinText(
  machine: Machine,
  parts: readonly (Value | undefined)[],
  span: Span,
  separator = '',
): Value {
  const texts = parts.map(toText);
  const missing = texts.indexOf(undefined);
  if (missing >= 0) {
    const cause = derived(parts[missing], span);
    return cause.from === 'code' ? unknown(span, 'data') : cause;
  }
  const length = texts.reduce((sum, text) => sum + text!.length + separator.length, 0);
  const fits = length <= LIMITS.growth && machine.afford(length >> 6);
  return fits ? texts.join(separator) : { ...tooLarge(span), from: 'data' };
}

export function titleCase(text: string): string {
  return text.replace(/\p{L}+/gu, capitalize);
}

function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1).toLowerCase();
}

export function callTextMethod(
  machine: Machine,
  text: string,
  name: string,
  call: Arguments,
): Value {
  const { span } = call;
  const [first, second] = call.positional.map(plain);
  if (name === 'format') {
    let next = 0;
    const parts = text.split(/(\{[^{}]*\})/).map((part, index) => {
      if (index % 2 === 0) return /[{}]/.test(part) ? undefined : part;
      const field = part.slice(1, -1);
      return argument(call, field ? Number(field) : next++, field);
    });
    return joinText(machine, parts, span);
  }
  if (name === 'join' && is(first, 'list') && !first.open && !first.isShuffled) {
    return joinText(machine, first.items, span, text);
  }
  if (first === undefined) {
    if (name === 'lower') return text.toLowerCase();
    if (name === 'upper') return text.toUpperCase();
    if (name === 'title') return titleCase(text);
    if (name === 'capitalize') return capitalize(text);
    if (name === 'strip') return text.trim();
    if (name === 'split') return newList(machine, span, text.match(/\S+/g) ?? []);
  } else if (typeof first === 'string' && first !== '' && !isCompound(second)) {
    const count = call.positional.length;
    if (name === 'replace' && typeof second === 'string' && count === 2) {
      return joinText(machine, text.split(first), span, second);
    }
    if (count === 2 && second === 1n && /^r?split$/.test(name)) {
      const at = name === 'split' ? text.indexOf(first) : text.lastIndexOf(first);
      return newList(
        machine,
        span,
        at < 0 ? [text] : [text.slice(0, at), text.slice(at + first.length)],
      );
    }
    if (count > 1) return unknown(span, 'data');
    if (/^r?partition$/.test(name) && text.includes(first)) {
      const at = name === 'partition' ? text.indexOf(first) : text.lastIndexOf(first);
      return newList(machine, span, [text.slice(0, at), first, text.slice(at + first.length)]);
    }
    if (name === 'startswith') return text.startsWith(first);
    if (name === 'endswith') return text.endsWith(first);
    if (name === 'removeprefix') return text.startsWith(first) ? text.slice(first.length) : text;
    if (name === 'removesuffix') return text.endsWith(first) ? text.slice(0, -first.length) : text;
    if (name === 'split' || name === 'rsplit') return newList(machine, span, text.split(first));
  }
  return unknown(span, 'data');
}
