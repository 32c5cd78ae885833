import { isStatic, ts, type TS } from '../syntax.js';
import { keyValue, newClosure } from './bindings.js';
import { callUnseen, invoke, noteCall, parameter } from './calls.js';
import { setMember } from './containers.js';
import { decorate } from './decorators.js';
import { LIMITS } from './limits.js';
import { newRecord, newScope, type Machine, type Scope } from './machine.js';
import {
  Closure,
  containerOf,
  Deferred,
  force,
  Getter,
  isPrimitive,
  isRecord,
  look,
  Native,
  Unknown,
  unreadable,
  type Call,
  type Members,
  type Value,
} from './values.js';

function membersOf(type: Closure): readonly TS.ClassElement[] {
  return ts.isClassLike(type.node) ? type.node.members : [];
}

export function defineClass(
  machine: Machine,
  node: TS.ClassLikeDeclaration,
  outer: Scope,
): Closure {
  const type = newClosure(machine, node, newScope(machine, node, outer));
  if (node.name) type.scope.names.set(node.name.text, { value: type });
  const extended = node.heritageClauses?.find(
    ({ token }) => token === ts.SyntaxKind.ExtendsKeyword,
  );
  type.base = extended?.types[0] && machine.evaluate(extended.types[0], outer);
  if (type.base instanceof Unknown && machine.observer.needsBase(type.base, type)) {
    const base = look(type.base);
    if (base instanceof Closure) type.base = base;
  }
  const statics = node.members.filter(isStatic);
  defineMethods(machine, type, statics, type);
  defineFields(machine, type, statics, type);
  decorate(machine, type, node);
  return type;
}

function memberScope(machine: Machine, owner: Closure, self: Value): Scope {
  return newScope(machine, owner.node, owner.scope, { self, owner, results: [] });
}

function methodOf(machine: Machine, member: TS.ClassElement, scope: Scope): Value {
  if (!(ts.isMethodDeclaration(member) || ts.isGetAccessor(member)) || !member.body)
    return undefined;
  const closure = newClosure(machine, member, scope, scope.frame.self);
  return ts.isGetAccessor(member) ? new Getter(closure) : closure;
}

/** Methods are members of the instance itself, since values have no prototypes. */
function defineMethods(
  machine: Machine,
  type: Closure,
  members: readonly TS.ClassElement[],
  self: Value,
): void {
  const scope = memberScope(machine, type, self);
  for (const member of members) {
    const key = member.name && keyValue(machine, member.name, scope);
    const isOverridden = isRecord(self) && typeof key === 'string' && key in self;
    const method = !isOverridden && methodOf(machine, member, scope);
    if (method) setMember(machine, self, key, method, { node: member, spreads: [] });
  }
}

function defineFields(
  machine: Machine,
  type: Closure,
  members: readonly TS.ClassElement[],
  self: Value,
): void {
  const scope = memberScope(machine, type, self);
  for (const member of members) {
    if (ts.isClassStaticBlockDeclaration(member)) machine.execute([member.body], scope);
    if (!ts.isPropertyDeclaration(member) || !member.initializer) continue;
    const value = machine.evaluate(member.initializer, scope);
    const key = keyValue(machine, member.name, scope);
    setMember(machine, self, key, value, { node: member.initializer, spreads: [] });
  }
}

/** The class and those that it extends, as far as they are in sight, and the base beyond them. */
function lineage(type: Closure): { classes: Closure[]; beyond: Value } {
  const classes: Closure[] = [];
  let beyond: Value = type;
  for (
    ;
    beyond instanceof Closure && classes.length < LIMITS.callDepth;
    beyond = force(beyond.base)
  ) {
    classes.push(beyond);
  }
  return { classes, beyond };
}

export function superMember(machine: Machine, key: string, node: TS.Node, scope: Scope): Value {
  for (const type of scope.frame.owner ? lineage(scope.frame.owner).classes.slice(1) : []) {
    const inner = memberScope(machine, type, scope.frame.self);
    const method = membersOf(type)
      .filter(({ name }) => name && keyValue(machine, name, inner) === key)
      .map((member) => methodOf(machine, member, inner))
      .find(Boolean);
    if (method) return method;
  }
  return new Unknown(parameter(node).cause, [], key);
}

export function construct(machine: Machine, type: Value, site: Call): Value {
  if (type instanceof Native) return type.run(site);
  if (!(type instanceof Closure)) {
    const isUnseen = type instanceof Deferred || type instanceof Unknown;
    return callUnseen(machine, isUnseen ? type : unreadable(site.node), site, construct);
  }
  noteCall(machine, type);
  return instantiate(machine, type, site);
}

export function instantiate(machine: Machine, type: Closure, site: Call): Value {
  if (machine.stack.some(({ node }) => node === type.node)) return unreadable(site.node, site.args);
  const instance = newRecord(machine, site.node);
  if (!ts.isClassLike(type.node)) {
    const result = invoke(machine, type, { ...site, self: instance });
    return isPrimitive(result) ? instance : result;
  }

  const { classes, beyond } = lineage(type);
  Object.assign(instance, { constructor: type });
  const isAbstract = ts.getCombinedModifierFlags(type.node) & ts.ModifierFlags.Abstract;
  if (beyond !== undefined || isAbstract) containerOf(instance)!.gaps.push(parameter(type.node));
  for (const one of classes) {
    if (one !== type) noteCall(machine, one);
    defineMethods(
      machine,
      one,
      membersOf(one).filter((member) => !isStatic(member)),
      instance,
    );
  }
  const { region } = machine;
  machine.stack.push({ node: type.node, site: site.node, region, inReach: [type, ...site.args] });
  initialize(machine, classes, instance, site);
  machine.stack.pop();
  machine.observer.record(instance);
  return instance;
}

export function constructorOf(type: Closure): TS.ConstructorDeclaration | undefined {
  return membersOf(type)
    .filter(ts.isConstructorDeclaration)
    .find(({ body }) => body);
}

/** What `super(…)` gives to a class that is out of sight leaves as with any other call. */
function callBaseOutside(machine: Machine, base: Value, site: Call): void {
  if (base instanceof Unknown) machine.call(new Unknown(base.cause, [], base.name), site);
}

function initialize(
  machine: Machine,
  classes: readonly Closure[],
  self: Members,
  site: Call,
): void {
  const [type, ...bases] = classes;
  if (!type) return;
  const node = constructorOf(type);
  let parameters: Scope | undefined;
  const callSuper = (superCall: Call): void => {
    if (node && bases.length === 0) callBaseOutside(machine, force(type.base), superCall);
    initialize(machine, bases, self, superCall);
    for (const declared of node?.parameters ?? []) {
      if (!ts.isParameterPropertyDeclaration(declared, node!)) continue;
      self[declared.name.text] = parameters?.names.get(declared.name.text)?.value;
    }
    defineFields(
      machine,
      type,
      membersOf(type).filter((member) => !isStatic(member)),
      self,
    );
  };
  if (!node) return callSuper(site);
  const enter = (scope: Scope): void => {
    parameters = scope;
    if (type.base === undefined) callSuper(site);
  };
  invoke(
    machine,
    new Closure(node, type.scope, type.probe, self),
    { ...site, self },
    { owner: type, callSuper, enter },
  );
}
