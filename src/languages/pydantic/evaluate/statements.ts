import { sep } from 'node:path';
import {
  textOf,
  type ClassDefinition,
  type Expression,
  type FunctionDefinition,
  type Import,
  type Statement,
  type StatementOf,
} from '../python/ast.js';
import { assign } from './assign.js';
import { CLASS_CELL, classAttribute } from './classes.js';
import { deleteItem, extend, requireKey, update } from './containers.js';
import { bindTypeParameters, defineFunction, newClass, slotOf } from './definitions.js';
import { branch, join, onTrial, taint } from './doubt.js';
import { calleeOf, evaluateArguments } from './expressions.js';
import { attempt, bothViews, END, loop, sequence, skip } from './flow.js';
import { newDict, newList, type Completion, type Machine, type Skipped } from './machine.js';
import { binary, truth } from './operators.js';
import { bind, frozen, later, lazy, newScope } from './scope.js';
import {
  given,
  is,
  nameOf,
  opened,
  unknown,
  type Class,
  type Scope,
  type Value,
} from './values.js';

const EXITS = /^(sys|builtins)\.exit$|^os\._exit$/;

export function run(machine: Machine, statements: readonly Statement[], scope: Scope): Completion {
  return sequence(machine, statements.entries(), ([at, statement]) => {
    machine.ran.add(statement);
    const completion = execute(machine, statement, scope);
    if (completion.exit !== 'end') skip(machine, { statements: statements.slice(at + 1), scope });
    return completion;
  });
}

/** Runs a block that was left out, to see what it would do. */
export function tryOut(machine: Machine, { statements, scope, target }: Skipped): void {
  onTrial(machine, statements[0]!, () => {
    const inner = newScope(machine, scope);
    if (target) assign(machine, target, unknown(target, 'argument'), inner);
    machine.run(statements, inner);
  });
}

function execute(machine: Machine, node: Statement, scope: Scope): Completion {
  const block = (statements: readonly Statement[]) => () => machine.run(statements, scope);
  switch (node.kind) {
    case 'expression':
      if (canWait(machine, node.value, scope)) return END;
      return EXITS.test(nameOf(machine.evaluate(node.value, scope))) ? { exit: 'raise' } : END;
    case 'assign': {
      const [only, more] = node.targets;
      if (only?.kind === 'name' && !more && canWait(machine, node.value, scope)) {
        bind(machine, scope, only.name, later(machine, node.value, frozen(machine, scope))!);
        return END;
      }
      const value = machine.evaluate(node.value, scope);
      for (const target of node.targets) assign(machine, target, value, scope);
      return END;
    }
    case 'declare': {
      const slot = slotOf(machine, node, frozen(machine, scope));
      const owner = scope.defines?.();
      owner?.slots.set(node.name, slot);
      if (!slot.value) return END;
      if (owner ? machine.observer.bears(node.value!) : !canWait(machine, node.value!, scope)) {
        slot.value();
      }
      bind(machine, scope, node.name, slot.value);
      return END;
    }
    case 'augment':
      augment(machine, node, scope);
      return END;
    case 'alias': {
      const inner = bindTypeParameters(machine, node.typeParameters, node, scope);
      const alias: Value = {
        kind: 'alias',
        name: node.name,
        span: node,
        scope: inner.scope,
        typeParameters: inner.variables,
        value: later(machine, node.value, inner.scope)!,
      };
      bind(machine, scope, node.name, () => alias);
      return END;
    }
    case 'function':
    case 'class':
      define(machine, node, scope);
      return END;
    case 'import':
      bindImport(machine, node, scope);
      return END;
    case 'delete':
      for (const target of node.targets) {
        if (target.kind !== 'subscript' || !target.items[0]) continue;
        const container = machine.evaluate(target.object, scope);
        const key = machine.evaluate(target.items[0].value, scope);
        requireKey(container, key, node);
        if (is(container, 'dict')) deleteItem(machine, container, key, node);
        else if (is(container, 'list')) container.open ??= unknown(node, 'code');
      }
      return END;
    case 'outer':
      for (const name of node.names) scope.outer.add(name);
      return END;
    case 'return':
      return { exit: 'return', value: node.value ? machine.evaluate(node.value, scope) : null };
    case 'raise':
    case 'break':
    case 'continue':
      return { exit: node.kind };
    case 'if': {
      if (isEntryPoint(node) && !machine.observer.bears(node)) return END;
      const known = truth(machine.evaluate(node.test, scope));
      if (known !== undefined && /^(not +)?(\w+\.)?TYPE_CHECKING$/.test(textOf(node.test))) {
        return known
          ? bothViews(machine, node.yes, node.no, scope)
          : bothViews(machine, node.no, node.yes, scope);
      }
      if (known === undefined) return branch(machine, node, [block(node.yes), block(node.no)]);
      skip(machine, { statements: known ? node.no : node.yes, scope });
      return machine.run(known ? node.yes : node.no, scope);
    }
    case 'for':
      return loop(machine, node, scope);
    case 'try':
      return attempt(machine, node, scope);
  }
}

function isEntryPoint({ test }: StatementOf<'if'>): boolean {
  return test.kind === 'binary' && test.operator === '==' && textOf(test.left) === '__name__';
}

/**
 * A call into another module that is given only constants, such as `get_logger(__name__)`. It can
 * wait until its result is needed, which saves reading that module.
 */
function canWait(machine: Machine, node: Expression, scope: Scope): boolean {
  if (node.kind !== 'call' || node.callee.kind !== 'name' || !scope.imported.has(node.callee.name))
    return false;
  return (
    node.items.every(({ value }) => value.kind === 'constant' || textOf(value) === '__name__') &&
    !machine.observer.bears(node)
  );
}

function augment(machine: Machine, node: StatementOf<'augment'>, scope: Scope): void {
  const current = machine.evaluate(node.target, scope);
  const value = machine.evaluate(node.value, scope);
  if (is(current, 'dict')) update(machine, current, value, node);
  else if (is(current, 'list') && /^[+|]$/.test(node.operator)) {
    extend(machine, current, value, node);
  } else if (is(value, 'dict') && is(current, 'unknown')) {
    machine.observer.escape({
      kind: 'call',
      into: current,
      values: [value],
      key: 'update',
      span: node,
    });
    taint(machine, [current], node);
  } else {
    const result = binary(machine, node.operator, [current, value], node, scope);
    assign(machine, node.target, result, scope);
  }
}

function define(machine: Machine, node: FunctionDefinition | ClassDefinition, scope: Scope): void {
  const decorators = node.decorators.map((written) => calleeOf(machine, written, scope));
  const defined =
    node.kind === 'function'
      ? defineFunction(machine, node, scope)
      : defineClass(machine, node, scope);

  const value = decorators.reduceRight<Value>((target, decorator, index) => {
    const written = node.decorators[index]!;
    machine.observer.decorate(decorator, written, target);
    const result = machine.call(decorator, given(written, target));
    if (is(result, 'function') || is(result, 'class') || is(result, 'object')) return result;
    // A decorator that is not followed is taken to keep the signature, as a tool's must.
    if (is(target, 'class')) target.decorators.push(decorator);
    return target;
  }, defined);
  bind(machine, scope, node.name, () => value);
}

function defineClass(machine: Machine, definition: ClassDefinition, outer: Scope): Value {
  const { name, typeParameters } = definition;
  const { scope, variables } = bindTypeParameters(machine, typeParameters, definition, outer);
  const { positional, keywords } = evaluateArguments(machine, definition.bases, definition, scope);
  // A base from an installed package is only worth reading for a class that may be a model.
  const hasFields = definition.body.some(({ kind }) => kind === 'declare');
  const bases = hasFields ? positional.map(opened) : positional;
  const head = { name, span: definition, definition, bases, keywords };
  const made = newClass(machine, head, scope, variables);
  machine.run(definition.body, made.scope);
  const hook = classAttribute(made.lineage.slice(1), '__init_subclass__');
  if (hook) machine.call(hook, { ...given(definition, made), keywords });
  runMetaclass(machine, made);
  return made;
}

/** For what it does beside making the class, such as putting it into a registry. */
function runMetaclass(machine: Machine, made: Class): void {
  const { name, span, bases, scope, lineage } = made;
  const meta = lineage.map(({ keywords }) => keywords.get('metaclass')?.value).find(Boolean);
  if (!is(meta, 'class')) return;
  const namespace = newDict(machine, span, [
    ...[...scope.names].map(([key, { get }]) => [key, { value: get(), span }] as const),
    [CLASS_CELL, { value: made, span }],
  ]);
  const rest = [name, newList(machine, span, [...bases]), namespace];
  for (const [method, receiver] of [
    ['__new__', meta],
    ['__init__', made],
  ] as const) {
    const hook = classAttribute(meta.lineage, method);
    if (hook) machine.call(hook, given(span, receiver, ...rest));
  }
}

/** A module is only read once one of its names is needed. */
function bindImport(machine: Machine, node: Import, scope: Scope): void {
  for (const imported of node.names) {
    const { name, alias } = imported;
    const parts = name.split('.');
    scope.imported.add(alias ?? name);
    const load = (): Value => {
      if (!node.from) {
        const module = machine.import({ level: 0, parts }, [], imported);
        if (alias || parts.length === 1) return module;
        return machine.import(
          { level: 0, parts: parts.slice(0, 1) },
          [parts.slice(1).join(sep)],
          imported,
        );
      }
      const module = machine.import(node.from, [name], imported);
      return name === '*' ? module : machine.attribute(module, name, imported);
    };
    if (name === '*') scope.wildcards.push({ module: load(), time: ++machine.clock });
    else bind(machine, scope, alias ?? parts[0]!, lazy(imported, load));
  }
}

/** What a call gives, from how its body ended. */
export function resultOf(
  { exit, value = null, maybe = [] }: Completion,
  at: FunctionDefinition,
): Value {
  const values = exit === 'raise' ? maybe : [...maybe, value];
  return values.length > 0 ? join(values, at) : unknown(at, 'argument');
}
