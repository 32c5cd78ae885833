import { ts, type TS } from '../syntax.js';
import { hoist, keyValue, newClosure, readBinding } from './bindings.js';
import { copyMembers, elementsOf, setMember } from './containers.js';
import { spend } from './limits.js';
import { newList, newRecord, newScope, type Machine, type Scope } from './machine.js';
import {
  computed,
  containerOf,
  force,
  Getter,
  Namespace,
  unreadable,
  type Value,
} from './values.js';

export function evaluateArray(
  machine: Machine,
  node: TS.Node,
  elements: readonly TS.Expression[],
  scope: Scope,
): Value[] {
  const list = newList(machine, node);
  const { origins } = containerOf(list)!;
  for (const element of elements) {
    if (ts.isSpreadElement(element)) {
      const items = elementsOf(machine.evaluate(element.expression, scope), element);
      spend(machine, items.length);
      for (const item of items) list.push(item);
    } else {
      origins.set(String(list.length), { node: element, spreads: [] });
      list.push(machine.evaluate(element, scope));
    }
  }
  return list;
}

export function evaluateObject(
  machine: Machine,
  node: TS.ObjectLiteralExpression,
  scope: Scope,
): Value {
  machine.visited.add(node);
  const record = newRecord(machine, node);
  for (const property of node.properties) {
    if (ts.isSpreadAssignment(property)) {
      const { expression } = property;
      copyMembers(machine, record, machine.evaluate(expression, scope), expression, expression);
      continue;
    }
    if (ts.isSetAccessor(property)) continue;
    const key = keyValue(machine, property.name, scope);
    if (ts.isMethodDeclaration(property) || ts.isGetAccessor(property)) {
      const closure = newClosure(machine, property, scope, record);
      const value = ts.isGetAccessor(property) ? new Getter(closure) : closure;
      setMember(machine, record, key, value, { node: property, spreads: [] });
    } else {
      const written = ts.isPropertyAssignment(property) ? property.initializer : property.name;
      setMember(machine, record, key, machine.evaluate(written, scope), {
        node: written,
        spreads: [],
      });
    }
  }
  machine.observer.record(record);
  return record;
}

export function evaluateEnum(machine: Machine, node: TS.EnumDeclaration, outer: Scope): Value {
  const record = newRecord(machine, node);
  const scope = newScope(machine, node, outer);
  scope.names.set(node.name.text, { value: record });
  let next: Value = 0;
  for (const member of node.members) {
    const name = String(keyValue(machine, member.name, scope));
    const value: Value = member.initializer
      ? force(machine.evaluate(member.initializer, scope))
      : next;
    record[name] = value;
    scope.names.set(name, { value });
    if (typeof value === 'number') record[value] = name;
    next = typeof value === 'number' ? value + 1 : computed(member);
  }
  return record;
}

export function evaluateNamespace(
  machine: Machine,
  node: TS.ModuleDeclaration,
  outer: Scope,
): Value {
  if (!node.body || !ts.isModuleBlock(node.body)) return unreadable(node.name);
  const scope = newScope(machine, node.body, outer);
  hoist(machine, node.body.statements, scope);
  machine.execute(node.body.statements, scope);
  return new Namespace(
    (name) => (scope.names.has(name) ? readBinding(scope.names.get(name)!) : undefined),
    () => [...scope.names.keys()],
    () => [...scope.names.values()].map(readBinding),
    true,
  );
}
