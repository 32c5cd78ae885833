import type { Expression, Span } from '../python/ast.js';
import { moduleOf } from '../python/modules.js';
import type { Machine } from './machine.js';
import {
  external,
  is,
  itemsOf,
  opened,
  unknown,
  type Binding,
  type Scope,
  type Value,
} from './values.js';

export function newScope(machine: Machine, parent?: Scope, more: Partial<Scope> = {}): Scope {
  const born = ++machine.clock;
  return {
    names: new Map(),
    parent,
    born,
    wildcards: [],
    imported: new Set(),
    outer: new Set(),
    ...more,
  };
}

/** Computes once, on demand. A value that depends on itself is unknown. */
export function lazy(span: Span, compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    if (value === undefined) {
      value = unknown(span, 'code', 'depends on itself');
      value = compute();
    }
    return value;
  };
}

export function frozen(machine: Machine, scope: Scope): Scope {
  return { ...scope, asOf: scope.asOf ?? machine.clock };
}

/** Most annotations and defaults are never needed, and evaluating one may load a module. */
export function later(
  machine: Machine,
  expression: Expression | undefined,
  view: Scope,
): (() => Value) | undefined {
  return expression && lazy(expression, () => machine.evaluate(expression, view));
}

export function bind(machine: Machine, scope: Scope, name: string, get: () => Value): void {
  let home = scope;
  if (scope.outer.has(name)) {
    do home = home.parent ?? home;
    while (home.parent && !home.names.has(name));
  }
  home.names.set(name, { time: ++machine.clock, get, previous: home.names.get(name) });
  machine.oldestChanged = Math.min(machine.oldestChanged, home.born);
  machine.journal?.push({ scope: home, name });
}

export function lookup(machine: Machine, scope: Scope, name: string, span: Span): Value {
  let asOf = Infinity;
  for (let at: Scope | undefined = scope; at; at = at.parent) {
    asOf = Math.min(asOf, at.asOf ?? Infinity);
    const binding = bindingAt(at.names.get(name), asOf);
    // In `date: date = None`, the type is not the attribute that the statement goes on to bind.
    const own = at.defines && binding && binding.time > asOf ? undefined : binding;
    const imported = fromWildcards(machine, at, name, span, own?.time);
    if (imported !== undefined) return imported;
    if (own) return own.get();
    if (at.body && /^__(name|package|path)__$/.test(name)) {
      return machine.attribute(
        { kind: 'module', path: moduleOf(span.source.file), span },
        name,
        span,
      );
    }
  }
  return BUILTINS.test(name)
    ? external(`builtins.${name}`, span)
    : (guessWildcard(scope, name, span) ?? unknown(span, 'code', 'is not defined'));
}

/** The binding in force at `time`, or else the first: a forward reference is resolved later. */
export function bindingAt(newest: Binding | undefined, time: number): Binding | undefined {
  let binding = newest;
  while (binding?.previous && binding.time > time) binding = binding.previous;
  return binding;
}

/** What the last `from … import *` that has the name gives, of those that ran after `since`. */
export function fromWildcards(
  machine: Machine,
  scope: Scope,
  name: string,
  span: Span,
  since = 0,
): Value | undefined {
  if (scope.wildcards.length === 0 || name.startsWith('_')) return undefined;
  for (const { module, time } of scope.wildcards.toReversed()) {
    // What a module only imports, or keeps out of `__all__`, does not replace a name of one's own.
    if (since > 0 && (time < since || !offers(machine, module, name))) continue;
    const value = machine.exported(opened(module), name, span);
    if (value !== undefined) return value;
  }
  return undefined;
}

function offers(machine: Machine, module: Value, name: string): boolean {
  const file = is(module, 'module') && machine.modules.fileOf(module.path);
  const scope = file && machine.modules.peek(file).includes(name) && machine.load(file);
  if (!scope || !scope.names.has(name) || scope.imported.has(name)) return false;
  const listed = scope.names.get('__all__');
  return !listed || itemsOf(listed.get()).includes(name);
}

/** What `from typing import *` and `from pydantic import *` are used for. */
const WILDCARD_NAMES: Readonly<Record<string, RegExp>> = {
  typing:
    /^(Annotated|Any|ClassVar|Dict|Final|Generic|List|Literal|Mapping|NewType|(Not)?Required|Optional|Sequence|Set|Tuple|TypedDict|TypeVar|TYPE_CHECKING|Union|get_type_hints)$/,
  pydantic: /^(BaseModel|ConfigDict|Field|RootModel|WithJsonSchema)$/,
};

function guessWildcard(scope: Scope, name: string, span: Span): Value | undefined {
  for (const { module } of scope.wildcards) {
    if (is(module, 'external') && WILDCARD_NAMES[module.name]?.test?.(name)) {
      return external(`${module.name}.${name}`, span);
    }
  }
  return scope.parent && guessWildcard(scope.parent, name, span);
}

const BUILTINS = new RegExp(
  `^(${`abs all any bool bytearray bytes callable chr classmethod complex dict dir enumerate eval exec exit
  filter float format frozenset getattr globals hasattr hash id input int isinstance issubclass iter
  len list locals map max memoryview min next object open ord print property range repr reversed round set
  setattr slice sorted staticmethod str sum super tuple type vars zip __\\w+__ \\w*(Error|Exception|Warning)`
    .split(/\s+/)
    .join('|')})$`,
);
