import type { Declaration, FunctionDefinition, Span, TypeParameter } from '../python/ast.js';
import { ancestorsOf } from './classes.js';
import type { Machine } from './machine.js';
import { bind, frozen, later, newScope } from './scope.js';
import {
  external,
  given,
  type Class,
  type Scope,
  type Slot,
  type UserFunction,
  type Value,
} from './values.js';

export function slotOf(machine: Machine, declaration: Declaration, view: Scope): Slot {
  return {
    name: declaration.name,
    span: declaration,
    scope: view,
    declaration,
    type: later(machine, declaration.annotation, view),
    value: later(machine, declaration.value, view),
  };
}

export function defineFunction(
  machine: Machine,
  definition: FunctionDefinition,
  scope: Scope,
): UserFunction {
  const view = frozen(machine, scope);
  const owner = scope.defines?.();
  const defined: UserFunction = {
    kind: 'function',
    definition,
    span: definition,
    // A method does not see the names of its class.
    scope: owner ? scope.parent! : scope,
    slots: definition.parameters.map((parameter) => slotOf(machine, parameter, view)),
    returns: later(machine, definition.returns, view),
    attributes: new Map(),
    owner,
  };
  machine.functions.push(defined);
  return defined;
}

/** An empty class. Its body, or the call that makes it, then fills in its scope and its slots. */
export function newClass(
  machine: Machine,
  head: Pick<Class, 'name' | 'span' | 'bases' | 'keywords' | 'definition'>,
  outer: Scope | undefined,
  typeParameters: readonly Value[] = [],
): Class {
  const made: Class = {
    kind: 'class',
    ...head,
    lineage: ancestorsOf(head.bases),
    scope: newScope(machine, outer, { defines: () => made }),
    slots: new Map(),
    decorators: [],
    typeParameters,
  };
  machine.afford(made.lineage.length);
  made.lineage.unshift(made);
  machine.classes.push(made);
  return made;
}

/** Binds `[T, U]` in a scope of their own, each as the `TypeVar` that it stands for. */
export function bindTypeParameters(
  machine: Machine,
  parameters: readonly TypeParameter[],
  span: Span,
  outer: Scope,
): { scope: Scope; variables: Value[] } {
  const scope = parameters.length > 0 ? newScope(machine, outer) : outer;
  const variables = parameters.map(({ name, fallback }) => {
    const bound = fallback && { value: machine.evaluate(fallback, scope), span };
    const variable = machine.call(external('typing.TypeVar', span), {
      ...given(span, name),
      keywords: new Map(bound && [['bound', bound]]),
    });
    bind(machine, scope, name, () => variable);
    return variable;
  });
  return { scope, variables };
}
