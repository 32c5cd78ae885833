import type { Span } from '../python/ast.js';
import { iterate } from './containers.js';
import { newDict, newList, type Machine } from './machine.js';
import {
  argument,
  external,
  given,
  is,
  nameOf,
  unwrapped,
  type Arguments,
  type Entry,
  type External,
  type Instance,
  type Scope,
  type Slot,
  type UserFunction,
  type Value,
} from './values.js';

/** A parameter as `inspect.signature` shows it. */
export interface StatedParameter {
  readonly slot: Slot;
  readonly isSpread: boolean;
  /** The function that declares it, unless it was made or changed since. */
  readonly declaredBy?: UserFunction;
}

const PARAMETER = 'inspect.Parameter';
const SIGNATURE = 'inspect.Signature';
const EMPTY = `${PARAMETER}.empty`;
const KINDS = {
  positional: 'POSITIONAL_OR_KEYWORD',
  keyword: 'KEYWORD_ONLY',
  '*': 'VAR_POSITIONAL',
  '**': 'VAR_KEYWORD',
};

const declared = new WeakMap<Instance, StatedParameter>();

/** `Parameter.empty` or a parameter's kind, which equal nothing but themselves. */
export function isSentinel(value: Value): boolean {
  return is(value, 'external') && /^inspect\.Parameter\.(empty|[A-Z_]+)$/.test(value.name);
}

function isInstanceOf(value: Value | undefined, name: string): value is Instance {
  return is(value, 'instance') && nameOf(value) === name;
}

function instanceOf(
  name: string,
  span: Span,
  keywords: Iterable<readonly [string, Entry]>,
): Instance {
  return {
    ...given(span),
    kind: 'instance',
    callee: external(name, span),
    keywords: new Map(keywords),
  };
}

/** The calls with which a decorator gives its wrapper other parameters. Undefined for any other. */
export function callInspect(
  machine: Machine,
  { name, owner }: External,
  call: Arguments,
): Value | undefined {
  const { span, keywords, positional } = call;
  if (name === PARAMETER) {
    const named = ['name', 'kind']
      .slice(0, positional.length)
      .map((key, at) => [key, { value: positional[at]!, span }] as const);
    return instanceOf(PARAMETER, span, [...named, ...keywords]);
  }
  if (name === `${PARAMETER}().replace` && is(owner, 'instance')) {
    const changed = instanceOf(PARAMETER, span, [...owner.keywords, ...keywords]);
    const same = [...keywords.keys()].every((key) => key === 'kind') && declared.get(owner);
    if (same) declared.set(changed, same);
    return changed;
  }
  const [callable] = positional;
  if (name === 'inspect.signature' && is(callable, 'function'))
    return callable.attributes.get('__signature__');
  const isReplace = /^inspect\.[sS]ignature\(\)\.replace$/.test(name);
  if (!isReplace && name !== SIGNATURE) return undefined;
  const value = argument(call, 0, 'parameters');
  if (value === undefined && isReplace) return owner;
  return instanceOf(SIGNATURE, span, [
    ['parameters', { value: value ?? newList(machine, span, []), span }],
  ]);
}

/** `signature.parameters`, and the name, kind, default and annotation of a parameter. */
export function inspectedAttribute(
  machine: Machine,
  object: Instance,
  name: string,
): Value | undefined {
  const { span } = object;
  if (nameOf(object) === PARAMETER) {
    if (object.keywords.has(name)) return object.keywords.get(name)!.value;
    return name === 'default' || name === 'annotation' ? external(EMPTY, span) : undefined;
  }
  const members = name === 'parameters' ? membersOf(object) : undefined;
  if (!members?.every((each) => isInstanceOf(each, PARAMETER))) return undefined;
  return newDict(
    machine,
    span,
    members.map((value) => [argument(value, -1, 'name') ?? null, { value, span }]),
  );
}

/** What a signature lists. A parameter that a condition may leave out is among them. */
export function membersOf(signature: Value | undefined): readonly Value[] | undefined {
  if (isInstanceOf(signature, SIGNATURE))
    return iterate(argument(signature, -1, 'parameters')!, signature.span);
  const [callable] = isInstanceOf(signature, 'inspect.signature') ? signature.positional : [];
  if (!is(callable, 'function')) return undefined;
  const inner = unwrapped(callable);
  if (!is(inner, 'function')) return undefined;
  const skipped = (callable.bound ?? inner.bound)?.positional.length ?? 0;
  return declaredBy(inner).slice(skipped).map(toInstance);
}

export function declaredBy(owner: UserFunction): StatedParameter[] {
  return owner.slots.map((slot, at) => ({
    slot,
    isSpread: owner.definition.parameters[at]!.mode.startsWith('*'),
    declaredBy: owner,
  }));
}

function toInstance(parameter: StatedParameter): Instance {
  const { slot, declaredBy: owner } = parameter;
  const { name, span, type, value } = slot;
  const { mode } = owner!.definition.parameters[owner!.slots.indexOf(slot)]!;
  const members = {
    name,
    kind: external(`${PARAMETER}.${KINDS[mode]}`, span),
    annotation: type?.(),
    default: value?.(),
  };
  const made = instanceOf(
    PARAMETER,
    span,
    Object.entries(members).flatMap(([key, member]) =>
      member === undefined ? [] : [[key, { value: member, span }] as const],
    ),
  );
  declared.set(made, parameter);
  return made;
}

/** A member of a signature, unless it is not known to be a parameter of a known name. */
export function toParameter(member: Value, scope: Scope): StatedParameter | undefined {
  if (!isInstanceOf(member, PARAMETER)) return undefined;
  const name = argument(member, -1, 'name');
  if (declared.has(member) || typeof name !== 'string') return declared.get(member);
  const [type, value] = ['annotation', 'default'].map((key) => {
    const stated = argument(member, -1, key);
    return stated === undefined || nameOf(stated) === EMPTY ? undefined : () => stated;
  });
  const isSpread = nameOf(argument(member, -1, 'kind')).includes('.VAR_');
  return { slot: { name, span: member.span, scope, type, value }, isSpread };
}
