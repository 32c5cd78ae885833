import { memoizeWeakly } from '../../../memo.js';
import { bare, ts, type TS } from '../syntax.js';
import { findBinding } from './bindings.js';
import type { Machine, Scope } from './machine.js';
import {
  Closure,
  containerOf,
  Deferred,
  Getter,
  isPrimitive,
  isPutOff,
  isRecord,
  Namespace,
  Native,
  Unknown,
  type Value,
} from './values.js';

/** A name with the members that are read from it: `options.register` is `['options', 'register']`. */
type Reference = readonly [name: string, ...keys: string[]];

function referenceAt(node: TS.Node): Reference | undefined {
  if (ts.isIdentifier(node)) return [node.text];
  if (node.kind === ts.SyntaxKind.ThisKeyword) return ['this'];
  if (!ts.isPropertyAccessExpression(node)) return undefined;
  const owner = referenceAt(bare(node.expression));
  return owner && [...owner, node.name.text];
}

/** Every reference in a piece of code. Its own variables are among them, which does no harm. */
const referencesIn = memoizeWeakly((root: TS.Node): Reference[] => {
  const found = new Map<string, Reference>();
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    const reference: Reference | undefined =
      node.kind === ts.SyntaxKind.SuperKeyword ? ['super'] : referenceAt(node);
    if (reference) found.set(reference.join('.'), reference);
    else if (!ts.isTypeNode(node) || ts.isExpressionWithTypeArguments(node)) {
      const { name } = ts.isShorthandPropertyAssignment(node) ? {} : (node as { name?: TS.Node });
      ts.forEachChild(node, (child) => {
        if (child !== name || !ts.isIdentifier(child)) stack.push(child);
      });
    }
  }
  return [...found.values()];
});

/** The values that code refers to from `scope`. Nothing is run or parsed for them that is put off. */
export function referencedBy(
  machine: Machine,
  node: TS.Node,
  scope: Scope,
  self: Value = scope.frame.self,
): Value[] {
  const valueOf = (name: string): Value => {
    if (name === 'this') return self;
    if (name === 'super') return scope.frame.owner?.base;
    const [binding] = findBinding(name, scope) ?? [];
    if (!binding) return undefined;
    if (binding.isImport) binding.pending?.();
    machine.searched.add(binding);
    return binding.value;
  };
  return referencesIn(node).map(([name, ...keys]) => {
    let value = valueOf(name);
    for (const key of keys) {
      if (value instanceof Deferred || (value instanceof Namespace && value.isModule))
        value = machine.member(value, key, node);
      else if (isRecord(value)) {
        machine.searched.add(value);
        value = value[key];
      } else break;
    }
    return value;
  });
}

/** What a value holds as data. */
export function contentsOf(value: Value): readonly Value[] {
  if (isPutOff(value)) return [value.behind];
  if (value instanceof Unknown || value instanceof Native) return value.holds;
  if (value instanceof Getter) return [value.closure];
  if (value instanceof Deferred) return value.isReady() ? [value.value] : [];
  if (value instanceof Namespace) return value.contents();
  const container = containerOf(value);
  return container ? [...Object.values(value as object), ...container.gaps] : [];
}

/** The same, and what a function refers to. */
export function reachOf(machine: Machine, value: Value): readonly Value[] {
  if (!(value instanceof Closure)) return contentsOf(value);
  const { node, scope, self = scope.frame.self, members } = value;
  return [...referencedBy(machine, node, scope, self), ...Object.values(members)];
}

/**
 * Makes a search for whether values, or anything in their reach, pass `test`. With a test for
 * schemas, `() => mount(tools)` passes if one of `tools` has a schema, or `mount` refers to one.
 */
export function searchFor(
  machine: Machine,
  test: (value: Value) => boolean,
  partsOf = (value: Value): readonly Value[] => reachOf(machine, value),
): (values: readonly Value[]) => boolean {
  const passed = new WeakSet<object>();
  let failed = new WeakSet<object>();
  machine.searches.push((value) => {
    if (value === undefined || search([value])) failed = new WeakSet();
  });
  return search;

  function search(values: readonly Value[]): boolean {
    const holders = new Map<object, object | undefined>();
    const passes = (value: Value, holder: object | undefined): boolean => {
      if (isPrimitive(value)) return test(value);
      const one = value as object;
      if (holders.has(one) || failed.has(one)) return false;
      holders.set(one, holder);
      return passed.has(one) || test(one);
    };
    if (values.some((value) => passes(value, undefined))) return true;
    for (const holder of holders.keys()) {
      if (!partsOf(holder).some((part) => passes(part, holder))) continue;
      for (let one: object | undefined = holder; one; one = holders.get(one)) passed.add(one);
      return true;
    }
    for (const value of holders.keys()) {
      failed.add(value);
      machine.searched.add(value);
    }
    return false;
  }
}

/** Whether a piece of code has, or refers to, something that the observer looks for. */
export function mattersIn(machine: Machine, node: TS.Node, scope: Scope): boolean {
  const { observer } = machine;
  return observer.seeks(node) || observer.matters(referencedBy(machine, node, scope));
}
