import type { Span } from '../python/ast.js';
import { listOf, update } from './containers.js';
import { isPath, newPath } from './files.js';
import { newDict, type Machine } from './machine.js';
import { joinText } from './methods.js';
import { isSentinel } from './signatures.js';
import {
  derived,
  external,
  is,
  isCompound,
  isForeign,
  isOpaque,
  plain,
  unknown,
  type Scope,
  type Value,
} from './values.js';

/** Undefined if it is only known at run time. */
export function truth(value: Value): boolean | undefined {
  if (!isCompound(value)) return Boolean(value);
  if (is(value, 'list')) return value.open ? undefined : value.items.length > 0;
  if (is(value, 'dict')) return value.entries.size > 0 || (value.open ? undefined : false);
  if (is(value, 'member')) return truth(value.value) || undefined;
  // A type checker's view is the only one that shows where a name comes from.
  if (is(value, 'external')) return value.name === 'typing.TYPE_CHECKING' || undefined;
  if (isMadeByClass(value)) return true;
  return isOpaque(value) ? undefined : true;
}

function isMadeByClass(value: Value): boolean {
  return (
    is(value, 'instance') && /^(pydantic|mcp|fastmcp)\.[\w.]*\b[A-Z]\w+$/.test(value.callee.name)
  );
}

export function unary(operator: string, operand: Value, span: Span): Value {
  if (operator === 'not') return decided(truth(operand), true, span);
  if (typeof operand !== 'bigint' && typeof operand !== 'number') return unknown(span, 'data');
  return operator === '-' ? -operand : operator === '+' ? operand : unknown(span, 'data');
}

function decided(answer: boolean | undefined, negated: boolean, span: Span): Value {
  return answer === undefined ? unknown(span, 'data') : answer !== negated;
}

function equals(left: Value, right: Value): boolean | undefined {
  const [a, b] = [plain(left), plain(right)];
  if (isOpaque(a) || isOpaque(b)) {
    const builtin = (value: Value): boolean =>
      is(value, 'external') && /^builtins\.[a-z]+$/.test(value.name);
    if (is(a, 'external') && is(b, 'external') && a.name === b.name) return true;
    if ([a, b].some(isSentinel))
      return [a, b].some((each) => is(each, 'unknown')) ? undefined : false;
    const settled = (value: Value): boolean =>
      value === null ||
      isMadeByClass(value) ||
      builtin(value) ||
      is(value, 'function') ||
      is(value, 'class');
    return settled(a) && settled(b) ? false : undefined;
  }
  if (a === b) return true;
  // Any module may be the one that is started.
  if (a === '__main__' || b === '__main__') return undefined;
  if (is(a, 'dict') && is(b, 'dict') && !a.open && !b.open) {
    if (a.entries.size !== b.entries.size) return false;
    const same = [...a.entries].map(([key, { value }]) => {
      const other = b.entries.get(key);
      return other && isCompound(value) ? undefined : other?.value === value;
    });
    return same.includes(false) ? false : same.includes(undefined) ? undefined : true;
  }
  const comparable = isCompound(a) && isCompound(b) && a.kind === b.kind && !is(a, 'class');
  return comparable ? undefined : false;
}

function contains(container: Value, member: Value): boolean | undefined {
  const key = plain(member);
  if (typeof container === 'string') {
    return typeof key === 'string' ? container.includes(key) : undefined;
  }
  if (is(container, 'dict') && !isOpaque(key)) {
    const entry = container.entries.get(key);
    if (entry) return is(entry.value, 'unknown') ? undefined : true;
    return container.open ? undefined : false;
  }
  if (!is(container, 'list') || container.open) return undefined;
  const answers = container.items.map((item) => equals(item, key));
  return answers.includes(true) || (answers.includes(undefined) ? undefined : false);
}

function arithmetic(operator: string, a: bigint, b: bigint): Value | undefined {
  const small = (value: bigint): boolean => -(2n ** 256n) < value && value < 2n ** 256n;
  if (!small(a) || !small(b)) return undefined;
  const shifts = b >= 0n && b <= 256n;
  switch (operator) {
    case '+':
      return a + b;
    case '-':
      return a - b;
    case '*':
      return a * b;
    case '**':
      return shifts ? a ** b : undefined;
    case '<<':
      return shifts ? a << b : undefined;
    case '<':
      return a < b;
    case '<=':
      return a <= b;
    case '>':
      return a > b;
    case '>=':
      return a >= b;
    default:
      return undefined;
  }
}

/** Every operator that evaluates both its sides. */
export function binary(
  machine: Machine,
  operator: string,
  [left, right]: readonly [Value, Value],
  span: Span,
  scope: Scope,
): Value {
  if (/^(==|!=|is|is not)$/.test(operator)) {
    return decided(equals(left, right), operator === '!=' || operator === 'is not', span);
  }
  if (operator === 'in' || operator === 'not in') {
    machine.afford(is(right, 'list') ? right.items.length : 0);
    return decided(contains(right, left), operator !== 'in', span);
  }
  const [a, b] = [plain(left), plain(right)];
  if (typeof a === 'bigint' && typeof b === 'bigint') {
    return arithmetic(operator, a, b) ?? unknown(span, 'data');
  }
  if (operator === '|' && (is(a, 'dict') || is(b, 'dict'))) {
    const merged = newDict(machine, span);
    for (const side of [a, b]) update(machine, merged, side, span);
    return merged;
  }
  if (/^[+|]$/.test(operator) && (is(a, 'list') || is(b, 'list'))) {
    return listOf(machine, span, [a, b]);
  }
  if (operator === '|') {
    const origin = external('typing.Union', span);
    return { kind: 'generic', origin, parameters: [left, right], scope, span };
  }
  if (operator === '/' && isPath(a)) return newPath(span, a, b);
  if (operator === '%' && typeof a === 'string' && !/%[^sd]/.test(a)) {
    const values = is(b, 'list') ? b.items : [b];
    const parts = a
      .split(/%[sd]/)
      .flatMap((text, at) => (at > 0 ? [values[at - 1], text] : [text]));
    return joinText(machine, parts, span);
  }
  if (operator === '+' && typeof a === 'string') return joinText(machine, [a, b], span);
  return derived(
    [a, b].find((side) => is(side, 'unknown') && !isForeign(side)),
    span,
  );
}
