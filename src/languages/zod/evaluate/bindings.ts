import { boundNames, ts, type TS } from '../syntax.js';
import { copyMembers, elementsOf, keysOf, overwritten, setMember } from './containers.js';
import { spend, tooCostly } from './limits.js';
import {
  mayStore,
  newList,
  newRecord,
  noteStore,
  perhaps,
  within,
  type Binding,
  type Machine,
  type Scope,
} from './machine.js';
import {
  Closure,
  containerOf,
  force,
  isPrimitive,
  lookup,
  Namespace,
  choicesOf,
  either,
  Unknown,
  unreadable,
  type FunctionNode,
  type Value,
} from './values.js';

export function findBinding(name: string, from: Scope): [Binding, Scope] | undefined {
  for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
    const binding = scope.names.get(name);
    if (binding) return [binding, scope];
  }
  return undefined;
}

export function readBinding(binding: Binding): Value {
  binding.pending?.();
  return binding.value;
}

function assignName(machine: Machine, name: TS.Identifier, value: Value, from: Scope): void {
  const [binding, scope] = findBinding(name.text, from) ?? [];
  if (!binding) return;
  const before = readBinding(binding);
  if (!mayStore(machine, binding, scope!.probe, value)) return;
  binding.value =
    scope!.region === machine.region ? value : overwritten(name.parent, before, value);
}

export function newClosure(
  machine: Machine,
  node: FunctionNode,
  scope: Scope,
  self?: Value,
): Closure {
  spend(machine, 4);
  const closure = new Closure(node, scope, machine.probe, self);
  machine.unprobed.add(closure);
  return closure;
}

/** The key that a member's name stands for, which is not a primitive if it cannot be read. */
export function keyValue(machine: Machine, name: TS.PropertyName, scope: Scope): Value {
  return ts.isComputedPropertyName(name)
    ? force(machine.evaluate(name.expression, scope))
    : name.text;
}

export function readKey(machine: Machine, value: Value, key: Value, node: TS.Node): Value {
  if (isPrimitive(key)) {
    machine.observer.lookUp(value, String(key));
    return machine.member(value, String(key), node);
  }
  const whole = force(value);
  const keys = choicesOf(key);
  if (keys.every(isPrimitive))
    return either(
      node,
      keys.map((one) => machine.member(whole, String(one), node)),
    );
  if (containerOf(whole) || whole instanceof Namespace)
    return lookup(node, whole, () => keysOf(whole)!.map((one) => machine.member(whole, one, node)));
  return whole instanceof Unknown ? new Unknown(whole.cause, [whole]) : unreadable(node, [whole]);
}

/** Declares the names of a pattern in `scope`. */
export function bind(machine: Machine, pattern: TS.BindingName, value: Value, scope: Scope): void {
  if (ts.isIdentifier(pattern)) return void scope.names.set(pattern.text, { value });

  machine.observer.read(value);
  const taken: Value[] = [];
  pattern.elements.forEach((element, index) => {
    if (!ts.isBindingElement(element)) return;
    let part: Value;
    if (ts.isArrayBindingPattern(pattern)) {
      part = element.dotDotDotToken
        ? newList(machine, element, elementsOf(value, element).slice(index))
        : machine.member(value, String(index), element);
    } else if (element.dotDotDotToken) {
      const rest = newRecord(machine, element);
      copyMembers(machine, rest, value, element);
      for (const key of taken) if (isPrimitive(key)) delete rest[String(key)];
      part = rest;
    } else {
      const key = keyValue(machine, element.propertyName ?? (element.name as TS.Identifier), scope);
      taken.push(key);
      part = readKey(machine, value, key, element);
    }
    bind(machine, element.name, withDefault(machine, part, element.initializer, scope), scope);
  });
}

export function withDefault(
  machine: Machine,
  value: Value,
  initializer: TS.Expression | undefined,
  scope: Scope,
): Value {
  return initializer && force(value) === undefined ? machine.evaluate(initializer, scope) : value;
}

/** Carries out `target = value`. */
export function assign(
  machine: Machine,
  target: TS.Node,
  value: Value,
  from: TS.Node,
  scope: Scope,
): void {
  if (ts.isIdentifier(target)) return assignName(machine, target, value, scope);
  if (ts.isPropertyAccessExpression(target) || ts.isElementAccessExpression(target)) {
    const owners = choicesOf(force(machine.evaluate(target.expression, scope)));
    const key = accessedKey(machine, target, scope);
    for (const owner of owners) {
      const store = (): void =>
        setMember(machine, force(owner), key, value, { node: from, spreads: [] });
      if (owners.length > 1) perhaps(machine, store);
      else store();
    }
    return;
  }
  // A destructuring assignment is rare enough that its targets are only marked as changed.
  const changed = unreadable(target, [value]);
  ts.forEachChild(target, (child) => assign(machine, child, changed, from, scope));
}

export function accessedKey(machine: Machine, node: TS.AccessExpression, scope: Scope): Value {
  return ts.isPropertyAccessExpression(node)
    ? node.name.text
    : force(machine.evaluate(node.argumentExpression, scope));
}

/**
 * Declares what `statements` declare. Each name gets its value when its declaration runs or when it
 * is first read, so that import cycles and skipped code leave no name undefined.
 */
export function hoist(machine: Machine, statements: readonly TS.Node[], scope: Scope): void {
  for (const statement of statements) {
    if (ts.isFunctionDeclaration(statement)) {
      if (!statement.body) continue;
      const value = newClosure(machine, statement, scope);
      scope.names.set(statement.name?.text ?? 'default', { value });
    } else if (ts.isVariableStatement(statement)) {
      const isAmbient = statement.modifiers?.some(
        ({ kind }) => kind === ts.SyntaxKind.DeclareKeyword,
      );
      if (!isAmbient) hoist(machine, statement.declarationList.declarations, scope);
    } else if (ts.isVariableDeclaration(statement)) {
      const { name, initializer } = statement;
      declare(
        machine,
        boundNames(name).map(({ text }) => text),
        statement,
        scope,
        () => bind(machine, name, initializer && machine.evaluate(initializer, scope), scope),
      );
    } else if (ts.isExportAssignment(statement)) {
      declare(machine, ['default'], statement, scope, () =>
        scope.names.set('default', { value: machine.evaluate(statement.expression, scope) }),
      );
    } else if (isNamedValue(statement)) {
      const name = statement.name?.text ?? 'default';
      if (ts.isModuleDeclaration(statement) && scope.names.has(name)) continue;
      declare(machine, [name], statement, scope, () =>
        scope.names.set(name, { value: machine.evaluate(statement, scope) }),
      );
    }
  }
}

export function isNamedValue(
  node: TS.Node,
): node is TS.ClassDeclaration | TS.EnumDeclaration | TS.ModuleDeclaration {
  return ts.isClassDeclaration(node) || ts.isEnumDeclaration(node) || ts.isModuleDeclaration(node);
}

function declare(
  machine: Machine,
  names: readonly string[],
  node: TS.Node,
  scope: Scope,
  initialize: () => void,
): void {
  const bindings = names.map((): Binding => ({ value: undefined, pending }));
  function pending(): void {
    for (const binding of bindings) {
      binding.pending = undefined;
      binding.value = unreadable(node, [], 'is used before it has a value');
    }
    try {
      within(machine, { region: scope.region, probe: scope.probe }, initialize);
    } catch (error) {
      for (const binding of bindings) binding.value = tooCostly(node);
      throw error;
    }
    for (const [index, binding] of bindings.entries()) {
      binding.value = scope.names.get(names[index]!)!.value;
      noteStore(machine, binding, binding.value);
    }
  }
  names.forEach((name, index) => scope.names.set(name, bindings[index]!));
}
