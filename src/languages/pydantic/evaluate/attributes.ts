import { dirname } from 'node:path';
import type { Span } from '../python/ast.js';
import {
  classAttribute,
  classOf,
  derivesFrom,
  enumMembers,
  isModel,
  outsideBases,
  slotsOf,
} from './classes.js';
import { distribute } from './doubt.js';
import { partOfPath } from './files.js';
import { newDict, newList, type Machine } from './machine.js';
import { callDictMethod, callListMethod, callTextMethod } from './methods.js';
import { bind, lazy, newScope } from './scope.js';
import { inspectedAttribute } from './signatures.js';
import {
  derived,
  external,
  given,
  is,
  isCompound,
  isOpaque,
  nameOf,
  native,
  record,
  unknown,
  type Class,
  type External,
  type Instance,
  type Member,
  type Module,
  type Scope,
  type UserFunction,
  type UserObject,
  type Value,
} from './values.js';

/** Other names for the same things, so that the rest of the reader knows each by one. */
const SYNONYMS: readonly (readonly [RegExp, string])[] = [
  [/^typing_extensions\b/, 'typing'],
  [
    /^inspect\.(?:_|(?:[sS]ignature|Parameter)(?:\(\))?\.)(?=(?:empty|[A-Z_]+)$)/,
    'inspect.Parameter.',
  ],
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
  if (name === '__dict__' && /^(class|object|module)$/.test(object.kind)) {
    return machine.call(external('builtins.vars', span), given(span, object));
  }
  const special = isOpaque(object)
    ? (distribute(machine, object, (option) => attribute(machine, option, name, span)) ??
      partOfPath(machine, object, name) ??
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
      return moduleAttribute(machine, object, name, span);
    case 'external':
      return outside(object.name, object);
    case 'instance': {
      const known = inspectedAttribute(machine, object, name);
      return known === undefined ? outside(`${object.callee.name}()`, object) : known;
    }
    case 'member':
      if (name === 'value' || name === 'name') return object[name];
      return enumAttribute(machine, object, name, span);
    case 'function': {
      const own = object.attributes.get(name);
      if (own !== undefined) return own;
      if (name === '__annotations__') return annotationsOf(machine, object);
      // FastMCP 2 puts a tool in a function's place, which has the function as `fn`.
      if (name === 'fn' || name === '__func__') return object;
      return /^__(qual)?name__$/.test(name) ? object.definition.name : unknown(span, 'data');
    }
    case 'native':
      return object.attribute?.(name) ?? unknown(span, 'code');
    case 'generic':
      return is(object.origin, 'class') && !isOwn(object.origin, name)
        ? inherited(machine, object.origin, object, name, span)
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

/** What the enum's `__init__` sets, or its class defines, or else the value has. */
function enumAttribute(machine: Machine, member: Member, name: string, span: Span): Value {
  const { of, value } = member;
  const init = classAttribute(of.lineage, '__init__');
  if (init !== undefined) {
    const self: UserObject = { kind: 'object', of, scope: newScope(machine), span };
    machine.call(init, given(span, self, ...(is(value, 'list') ? value.items : [value])));
    const set = self.scope.names.get(name);
    if (set) return set.get();
  }
  const method = classAttribute(of.lineage, name);
  if (!is(method, 'function')) return attribute(machine, value, name, span);
  const bound = { ...method, bound: given(span, member) };
  return method.binding === 'property'
    ? machine.call(bound, given(span))
    : method.binding
      ? attribute(machine, of, name, span)
      : bound;
}

/** Made when it is first asked for, and kept, since code may change it. */
function annotationsOf(machine: Machine, { slots, attributes, span }: UserFunction): Value {
  const typed = slots.flatMap(({ name, type, span: at }) =>
    type ? [[name, { value: type(), span: at }] as const] : [],
  );
  const annotations = newDict(machine, span, typed);
  attributes.set('__annotations__', annotations);
  return annotations;
}

function subclassesOf(machine: Machine, of: Class, span: Span): Value {
  const derive = machine.classes.filter(({ bases }) => bases.some((base) => classOf(base) === of));
  return newList(machine, span, derive);
}

/** The environment decides a setting, whatever its default. */
function isSetting(of: Class, name: string): boolean {
  return derivesFrom(of, /\.BaseSettings$/) && slotsOf(of).has(name);
}

function moduleAttribute(machine: Machine, module: Module, name: string, span: Span): Value {
  const { modules } = machine;
  const { path } = module;
  if (name === '__path__') return newList(machine, span, [path]);
  if (name === '__name__') return modules.nameOf(path);
  if (name === '__package__') return modules.nameOf(modules.isFolder(path) ? path : dirname(path));
  const found = machine.exported(module, name, span);
  if (found !== undefined) return found;
  const fallback = machine.exported(module, '__getattr__', span);
  return fallback
    ? machine.call(fallback, given(span, name))
    : unknown(span, 'code', 'is not defined there');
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
  if (found === undefined) return inherited(machine, of, receiver, name, span);
  if (is(receiver, 'object') && /^(pydantic\.Field|dataclasses\.field)$/.test(nameOf(found))) {
    return unknown(span, 'data');
  }
  if (!is(found, 'function') || found.binding === 'staticmethod' || found.bound) return found;
  if (
    found.binding === 'classmethod' ||
    name === '__init_subclass__' ||
    name === '__class_getitem__'
  )
    return { ...found, bound: given(span, of) };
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
  return record(span, (name) => memberOf(machine, rest, receiver, name, span));
}

function inherited(machine: Machine, of: Class, owner: Value, name: string, span: Span): Value {
  if (is(owner, 'object') && owner.contents) {
    return attribute(machine, owner.contents, name === '__init__' ? 'update' : name, span);
  }
  if (name === '__new__' && derivesFrom(of, /^builtins\.type$|Meta(class)?$/)) {
    return external('builtins.type.__new__', span);
  }
  const bases = outsideBases(of).filter((base) => !/^(typing|abc|builtins)\./.test(nameOf(base)));
  const base = isModel(of) ? 'pydantic.BaseModel' : nameOf(bases[0]);
  if (!base) return bases[0] === undefined ? unknown(span, 'argument') : derived(bases[0], span);
  const called = is(owner, 'object') ? '()' : '';
  const member: External = { kind: 'external', name: `${base}${called}.${name}`, owner, span };
  return (name === 'model_fields' && machine.observer.attribute(of, name, span)) || member;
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
