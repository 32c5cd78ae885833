import { closure } from '../../../collections.js';
import { LIMITS } from '../limits.js';
import type { Span } from '../python/ast.js';
import type { Machine, Completion } from './machine.js';
import { bind, lazy } from './scope.js';
import {
  is,
  isCompound,
  isForeign,
  nameOf,
  optionsOf,
  unknown,
  unwrapped,
  valuesOf,
  type Binding,
  type Dict,
  type List,
  type Scope,
  type Unknown,
  type Value,
} from './values.js';

const CONDITIONAL = 'depends on a condition that is only decided at run time';

/** Runs something that may or may not happen. */
export function doubtfully<Result>(machine: Machine, run: () => Result): Result {
  const { doubtSince } = machine;
  machine.doubtSince = ++machine.clock;
  const result = run();
  machine.doubtSince = doubtSince;
  return result;
}

/** Runs each way of an undecided condition from the same names, then joins what they bound. */
export function branch(
  machine: Machine,
  span: Span,
  ways: readonly (() => Completion)[],
): Completion {
  const outer = machine.journal;
  const began = machine.clock;
  const changed = new Map<Scope, Map<string, Binding[]>>();

  const completions = ways.map((way) => {
    const journal: Machine['journal'] = (machine.journal = []);
    const completion = doubtfully(machine, way);
    for (const { scope, name } of journal) {
      const made = scope.names.get(name);
      if (!made || made.time <= began || scope.born > began) continue;
      let before: Binding | undefined = made;
      while (before && before.time > began) before = before.previous;
      if (before) scope.names.set(name, before);
      else scope.names.delete(name);
      // A function that this way defined may still need the names that only this way bound.
      if (completion.exit === 'raise' || (completion.exit === 'return' && before)) continue;
      const names = changed.get(scope) ?? new Map<string, Binding[]>();
      changed.set(scope, names.set(name, [...(names.get(name) ?? []), made]));
    }
    return completion;
  });
  machine.journal = outer;

  const going = completions.filter(({ exit }) => exit !== 'raise' && exit !== 'return');
  for (const [scope, names] of changed) {
    for (const [name, made] of names) {
      const before = made.length < going.length ? scope.names.get(name) : undefined;
      const all = before ? [...made, before] : made;
      const values = (): Value[] =>
        machine.nested(() => all.map(({ get }) => get())) ?? [unknown(span, 'code', CONDITIONAL)];
      bind(machine, scope, name, all[1] ? lazy(span, () => join(values(), span)) : all[0]!.get);
    }
  }

  const returned = completions.flatMap(({ exit, value = null, maybe = [] }) =>
    exit === 'return' ? [...maybe, value] : maybe,
  );
  if (going.length === 0) {
    return returned.length > 0
      ? { exit: 'return', value: join(returned, span) }
      : { exit: 'raise' };
  }
  const leaves = returned.length > 0 || going.some(({ exit }) => exit !== 'end');
  return leaves ? { exit: 'end', maybe: returned } : { exit: 'end' };
}

/** The one value that stands for several possible ones. */
export function join(values: readonly Value[], span: Span): Value {
  // A name that is None until it is set up is only used once it has been.
  const set = values.filter((value) => value !== null);
  const [first = null] = set;
  const candidates = isCompound(first) && !isData(first, 0) && !is(first, 'dict') ? set : values;
  if (candidates.every((value) => isSame(value, first))) return first;
  if (values.every((value) => isData(value, 0))) {
    const unseen = values.find((value) => is(value, 'unknown') && value.from === 'argument');
    if (unseen) return unseen;
    // `int if wide else str` is a choice of types, whose options are worth keeping.
    const areNames = values.flatMap(optionsOf).every((value) => is(value, 'external'));
    return areNames
      ? { ...oneOf(values, span, CONDITIONAL), from: 'data' }
      : unknown(span, 'data', CONDITIONAL);
  }
  return oneOf(candidates, span, CONDITIONAL);
}

export function oneOf(values: readonly Value[], span: Span, why: string): Unknown {
  const options = [...new Set(values.flatMap(optionsOf))];
  const any = unknown(span, 'code', why);
  return options.length <= LIMITS.options ? { ...any, options } : any;
}

/** Does something to each option of a value. Undefined if it has none. */
export function distribute(
  machine: Machine,
  value: Value,
  each: (option: Value) => Value,
): Value | undefined {
  if (!is(value, 'unknown') || !value.options) return undefined;
  const options = value.options.filter((option) => option !== null);
  return doubtfully(machine, () => join(options.map(each), value.span));
}

function isSame(a: Value, b: Value): boolean {
  if (is(a, 'function') && is(b, 'function')) {
    return unwrapped(a) === unwrapped(b);
  }
  return a === b || (is(a, 'external') && is(b, 'external') && a.name === b.name);
}

/** Whether a value can neither be a `Field` nor hold one. */
function isData(value: Value, depth: number): boolean {
  if (!isCompound(value) || is(value, 'member')) return true;
  if (is(value, 'list')) return depth < 2 && value.items.every((item) => isData(item, depth + 1));
  if (is(value, 'dict')) return value.entries.size === 0;
  if (isForeign(value)) return false;
  if (is(value, 'instance'))
    return !value.installed && !/^(pydantic|dataclasses|mcp|fastmcp)\b/.test(nameOf(value));
  return is(value, 'unknown') || (is(value, 'external') && !value.installed);
}

/** Why a change to the container may not happen, if it may not. */
export function doubtAbout(machine: Machine, target: Dict | List, span: Span): Unknown | undefined {
  return target.born < machine.doubtSince ? unknown(span, 'code', CONDITIONAL) : undefined;
}

/** Runs something for what the observer sees of it. What it binds or changes is dropped. */
export function onTrial(machine: Machine, span: Span, work: () => void): void {
  machine.trialSince = ++machine.clock;
  const way = (): Completion => {
    work();
    return { exit: 'raise' };
  };
  branch(machine, span, [way]);
  machine.trialSince = 0;
}

/** A block that is only tried out leaves what was there before it as it is. */
export function isSpared(machine: Machine, target: Dict | List): boolean {
  return target.born < machine.trialSince;
}

/** Code that was not followed may have changed the dicts that it was given, however deep. */
export function taint(machine: Machine, values: readonly Value[], span: Span): void {
  const cause = unknown(span, 'code', 'may change the schema');
  const reached = closure(values, (value) => {
    if (is(value, 'list')) return value.items;
    if (is(value, 'dict')) return [...value.entries.values()].map((entry) => entry.value);
    return is(value, 'instance') && nameOf(value).endsWith('Tool')
      ? valuesOf(value)
      : optionsOf(value);
  });
  machine.afford(reached.size);
  for (const value of reached)
    if (is(value, 'dict') && !isSpared(machine, value)) value.open ??= cause;
}
