import {
  textOf,
  type Clause,
  type Expression,
  type ExpressionOf,
  type Item,
} from '../python/ast.js';
import { assign } from './assign.js';
import { superOf } from './attributes.js';
import { classAttribute, enumMembers } from './classes.js';
import {
  doubtAboutMembers,
  extend,
  iterate,
  iterated,
  readItem,
  setItem,
  tooLarge,
  update,
} from './containers.js';
import { defineFunction } from './definitions.js';
import { doubtfully, join } from './doubt.js';
import { newDict, newList, type Machine } from './machine.js';
import { joinText } from './methods.js';
import { binary, truth, unary } from './operators.js';
import { bind, frozen, lookup, newScope } from './scope.js';
import {
  contentsOf,
  derived,
  external,
  given,
  is,
  isCompound,
  nameOf,
  unknown,
  type Arguments,
  type Entry,
  type Scope,
  type Unknown,
  type Value,
} from './values.js';

export function evaluate(machine: Machine, node: Expression, scope: Scope): Value {
  const value = (inner: Expression): Value => machine.evaluate(inner, scope);
  switch (node.kind) {
    case 'constant':
      return node.value;
    case 'ellipsis':
      return external('builtins.Ellipsis', node);
    case 'template': {
      const parts = node.parts.map((part) => (typeof part === 'string' ? part : value(part)));
      return joinText(machine, parts, node);
    }
    case 'name':
      return lookup(machine, scope, node.name, node);
    case 'attribute':
      return machine.attribute(value(node.object), node.name, node);
    case 'subscript':
      return subscript(machine, node, scope);
    case 'call':
      if (node.callee.kind === 'name' && node.callee.name === 'super') {
        return superOf(machine, scope, node);
      }
      return machine.call(calleeOf(machine, node.callee, scope), {
        ...evaluateArguments(machine, node.items, node, scope),
        written: node,
        scope,
      });
    case 'list': {
      const parts = node.items.map((item) => value(item.value));
      const list = { ...newList(machine, node, []), written: { expression: node, parts } };
      node.items.forEach((item, index) => {
        if (item.spread) extend(machine, list, parts[index]!, item);
        else list.items.push(parts[index]!);
      });
      return list;
    }
    case 'dict': {
      machine.afford(8);
      const parts = node.pairs.map((pair) => value(pair.value));
      const keys = node.pairs.map((pair) => (pair.key ? value(pair.key) : null));
      const dict = { ...newDict(machine, node), written: { expression: node, parts, keys } };
      node.pairs.forEach((pair, index) => {
        if (pair.key) setItem(machine, dict, keys[index]!, parts[index]!, pair);
        else update(machine, dict, parts[index]!, pair);
      });
      return dict;
    }
    case 'unary':
      return unary(node.operator, value(node.operand), node);
    case 'binary': {
      const left = value(node.left);
      if (node.operator !== 'and' && node.operator !== 'or') {
        return binary(machine, node.operator, [left, value(node.right)], node, scope);
      }
      const known = truth(left);
      if (known !== undefined) return known === (node.operator === 'or') ? left : value(node.right);
      return join([left, doubtfully(machine, () => value(node.right))], node);
    }
    case 'conditional': {
      const known = truth(value(node.test));
      if (known !== undefined) return value(known ? node.yes : node.no);
      return doubtfully(machine, () => join([value(node.yes), value(node.no)], node));
    }
    case 'comprehension':
      return comprehension(machine, node, newScope(machine, scope));
    case 'lambda':
      return defineFunction(machine, node.definition, scope);
    case 'walrus': {
      const bound = value(node.value);
      bind(machine, scope, node.name, () => bound);
      return bound;
    }
    case 'yield': {
      const yielded = node.value ? value(node.value) : null;
      const source = node.isSpread ? yielded : newList(machine, node, [yielded]);
      if (scope.yielded) extend(machine, scope.yielded, source, node);
      return unknown(node, 'data');
    }
    case 'other':
      node.parts?.forEach(value);
      return unknown(node, 'code');
  }
}

/** A method of an unknown object keeps its name, since `server.tool` says enough without it. */
export function calleeOf(machine: Machine, node: Expression, scope: Scope): Value {
  if (node.kind !== 'attribute') return machine.evaluate(node, scope);
  const owner = machine.evaluate(node.object, scope);
  const found = machine.attribute(owner, node.name, node);
  if (!is(found, 'unknown') || found.options || !/^(add_)?tool$/.test(node.name)) return found;
  return { kind: 'external', name: `?.${node.name}`, owner, span: node };
}

export function evaluateArguments(
  machine: Machine,
  items: readonly Item[],
  span: Arguments['span'],
  scope: Scope,
): Arguments {
  const positional = newList(machine, span, []);
  const keywords = new Map<string, Entry>();
  let open: Unknown | undefined;
  for (const item of items) {
    const value = machine.evaluate(item.value, scope);
    if (item.keyword) keywords.set(item.keyword, { value, span: item });
    else if (!item.spread) positional.items.push(value);
    else if (item.spread === '*') extend(machine, positional, value, item);
    else if (!is(value, 'dict')) open ??= derived(value, item);
    else {
      open ??= value.open;
      for (const [key, entry] of value.entries) {
        if (typeof key === 'string') keywords.set(key, entry);
      }
    }
  }
  return { positional: positional.items, keywords, open: open ?? positional.open, span };
}

function subscript(machine: Machine, node: ExpressionOf<'subscript'>, scope: Scope): Value {
  const origin = machine.evaluate(node.object, scope);
  const { positional, open } = evaluateArguments(machine, node.items, node, scope);
  const [index = null] = positional;
  if (is(origin, 'class') && enumMembers(origin)) {
    return enumMembers(origin)!.find(({ name }) => name === index) ?? unknown(node, 'data');
  }
  if (nameOf(origin) === 'sys.modules') {
    return machine.call(external('importlib.import_module', node), given(node, index));
  }
  const method = is(origin, 'class') ? '__class_getitem__' : '__getitem__';
  const of = is(origin, 'object') ? origin.of : origin;
  if (is(of, 'class') && classAttribute(of.lineage, method) !== undefined) {
    const key = positional.length > 1 ? newList(machine, node, [...positional]) : index;
    return machine.call(machine.attribute(origin, method, node), given(node, key));
  }
  const [slice, from = 0, to = Infinity] =
    /^(-?\d+)?:(-?\d+)?$/.exec(textOf(node.items[0] ?? node)) ?? [];
  if (slice && typeof origin === 'string') return origin.slice(Number(from), Number(to));
  if (slice && is(origin, 'list') && !origin.open && !origin.isShuffled) {
    return newList(machine, node, origin.items.slice(Number(from), Number(to)));
  }
  const isType = isCompound(origin) && /^(external|class|alias|generic)$/.test(origin.kind);
  if (!isType) return readItem(machine, contentsOf(origin), index, node);
  // `Literal[NAMES]` with a tuple is the same as with its members.
  const whole = positional.length === 1 && is(index, 'list') ? index : undefined;
  const doubt = open ?? whole?.open;
  const parameters = [...(whole?.items ?? positional), ...(doubt ? [doubt] : [])];
  const view = frozen(machine, scope);
  return { kind: 'generic', origin, parameters, scope: view, span: node, written: node };
}

function comprehension(machine: Machine, node: ExpressionOf<'comprehension'>, scope: Scope): Value {
  const result = node.key ? newDict(machine, node) : newList(machine, node, []);
  const step = ([clause, ...rest]: readonly Clause[]): void => {
    if (!clause) {
      const value = machine.evaluate(node.value, scope);
      if (is(result, 'list')) extend(machine, result, newList(machine, node, [value]), node);
      else setItem(machine, result, machine.evaluate(node.key!, scope), value, node);
      return;
    }
    const source = machine.evaluate(clause.value, scope);
    if (!clause.target) {
      const known = truth(source);
      if (known) step(rest);
      else if (known === undefined) doubtfully(machine, () => step(rest));
      return;
    }
    const sequence = iterated(machine, source, node);
    const members = iterate(sequence, node);
    const open = doubtAboutMembers(sequence, members);
    if (open) result.open ??= open;
    for (const member of members.slice()) {
      if (!machine.afford(1)) return void (result.open ??= tooLarge(node));
      assign(machine, clause.target, member, scope);
      step(rest);
    }
  };
  step(node.clauses);
  return result;
}
