import { ts, type TS } from '../syntax.js';
import { bind, hoist, withDefault } from './bindings.js';
import { carriesSchema, mayLeadToSchema } from './contents.js';
import {
  LIMITS,
  newList,
  newScope,
  perhaps,
  spend,
  type Frame,
  type Machine,
  type Scope,
} from './machine.js';
import {
  Closure,
  Deferred,
  either,
  force,
  Native,
  Unknown,
  unreadable,
  type Call,
  type Value,
} from './values.js';

export function call(machine: Machine, target: Value, site: Call): Value {
  if (isUnrelated(machine, target, site))
    return defer(machine, () => call(machine, force(target), site));
  const callee = force(target);
  if (callee instanceof Native) return callee.run(site);
  if (callee instanceof Closure && !ts.isClassLike(callee.node)) {
    machine.trace.called.add(callee.node);
    return invokeUnlessIdle(machine, callee, site);
  }
  if (callee instanceof Unknown && callee.isChoice) {
    // Each choice is a method of one of the receiver's choices, and knows its own `this`.
    const each = { ...site, self: undefined };
    return either(
      callee.cause.node,
      callee.holds.map((one) => perhaps(machine, () => call(machine, one, each))),
    );
  }
  return callOutside(machine, callee instanceof Unknown ? callee : unreadable(site.node), site);
}

/** A call of this many steps that makes no schema and no tool counts as idle. */
const IDLE_STEPS = 300;
const IDLE_CALLS = 2;

/**
 * A server's own logic can branch exponentially when its arguments are unknown. A function that has
 * shown itself to be such logic is no longer entered for unknown arguments, unless they hold a schema.
 */
function invokeUnlessIdle(machine: Machine, callee: Closure, site: Call): Value {
  const { idle, schemas } = machine.trace;
  const isBlind = machine.sweep !== undefined || site.args.some((arg) => arg instanceof Unknown);
  if (!isBlind) return invoke(machine, callee, site);
  const count = idle.get(callee.node) ?? 0;
  if (count >= IDLE_CALLS && !carriesSchema(machine, site.args, site.node))
    return unreadable(site.node, site.args);

  const before = { spent: machine.spent, yields: schemas.length + machine.trace.sightings };
  const result = invoke(machine, callee, site);
  if (schemas.length + machine.trace.sightings > before.yields) idle.set(callee.node, -Infinity);
  else if (
    machine.spent - before.spent > IDLE_STEPS &&
    typeof result !== 'string' &&
    !carriesSchema(machine, [result], site.node)
  )
    idle.set(callee.node, count + 1);
  return result;
}

/** Code with no annotation in reach can only matter to one if it is handed a schema. */
export function isUnrelated(machine: Machine, callee: Value, site: Call): boolean {
  return callee instanceof Deferred && !mayLeadToSchema(machine, site.args, site.node);
}

export function defer(machine: Machine, compute: () => Value): Deferred {
  const { region, sweep } = machine;
  return new Deferred(() => {
    const outer = { region: machine.region, sweep: machine.sweep };
    Object.assign(machine, { region, sweep });
    const value = compute();
    Object.assign(machine, outer);
    return value;
  });
}

export function callOutside(machine: Machine, callee: Unknown, site: Call): Unknown {
  spend(machine, site.node, 8);
  const isCheck = /^(?:refine|superRefine|transform|default|catch)$/.test(callee.name ?? '');
  if (/^(?:(?:register|add)\w*Tool\w*|tool)$/.test(callee.name ?? '')) machine.trace.sightings++;
  const result = new Unknown(callee.cause, [callee, ...(isCheck ? [] : site.args)]);
  machine.trace.outsideCalls.set(result, { ...site, callee, sweep: machine.sweep });
  return result;
}

/** Runs a function's body. `enter` sees the scope once the parameters are bound. */
export function invoke(
  machine: Machine,
  closure: Closure,
  site: Call,
  extra: Partial<Frame> & { readonly enter?: (scope: Scope) => void } = {},
): Value {
  const node = closure.node as TS.FunctionLikeDeclaration;
  if (!node.body || node.asteriskToken) return unreadable(site.node, [closure, ...site.args]);
  if (isRunaway(machine, node)) return unreadable(site.node, site.args, 'recurses too deeply');
  spend(machine, site.node, 4);

  const frame: Frame = ts.isArrowFunction(node)
    ? { ...closure.scope.frame, results: [] }
    : {
        self: force(site.self) ?? closure.self ?? parameter(node),
        owner: closure.scope.frame.owner,
        results: [],
        ...extra,
      };
  const { region } = machine;
  machine.stack.push({ node, region });
  const scope = newScope(machine, node, closure.scope, frame);
  if (ts.isFunctionExpression(node) && node.name)
    scope.names.set(node.name.text, { value: closure });
  parametersOf(node).forEach(({ name, initializer, dotDotDotToken }, index) => {
    const value = dotDotDotToken
      ? newList(machine, name, site.args.slice(index))
      : site.args[index];
    bind(machine, name, withDefault(machine, value, initializer, scope), scope);
  });
  extra.enter?.(scope);

  if (ts.isBlock(node.body)) {
    hoist(machine, node.body.statements, scope);
    if (machine.execute(node.body.statements, scope) === 'normal') frame.results.push(undefined);
  } else frame.results.push(machine.evaluate(node.body, scope));
  machine.stack.pop();
  machine.region = region;
  return either(site.node, frame.results);
}

export function parametersOf(node: TS.FunctionLikeDeclaration): TS.ParameterDeclaration[] {
  return node.parameters.filter(({ name }) => !ts.isIdentifier(name) || name.text !== 'this');
}

/** An argument of a function that the program is not seen to call. */
export function parameter(node: TS.Node): Unknown {
  const reason = 'comes from a caller that is out of sight';
  return new Unknown({ node, reason, isBlind: () => true, kind: 'parameter' });
}

function isRunaway(machine: Machine, node: TS.Node): boolean {
  if (machine.stack.length >= LIMITS.callDepth) return true;
  const active = machine.stack.filter((entry) => entry.node === node);
  if (active.length === 0) return false;
  // Recursion under a condition that cannot be decided has no end.
  const undecided = new Set([machine.region, ...active.map((entry) => entry.region)]);
  return undecided.size > 2 || machine.recursiveCalls-- <= 0;
}
