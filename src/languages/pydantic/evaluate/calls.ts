import { callBuiltin } from './builtins.js';
import { classAttribute, classOf, enumMembers, slotsOf } from './classes.js';
import { tooLarge } from './containers.js';
import { loseEntries, taint } from './doubt.js';
import { newDict, newList, type Machine } from './machine.js';
import { bind, newScope } from './scope.js';
import { resultOf } from './statements.js';
import {
  derived,
  given,
  is,
  isCompound,
  isForeign,
  unknown,
  type Arguments,
  type Class,
  type Scope,
  type UserFunction,
  type UserObject,
  type Value,
} from './values.js';

export function call(machine: Machine, callee: Value, args: Arguments): Value {
  const { span } = args;
  if (!isCompound(callee)) return unknown(span, 'argument');
  const method = args.written?.kind === 'call' ? args.written.callee : undefined;
  if (
    method?.kind === 'attribute' &&
    method.name === 'update' &&
    !is(callee, 'native') &&
    !is(callee, 'function')
  ) {
    loseEntries(machine, args.positional[0], span);
  }
  switch (callee.kind) {
    case 'native':
      return callee.call(args);
    case 'function':
      return callFunction(machine, callee, args);
    case 'class':
      return construct(machine, callee, args);
    case 'generic':
      return machine.call(classOf(callee) ?? callee.origin, args);
    case 'object':
      return machine.call(machine.attribute(callee, '__call__', span), args);
    case 'external': {
      const builtin = callBuiltin(machine, callee.name, args);
      const known = builtin === undefined ? machine.observer.call(callee, args) : builtin;
      if (known !== undefined) return known;
      if (isForeign(callee)) taint(valuesOf(args), span);
      return { ...args, kind: 'instance', callee };
    }
    case 'instance': {
      // As in `retry(3)(handler)`: a decorator from a library keeps the signature.
      const [only, more] = args.positional;
      if (is(only, 'function') && more === undefined) return only;
      return machine.call(machine.attribute(callee, '__call__', span), args);
    }
    default:
      if (isForeign(callee)) taint(valuesOf(args), span);
      return derived(callee, span);
  }
}

export function valuesOf({ positional, keywords }: Arguments): Value[] {
  return [...positional, ...[...keywords.values()].map(({ value }) => value)];
}

function callFunction(machine: Machine, callee: UserFunction, args: Arguments): Value {
  const { definition, bound } = callee;
  const { stack, doubtSince } = machine;
  // Nothing known would end a recursion that began under an undecided condition.
  const endless = stack.some(
    (frame) => frame.definition === definition && frame.doubtSince !== doubtSince,
  );
  if (endless || !machine.afford(1 + stack.length)) {
    taint(valuesOf(args), args.span);
    return endless ? unknown(args.span, 'code') : tooLarge(args.span);
  }

  const scope = newScope(machine, callee.scope, { running: callee });
  bindArguments(machine, callee, scope, {
    ...args,
    positional: [...(bound?.positional ?? []), ...args.positional],
    keywords: new Map([...(bound?.keywords ?? []), ...args.keywords]),
  });
  machine.called.add(definition);
  stack.push({ definition, doubtSince });
  const outcome = machine.run(definition.body(), scope);
  stack.pop();
  return resultOf(outcome, definition);
}

function bindArguments(
  machine: Machine,
  callee: UserFunction,
  scope: Scope,
  args: Arguments,
): void {
  const { span, open } = args;
  const positional = [...args.positional];
  const keywords = new Map(args.keywords);
  callee.definition.parameters.forEach((parameter, index) => {
    const { name, mode } = parameter;
    let value: Value | undefined;
    if (mode === '*') value = newList(machine, span, positional.splice(0));
    else if (mode === '**') value = { ...newDict(machine, span, keywords), ...(open && { open }) };
    else {
      value = mode === 'positional' ? positional.shift() : undefined;
      if (value === undefined) value = keywords.has(name) ? keywords.get(name)!.value : open;
      keywords.delete(name);
    }
    const fallback = callee.slots[index]!.value ?? (() => unknown(parameter, 'argument'));
    bind(machine, scope, name, value === undefined ? fallback : () => value);
  });
}

function construct(machine: Machine, of: Class, args: Arguments): Value {
  const { span } = args;
  const members = enumMembers(of);
  if (members) {
    return members.find(({ value }) => value === args.positional[0]) ?? unknown(span, 'data');
  }
  const object: UserObject = { kind: 'object', of, scope: newScope(machine), span };
  if (classAttribute(of.lineage, '__init__') !== undefined) {
    machine.call(machine.attribute(object, '__init__', span), args);
    return object;
  }

  // A dataclass, a model, a named tuple and a TypedDict all keep what they are given.
  object.inherited = args;
  [...slotsOf(of).keys()].forEach((name, index) => {
    const value = args.keywords.get(name)?.value ?? args.positional[index] ?? args.open;
    if (value !== undefined) bind(machine, object.scope, name, () => value);
  });
  if (classAttribute(of.lineage, '__post_init__') !== undefined) {
    machine.call(machine.attribute(object, '__post_init__', span), given(span));
  }
  return object;
}
