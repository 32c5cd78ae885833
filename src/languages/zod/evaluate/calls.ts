import { ts, type TS } from '../syntax.js';
import { bind, hoist, withDefault } from './bindings.js';
import { invokeSparingly } from './idle.js';
import { bounded, LIMITS, spend } from './limits.js';
import {
  newList,
  newScope,
  outdateSearches,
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
  computed,
  isPrimitive,
  isPutOff,
  isRecord,
  look,
  Native,
  Unknown,
  unreadable,
  type Call,
  type Value,
} from './values.js';

type Caller = (machine: Machine, callee: Value, site: Call) => Value;

/** A function of up to this many characters is always entered, since it may set something up. */
const SHORT_FUNCTION = 400;

export function call(machine: Machine, target: Value, site: Call): Value {
  if (target instanceof Deferred || target instanceof Unknown)
    return callUnseen(machine, target, site, call);
  if (target instanceof Native) return target.run(site);
  if (!(target instanceof Closure) || ts.isClassLike(target.node))
    return callOutside(machine, unreadable(site.node), site);
  noteCall(machine, target);
  const run = (): Value =>
    invokeSparingly(machine, target, site, () => invoke(machine, target, site));
  const { node, scope } = target;
  const isLogic =
    node.end - node.pos > SHORT_FUNCTION &&
    site.args.some(isVague) &&
    !machine.observer.seeks(node) &&
    !machine.observer.matters([target, ...site.args]);
  return isLogic ? putOff(site, deferCall(machine, scope.module.file, site, run)) : run();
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
    // A table of instances is sorted and filtered by their members, which would parse every class.
    const isBlind = ts.isNewExpression(site.node) || site.args.some(isVague);
    return callPutOff(machine, callee, site, how, isBlind);
  }
  if (isPutOff(callee)) return callPutOff(machine, callee.behind, site, how, true);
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
  if (callee.cause.kind === 'import') result.behind = deferCall(machine, behind.file, site, run);
  return result;
}

function isVague(value: Value): boolean {
  return (
    value instanceof Unknown ||
    (isRecord(value) && Object.values(value).some((one) => one instanceof Unknown))
  );
}

/**
 * A call into a file that has been put off is made when its result is needed. With unknown arguments
 * it would decide little, so then only a schema or a name is worth it.
 */
function callPutOff(
  machine: Machine,
  callee: Deferred,
  site: Call,
  how: Caller,
  isBlind: boolean,
): Value {
  const { file } = callee;
  const run = (): Value => {
    const self = isPutOff(site.self) ? site.self.behind : site.self;
    return how(machine, callee.value, { ...site, self });
  };
  if (machine.observer.needsFile(callee, site)) return run();
  const behind = deferCall(machine, file, site, run);
  return isBlind ? putOff(site, behind) : behind;
}

function putOff(site: Call, behind: Deferred): Unknown {
  const { cause } = computed(site.node);
  const target = { kind: 'source', file: behind.file } as const;
  return Object.assign(new Unknown({ ...cause, kind: 'import', target }), { behind });
}

/** A call that is only made if its result is needed, and then as if it had been made now. */
function deferCall(machine: Machine, file: string, site: Call, run: () => Value): Deferred {
  const { region, probe } = machine;
  return new Deferred(file, () => {
    const value = within(machine, { region, probe }, () => bounded(machine, site.node, run));
    if (!isPrimitive(value)) outdateSearches(machine, value);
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
