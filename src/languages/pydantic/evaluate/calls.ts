import { textOf } from '../python/ast.js';
import { callBuiltin } from './builtins.js';
import { classAttribute, classOf, derivesFrom, enumMembers, slotsOf } from './classes.js';
import { tooLarge, updateFrom } from './containers.js';
import { distribute, taint } from './doubt.js';
import { callFiles } from './files.js';
import { newDict, newList, type Escape, type Machine } from './machine.js';
import { callReflection } from './reflection.js';
import { bind, lazy, newScope } from './scope.js';
import { callInspect } from './signatures.js';
import { resultOf } from './statements.js';
import {
  argument,
  derived,
  given,
  is,
  isCompound,
  isForeign,
  nameOf,
  opened,
  unknown,
  valuesOf,
  type Arguments,
  type Class,
  type External,
  type Scope,
  type UserFunction,
  type UserObject,
  type Value,
} from './values.js';

/** Methods that only look at what they are given, whatever they are called on. */
const ONLY_READS = /^(debug|info|warn(ing)?|error|exception|critical|log|echo|assert\w*|dumps?)$/;

const MAY_MUTATE = /\]\s*[|+]?=[^=]|\bdel\b|\.(pop|update|setdefault|clear)\(/;

export function call(machine: Machine, callee: Value, args: Arguments): Value {
  const { span } = args;
  if (!isCompound(callee)) return unknown(span, 'argument');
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
    case 'external':
      return callExternal(machine, callee, args);
    case 'instance': {
      // As in `retry(3)(handler)`: a decorator from a library keeps the signature.
      const [only, more] = args.positional;
      if (!is(only, 'function') || more !== undefined) {
        return machine.call(machine.attribute(callee, '__call__', span), args);
      }
      leave(machine, 'call', callee, args);
      return only;
    }
    default: {
      const chosen = distribute(machine, callee, (option) => machine.call(option, args));
      if (chosen !== undefined) return chosen;
      leave(machine, 'call', callee, args);
      return derived(callee, span);
    }
  }
}

function callExternal(machine: Machine, callee: External, args: Arguments): Value {
  const { observer } = machine;
  let known = callBuiltin(machine, callee.name, args);
  if (known === undefined) known = callReflection(machine, callee.name, args);
  if (known === undefined) known = callFiles(machine, callee, args);
  if (known === undefined) known = callInspect(machine, callee, args);
  if (known === undefined) known = observer.call(callee, args);
  if (known !== undefined) return known;

  const installed = callee.installed && lazy(args.span, () => machine.call(opened(callee), args));
  if (installed && valuesOf(args).some((value) => observer.tracks(value))) return installed();
  leave(machine, 'call', callee, args);
  return { ...args, kind: 'instance', callee, installed };
}

/** The arguments go into code that is not followed. */
function leave(machine: Machine, kind: Escape['kind'], into: Value, args: Arguments): void {
  const { span, written } = args;
  const method = written?.kind === 'call' ? written.callee : undefined;
  const key = method?.kind === 'attribute' ? method.name : null;
  if (kind === 'call' && ONLY_READS.test(key ?? '')) return;
  const values = valuesOf(args);
  if (kind === 'limit' || isForeign(into)) taint(machine, values, span);
  machine.observer.escape({ kind, into, values, key, span });
}

function callFunction(machine: Machine, callee: UserFunction, args: Arguments): Value {
  const { definition, bound } = callee;
  const { stack, doubtSince } = machine;
  // Nothing known would end a recursion that began under an undecided condition.
  const endless = stack.some(
    (frame) => frame.definition === definition && frame.doubtSince !== doubtSince,
  );
  if (endless) {
    if (MAY_MUTATE.test(textOf(definition))) taint(machine, valuesOf(args), args.span);
    return unknown(args.span, 'code');
  }
  if (machine.costly.has(definition) || !machine.afford(1 + stack.length)) {
    leave(machine, 'limit', callee, args);
    return tooLarge(args.span);
  }

  const yielded = newList(machine, definition, []);
  const scope = newScope(machine, callee.scope, { running: callee, yielded });
  bindArguments(machine, callee, scope, {
    ...args,
    positional: [...(bound?.positional ?? []), ...args.positional],
    keywords: new Map([...(bound?.keywords ?? []), ...args.keywords]),
  });
  machine.called.add(callee.slots);
  stack.push({ definition, doubtSince });
  const completion = machine.allow(definition, () => machine.run(definition.body(), scope));
  stack.pop();
  if (yielded.items.length === 0) return resultOf(completion, definition);
  return callee.isManager ? yielded.items[0]! : yielded;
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
  if (derivesFrom(of, /^typing\.TypedDict$/)) {
    return updateFrom(machine, newDict(machine, span), args);
  }
  const object: UserObject = { kind: 'object', of, scope: newScope(machine), span };
  if (derivesFrom(of, /^(builtins|typing|collections)\.(Ordered|User)?[dD]ict$/))
    object.contents = newDict(machine, span);
  if (derivesFrom(of, /^(builtins|typing|collections)\.(User)?[lL]ist$/))
    object.contents = newList(machine, span, []);
  if (object.contents || classAttribute(of.lineage, '__init__') !== undefined) {
    machine.call(machine.attribute(object, '__init__', span), args);
  } else keepArguments(machine, object, args);
  if (derivesFrom(of, /^typing\.NamedTuple$/)) {
    const items = [...slotsOf(of).keys()].map((name) => machine.attribute(object, name, span));
    object.contents = newList(machine, span, items);
  }
  machine.observer.construct(object, args);
  return object;
}

/** A dataclass, a model and a named tuple all keep what they are given. */
function keepArguments(machine: Machine, object: UserObject, args: Arguments): void {
  const { of, span } = object;
  object.inherited = args;
  [...slotsOf(of).keys()].forEach((name, index) => {
    const stated = argument(args, index, name);
    const value = stated === undefined ? (args.open ?? madeByFactory(machine, of, name)) : stated;
    if (value !== undefined) bind(machine, object.scope, name, () => value);
  });
  if (classAttribute(of.lineage, '__post_init__') !== undefined) {
    machine.call(machine.attribute(object, '__post_init__', span), given(span));
  }
}

/** The empty list or dict of `field(default_factory=list)`, which a registry goes on to fill. */
function madeByFactory(machine: Machine, of: Class, name: string): Value | undefined {
  const { declaration, value } = slotsOf(of).get(name)!.slot;
  const isEmpty = declaration && /default_factory=(list|dict|set)\b/.test(textOf(declaration));
  const field = isEmpty ? value?.() : undefined;
  if (!is(field, 'instance') || !/\.[fF]ield$/.test(nameOf(field))) return undefined;
  return machine.call(argument(field, -1, 'default_factory') ?? null, given(field.span));
}
