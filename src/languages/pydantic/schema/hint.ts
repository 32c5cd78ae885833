import { classOf } from '../evaluate/classes.js';
import type { Machine } from '../evaluate/machine.js';
import {
  argument,
  external,
  is,
  isCompound,
  nameOf,
  opened,
  unknown,
  type Alias,
  type Class,
  type Generic,
  type Instance,
  type Scope,
  type Value,
} from '../evaluate/values.js';
import { LIMITS } from '../limits.js';
import type { Span } from '../python/ast.js';

export type Variables = ReadonlyMap<Value, Hint>;

/** A type as it is written somewhere, with what its quoted names and type variables mean there. */
export interface Hint {
  readonly value: Value;
  readonly span: Span;
  readonly scope: Scope;
  readonly variables: Variables;
}

/** A type with its wrappers taken off. */
export interface Unwrapped extends Hint {
  /** What `Annotated` added, the innermost first. */
  readonly metadata: readonly Value[];
  /** `NotRequired`, `ClassVar` and the like, and `TypeVar` if it was written as one. */
  readonly qualifiers: ReadonlySet<string>;
}

export function parametersOf(generic: Generic, { variables }: Hint): Hint[] {
  const { written, parameters, scope } = generic;
  const parts: readonly Span[] =
    written?.kind === 'subscript' && written.items.length === parameters.length
      ? written.items
      : [];
  return parameters.map((value, at) => ({
    value,
    span: parts[at] ?? generic.span,
    scope,
    variables,
  }));
}

const QUALIFIER =
  /^(?:typing|dataclasses)\.(Required|NotRequired|ReadOnly|Final|ClassVar|InitVar)$/;

/** What `SkipJsonSchema[T]` and the like mean: `Annotated[T, SkipJsonSchema()]`. */
const SELF_ANNOTATING =
  /^pydantic\.(SkipJsonSchema|SkipValidation|SerializeAsAny|Json|OnErrorOmit)$/;

export function unwrap(machine: Machine, start: Hint): Unwrapped {
  const metadata: Value[] = [];
  const qualifiers = new Set<string>();
  let hint = start;
  for (let level = 0; level < LIMITS.nesting; level++) {
    const { value, span, scope, variables } = hint;
    const name = nameOf(value);
    const qualifier = QUALIFIER.exec(name)?.[1];
    if (qualifier) qualifiers.add(qualifier);

    const installed = opened(value);
    if (installed !== value) hint = { ...hint, value: installed };
    else if (typeof value === 'string')
      hint = { ...hint, value: machine.evaluate(machine.parseQuoted(value, span), scope) };
    else if (is(value, 'instance') && name === 'typing.TypeVar') {
      qualifiers.add('TypeVar');
      hint = variables.get(value) ?? { ...hint, value: fallbackOf(value, scope) };
    } else if (is(value, 'instance') && name === 'typing.NewType') {
      hint = { ...hint, value: argument(value, 1, 'tp') ?? null };
    } else if (!is(value, 'generic')) return { ...hint, metadata, qualifiers };
    else if (is(value.origin, 'generic')) {
      // An implicit generic alias: `Maybe = T | None`, then `Maybe[str]`.
      const bound = bindVariables(freeVariables(value.origin), parametersOf(value, hint));
      hint = { ...hint, value: value.origin, variables: bound };
    } else if (name === 'typing.Annotated' || qualifier || SELF_ANNOTATING.test(name)) {
      metadata.unshift(
        ...(SELF_ANNOTATING.test(name) ? [value.origin] : value.parameters.slice(1).map(opened)),
      );
      hint = parametersOf(value, hint)[0] ?? { ...hint, value: null };
    } else return { ...hint, metadata, qualifiers };
  }
  const value = unknown(start.span, 'code', 'is nested past the limit');
  return { ...hint, value, metadata, qualifiers };
}

function fallbackOf(variable: Instance, scope: Scope): Value {
  const { keywords, positional, span } = variable;
  const stated = keywords.get('default') ?? keywords.get('bound');
  if (stated) return stated.value;
  if (positional.length < 2) return external('typing.Any', span);
  const origin = external('typing.Union', span);
  return { kind: 'generic', origin, parameters: positional.slice(1), scope, span };
}

function freeVariables(type: Value): Value[] {
  const found = new Set<Value>();
  const seen = new Set<Value>();
  const visit = (value: Value, depth: number): void => {
    if (nameOf(value) === 'typing.TypeVar') found.add(value);
    else if (is(value, 'generic') && !seen.has(value) && depth < LIMITS.nesting) {
      seen.add(value);
      for (const parameter of value.parameters) visit(parameter, depth + 1);
    }
  };
  visit(type, 0);
  return [...found];
}

function bindVariables(variables: readonly Value[], hints: readonly Hint[]): Variables {
  return new Map(variables.slice(0, hints.length).map((variable, at) => [variable, hints[at]!]));
}

/** What the type variables of a class or an alias stand for in `hint`, which names it. */
export function variablesOf(of: Class | Alias, hint: Hint): Variables {
  if (!is(hint.value, 'generic')) return new Map();
  let declared = of.typeParameters;
  if (declared.length === 0 && is(of, 'class')) {
    const generic = of.bases.find((base) => nameOf(base) === 'typing.Generic');
    declared = [...new Set((generic ? [generic] : of.bases).flatMap(freeVariables))];
  }
  return bindVariables(declared, parametersOf(hint.value, hint));
}

/** The same for the class and for each of its ancestors. */
export function inheritedVariables(of: Class, hint: Hint): Map<Class, Variables> {
  const all = new Map([[of, variablesOf(of, hint)]]);
  for (const [child, variables] of all) {
    for (const base of child.bases) {
      const parent = classOf(base);
      if (!parent || all.has(parent)) continue;
      all.set(parent, variablesOf(parent, { ...hint, value: base, variables }));
    }
  }
  return all;
}

const identities = new WeakMap<object, number>();
let nextIdentity = 0;

export function identityOf(value: Value): string {
  if (!isCompound(value)) return String(value);
  if (is(value, 'external')) return value.name;
  if (!identities.has(value)) identities.set(value, nextIdentity++);
  return `#${identities.get(value)}`;
}
