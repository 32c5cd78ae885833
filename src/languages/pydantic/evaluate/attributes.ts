import type { Span } from '../python/ast.js';
import { classAttribute, enumMembers, isModel, outsideBases } from './classes.js';
import type { Machine } from './machine.js';
import { callDictMethod, callListMethod, callTextMethod } from './methods.js';
import { bind } from './scope.js';
import {
  derived,
  given,
  is,
  isCompound,
  nameOf,
  native,
  unknown,
  type Class,
  type External,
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
  const outside = (prefix: string): External => ({
    kind: 'external',
    name: canonical(`${prefix.slice(0, 200)}.${name}`),
    owner: object,
    span,
  });

  switch (object.kind) {
    case 'dict':
      return native(span, (call) => callDictMethod(machine, object, name, call));
    case 'list':
      return native(span, (call) => callListMethod(machine, object, name, call));
    case 'module':
      return machine.exported(object, name, span) ?? unknown(span, 'code', 'is not defined there');
    case 'external':
      return outside(object.name);
    case 'instance':
      return outside(`${object.callee.name}()`);
    case 'member':
      if (name === 'value' || name === 'name') return object[name];
      return attribute(machine, object.value, name, span);
    case 'function': {
      const own = object.attributes.get(name);
      if (own !== undefined) return own;
      return name === '__name__' ? object.definition.name : unknown(span, 'data');
    }
    case 'native':
      return object.attribute?.(name) ?? unknown(span, 'code');
    case 'generic':
      return is(object.origin, 'class') && !isOwn(object.origin, name)
        ? inherited(object.origin, object, name, span)
        : attribute(machine, object.origin, name, span);
    case 'class':
      if (name === '__name__') return object.name;
      return (
        enumMembers(object)?.find((member) => member.name === name) ??
        memberOf(machine, object.lineage, object, name, span)
      );
    case 'object': {
      if (name === '__class__') return object.of;
      const own = object.scope.names.get(name);
      return own ? own.get() : memberOf(machine, object.of.lineage, object, name, span);
    }
    default:
      return derived(object, span);
  }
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
  if (found.binding === 'classmethod') return { ...found, bound: given(span, of) };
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

export function setAttribute(machine: Machine, object: Value, name: string, value: Value): void {
  if (is(object, 'function')) object.attributes.set(name, value);
  else if (is(object, 'object') || is(object, 'class')) {
    bind(machine, object.scope, name, () => value);
  }
}
