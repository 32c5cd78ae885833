import { ts, type TS } from '../syntax.js';
import { bind, hoist, withDefault } from './bindings.js';
import { abandon, bounded, Exhausted, LIMITS, spend, tooCostly } from './limits.js';
import {
  newList,
  newScope,
  perhaps,
  probesAround,
  within,
  type Frame,
  type Machine,
  type Scope,
} from './machine.js';
import {
  Closure,
  Deferred,
  either,
  force,
  look,
  Native,
  Unknown,
  unreadable,
  type Call,
  type Value,
} from './values.js';

type Caller = (machine: Machine, callee: Value, site: Call) => Value;

export function call(machine: Machine, target: Value, site: Call): Value {
  if (target instanceof Deferred || target instanceof Unknown)
    return callUnseen(machine, target, site, call);
  if (target instanceof Native) return target.run(site);
  if (!(target instanceof Closure) || ts.isClassLike(target.node))
    return callOutside(machine, unreadable(site.node), site);
  noteCall(machine, target);
  return invokeUnlessIdle(machine, target, site);
}

/** Calls or constructs, by `how`, what has been put off or is not known. */
export function callUnseen(
  machine: Machine,
  callee: Deferred | Unknown,
  site: Call,
  how: Caller,
): Value {
  const { observer } = machine;
  if (callee instanceof Deferred) {
    const run = (): Value => how(machine, callee.value, site);
    return observer.needsFile(callee, site)
      ? run()
      : deferCall(machine, callee.file, site.node, run);
  }
  if (callee.isChoice) {
    // Each choice is a method of one of the receiver's choices, and knows its own `this`.
    const each = { ...site, self: undefined };
    return either(
      callee.cause.node,
      callee.holds.map((one) => perhaps(machine, () => how(machine, one, each))),
    );
  }
  const { behind } = callee;
  if (!behind) return callOutside(machine, callee, site);
  const run = (): Value => how(machine, behind.value, { ...site, self: look(site.self) });
  if (observer.needsCallee(callee, site)) return run();
  const result = callOutside(machine, callee, site);
  if (callee.cause.kind === 'import')
    result.behind = deferCall(machine, behind.file, site.node, run);
  return result;
}

/** A call that is only made if its result is needed, and then as if it had been made now. */
function deferCall(machine: Machine, file: string, node: TS.Node, run: () => Value): Deferred {
  const { region, probe } = machine;
  return new Deferred(file, () => {
    const value = within(machine, { region, probe }, () => bounded(machine, node, run));
    if (machine.observer.matters([value])) machine.epoch++;
    return value;
  });
}

/** A function that the program calls needs no probe, unless unseen code can call it too. */
export function noteCall(machine: Machine, closure: Closure): void {
  if (closure.isHandedOver) return;
  machine.unprobed.delete(closure);
  const probe = machine.probes.get(closure);
  if (probe && !probesAround(machine.probe).includes(probe)) probe.isReplaced = true;
}

/** A call of this many steps in which the observer finds nothing counts as idle. */
const IDLE_STEPS = 300;
const IDLE_CALLS = 2;
const ABANDONED = Infinity;

/**
 * A server's own logic can branch exponentially when its arguments are unknown. A function that has
 * shown itself to be such logic is no longer entered for unknown arguments, unless they matter.
 */
function invokeUnlessIdle(machine: Machine, callee: Closure, site: Call): Value {
  const { idle, observer, budget, stack, region } = machine;
  const inReach = (): Value[] => [callee, ...site.args];
  const isBlind = machine.probe !== undefined || site.args.some((arg) => arg instanceof Unknown);
  const count = idle.get(callee.node) ?? 0;
  if (count === ABANDONED && (isBlind || stack.some(({ node }) => node === callee.node))) {
    observer.abandon(site.node, inReach());
    return tooCostly(site.node, inReach());
  }
  if (isBlind && count >= IDLE_CALLS && !observer.matters(inReach()))
    return unreadable(site.node, site.args);

  const [spent, progress, depth] = [budget.spent, observer.progress(), stack.length];
  try {
    const result = invoke(machine, callee, site);
    const isLong = isBlind && budget.spent - spent > IDLE_STEPS && typeof result !== 'string';
    if (observer.progress() > progress) idle.set(callee.node, -Infinity);
    else if (isLong) idle.set(callee.node, (idle.get(callee.node) ?? 0) + 1);
    return result;
  } catch (error) {
    if (!(error instanceof Exhausted) || budget.spent > budget.total) throw error;
    // The helpers that have run on go together, and the code that matters goes on without them.
    const caller = stack[depth - 1];
    if (caller && !observer.matters(caller.inReach)) throw error;
    for (const { node } of stack.splice(depth)) idle.set(node, ABANDONED);
    machine.region = region;
    return abandon(machine, site.node, inReach());
  }
}

function callOutside(machine: Machine, callee: Unknown, site: Call): Unknown {
  spend(machine, 8);
  const result = new Unknown(callee.cause, [callee, ...site.args]);
  for (const arg of site.args) {
    if (!(arg instanceof Closure) || machine.probes.has(arg)) continue;
    arg.isHandedOver = true;
    machine.unprobed.add(arg);
  }
  machine.observer.call({ ...site, callee, result });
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
  if (!node.body) return unreadable(site.node, [closure, ...site.args]);
  if (isRunaway(machine, node)) return unreadable(site.node, site.args, 'recurses too deeply');
  spend(machine, 4);

  // A generator is run to its end at once, and read as the list of what it yields.
  const yielded = node.asteriskToken && newList(machine, node);
  const frame: Frame = ts.isArrowFunction(node)
    ? { ...closure.scope.frame, results: [] }
    : {
        self: force(site.self) ?? closure.self ?? parameter(node),
        owner: closure.scope.frame.owner,
        results: [],
        yielded,
        ...extra,
      };
  const { region } = machine;
  machine.stack.push({ node, site: site.node, region, inReach: [closure, ...site.args] });
  const scope = newScope(machine, node, closure.scope, frame);
  if (ts.isFunctionExpression(node) && node.name)
    scope.names.set(node.name.text, { value: closure });
  if (!ts.isArrowFunction(node)) {
    const pending = (): void => void (all.value ??= newList(machine, node, [...site.args]));
    const all = { value: undefined as Value, pending };
    scope.names.set('arguments', all);
  }
  for (const [index, { name, initializer, dotDotDotToken }] of parametersOf(node).entries()) {
    const value = dotDotDotToken
      ? newList(machine, name, site.args.slice(index))
      : site.args[index];
    bind(machine, name, withDefault(machine, value, initializer, scope), scope);
  }
  extra.enter?.(scope);

  if (ts.isBlock(node.body)) {
    hoist(machine, node.body.statements, scope);
    if (machine.execute(node.body.statements, scope) === 'normal') frame.results.push(undefined);
  } else frame.results.push(machine.evaluate(node.body, scope));
  machine.stack.pop();
  machine.region = region;
  return yielded ?? either(site.node, frame.results);
}

export function parametersOf(node: TS.FunctionLikeDeclaration): TS.ParameterDeclaration[] {
  return node.parameters.filter(({ name }) => !ts.isIdentifier(name) || name.text !== 'this');
}

/** An argument of a function that the program is not seen to call. */
export function parameter(node: TS.Node): Unknown {
  const reason = 'comes from a caller that is out of sight';
  return new Unknown({ node, reason, isBlind: true, kind: 'parameter' });
}

function isRunaway(machine: Machine, node: TS.Node): boolean {
  if (machine.stack.length >= LIMITS.callDepth) return true;
  const active = machine.stack.filter((entry) => entry.node === node);
  if (active.length === 0) return false;
  // Recursion under a condition that cannot be decided has no end.
  const undecided = new Set([machine.region, ...active.map((entry) => entry.region)]);
  return undecided.size > 2 || machine.budget.recursiveCalls-- <= 0;
}
