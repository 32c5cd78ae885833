import { dirname } from 'node:path';
import type { Span } from '../python/ast.js';
import { classAttribute, classOf, derivesFrom, enumMembers, isModel, outsideBases, slotsOf } from './classes.js';
import { distribute } from './doubt.js';
import { newList, type Machine } from './machine.js';
import { callDictMethod, callListMethod, callTextMethod } from './methods.js';
import { bind, lazy } from './scope.js';
import {
  derived,
  given,
  is,
  isCompound,
  isOpaque,
  nameOf,
  native,
  unknown,
  type Class,
  type External,
  type Instance,
  type Scope,
  type UserObject,
  type Value,
} from './values.js';

/** Other names for the same things, so that the rest of the reader knows each by one. */
const SYNONYMS: readonly (readonly [RegExp, string])[] = [
  [/^typing_extensions\b/, 'typing'],
  [/^(?:pydantic\.fields\.FieldInfo|fastapi\.(?:Query|Body|Path|Header))$/, 'pydantic.Field'],
  [/^pydantic\.(?:main|fields|config|types|networks|root_model|type_adapter)\./, 'pydantic.'],
  [
    /^pydantic\.(?:json_schema|aliases|functional_validators|functional_serializers)\./,
    'pydantic.',
  ],
];

export function canonical(name: string): string {
  return SYNONYMS.reduce((text, [pattern, instead]) => text.replace(pattern, instead), name);
}

export function attribute(machine: Machine, object: Value, name: string, span: Span): Value {
  if (typeof object === 'string') {
    return native(span, (call) => callTextMethod(machine, object, name, call));
  }
  if (!isCompound(object)) return unknown(span, 'data');
  const special = isOpaque(object)
    ? (distribute(machine, object, (option) => attribute(machine, option, name, span)) ??
      machine.observer.attribute(object, name, span))
    : undefined;
  if (special !== undefined) return special;
  const outside = (prefix: string, { installed }: External | Instance): External => ({
    kind: 'external',
    name: canonical(`${prefix.slice(0, 200)}.${name}`),
    owner: object,
    span,
    installed: installed && lazy(span, () => attribute(machine, installed(), name, span)),
  });

  switch (object.kind) {
    case 'dict':
      return native(span, (call) => callDictMethod(machine, object, name, call));
    case 'list':
      if (object.fields?.includes(name)) return object.items[object.fields.indexOf(name)]!;
      return native(span, (call) => callListMethod(machine, object, name, call));
    case 'module':
      return (
        moduleAttribute(machine, object.path, name, span) ??
        orElse(machine.exported(object, name, span), unknown(span, 'code', 'is not defined there'))
      );
    case 'external':
      return outside(object.name, object);
    case 'instance':
      return outside(`${object.callee.name}()`, object);
    case 'member':
      if (name === 'value' || name === 'name') return object[name];
      return attribute(machine, object.value, name, span);
    case 'function': {
      const own = object.attributes.get(name);
      if (own !== undefined) return own;
      // FastMCP 2 puts a tool in a function's place, which has the function as `fn`.
      if (name === 'fn' || name === '__func__') return object;
      return /^__(qual)?name__$/.test(name) ? object.definition.name : unknown(span, 'data');
    }
    case 'native':
      return object.attribute?.(name) ?? unknown(span, 'code');
    case 'generic':
      return is(object.origin, 'class') && !isOwn(object.origin, name)
        ? inherited(object.origin, object, name, span)
        : attribute(machine, object.origin, name, span);
    case 'class':
      if (name === '__name__') return object.name;
      if (name === '__subclasses__') return native(span, () => subclassesOf(machine, object, span));
      return (
        enumMembers(object)?.find((member) => member.name === name) ??
        memberOf(machine, object.lineage, object, name, span)
      );
    case 'object': {
      if (name === '__class__') return object.of;
      const own = object.scope.names.get(name);
      if (!own && isSetting(object.of, name)) return unknown(span, 'data');
      return own ? own.get() : memberOf(machine, object.of.lineage, object, name, span);
    }
    default:
      return derived(object, span);
  }
}

/** None is a value too, so `??` will not do. */
function orElse(value: Value | undefined, fallback: Value): Value {
  return value === undefined ? fallback : value;
}

function subclassesOf(machine: Machine, of: Class, span: Span): Value {
  const derive = machine.classes.filter(({ bases }) => bases.some((base) => classOf(base) === of));
  return newList(machine, span, derive);
}

/** The environment decides a setting, whatever its default. */
function isSetting(of: Class, name: string): boolean {
  return derivesFrom(of, /\.BaseSettings$/) && slotsOf(of).has(name);
}

/** What Python itself binds in a module. */
export function moduleAttribute(
  machine: Machine,
  module: string,
  name: string,
  span: Span,
): Value | undefined {
  if (name === '__path__') return newList(machine, span, [module]);
  if (name !== '__name__' && name !== '__package__') return undefined;
  const isPackage = name === '__name__' || machine.modules.isFolder(module);
  return machine.modules.nameOf(isPackage ? module : dirname(module));
}

function isOwn(of: Class, name: string): boolean {
  return of.lineage.some(({ scope }) => scope.names.has(name));
}

/** Looks in `lineage`, which for `super()` is only the end of the receiver's. */
function memberOf(
  machine: Machine,
  lineage: readonly Class[],
  receiver: Class | UserObject,
  name: string,
  span: Span,
): Value {
  const of = is(receiver, 'class') ? receiver : receiver.of;
  const found = classAttribute(lineage, name);
  if (found === undefined) return inherited(of, receiver, name, span);
  if (is(receiver, 'object') && /^(pydantic\.Field|dataclasses\.field)$/.test(nameOf(found))) {
    return unknown(span, 'data');
  }
  if (!is(found, 'function') || found.binding === 'staticmethod' || found.bound) return found;
  if (found.binding === 'classmethod' || name === '__init_subclass__') return { ...found, bound: given(span, of) };
  if (is(receiver, 'class')) return found;
  const method = { ...found, bound: given(span, receiver) };
  return found.binding === 'property' ? machine.call(method, given(span)) : method;
}

export function superOf(machine: Machine, scope: Scope, span: Span): Value {
  const { owner, slots } = scope.running ?? {};
  const receiver = slots?.[0] && scope.names.get(slots[0].name)?.get();
  if (!owner || (!is(receiver, 'object') && !is(receiver, 'class'))) return derived(receiver, span);
  const { lineage } = is(receiver, 'class') ? receiver : receiver.of;
  const rest = lineage.slice(lineage.indexOf(owner) + 1);
  return {
    ...native(span, () => unknown(span, 'code')),
    attribute: (name) => memberOf(machine, rest, receiver, name, span),
  };
}

function inherited(of: Class, owner: Value, name: string, span: Span): Value {
  const bases = outsideBases(of).filter((base) => !/^(typing|abc|builtins)\./.test(nameOf(base)));
  const base = isModel(of) ? 'pydantic.BaseModel' : nameOf(bases[0]);
  if (!base) return bases[0] === undefined ? unknown(span, 'argument') : derived(bases[0], span);
  const called = is(owner, 'object') ? '()' : '';
  return { kind: 'external', name: `${base}${called}.${name}`, owner, span };
}

export function setAttribute(
  machine: Machine,
  object: Value,
  name: string,
  value: Value,
  span: Span,
): void {
  if (is(object, 'function')) object.attributes.set(name, value);
  else if (is(object, 'object') || is(object, 'class')) {
    bind(machine, object.scope, name, () => value);
  } else machine.observer.escape({ kind: 'store', into: object, values: [value], key: name, span });
}
