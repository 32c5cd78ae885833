import { append } from '../../../collections.js';
import { abandon, Exhausted, tooCostly } from './limits.js';
import type { Machine } from './machine.js';
import { isPrimitive, Unknown, unreadable, type Call, type Closure, type Value } from './values.js';

/** A call of this many steps in which the observer finds nothing counts as idle. */
const IDLE_STEPS = 200;
/** How many idle calls it takes to show that a function is a server's own logic. */
const IDLE_CALLS = 2;

/** Stands for an argument that does not matter. */
const ANYTHING = {};

export interface IdleCall {
  /** The function and its arguments, as far as they matter. */
  readonly given: readonly Value[];
  readonly result: Value;
}

/**
 * A server's own logic can branch exponentially when its arguments are unknown. So a function that
 * has been idle is only entered again for something new that matters, and one that takes too long
 * is abandoned.
 */
export function invokeSparingly(
  machine: Machine,
  callee: Closure,
  site: Call,
  invoke: () => Value,
): Value {
  const { idle, costly, observer, budget, stack, region } = machine;
  const inReach = [callee, ...site.args];
  const isBlind = machine.probe !== undefined || site.args.some((arg) => arg instanceof Unknown);
  if (costly.has(callee.node) && (isBlind || stack.some(({ node }) => node === callee.node))) {
    observer.abandon(site.node, inReach);
    return tooCostly(site.node, inReach);
  }
  const earlier = isBlind ? likeEarlier(machine, idle.get(callee.node) ?? [], inReach) : undefined;
  if (earlier) return observer.matters([earlier.result]) ? earlier.result : unreadable(site.node);

  const [spent, progress, depth] = [budget.spent, observer.progress(), stack.length];
  try {
    const result = invoke();
    const isIdle = budget.spent - spent > IDLE_STEPS && observer.progress() === progress;
    // A text that could be computed may be a tool's name.
    if (isBlind && isIdle && typeof result !== 'string')
      append(idle, callee.node, { given: whatMatters(machine, inReach), result });
    return result;
  } catch (error) {
    if (!(error instanceof Exhausted) || budget.spent > budget.total) throw error;
    // The helpers that have run on go together, and the code that matters goes on without them.
    const caller = stack[depth - 1];
    if (caller && !observer.matters(caller.inReach)) throw error;
    for (const { node } of stack.splice(depth)) costly.add(node);
    machine.region = region;
    return abandon(machine, site.node, inReach);
  }
}

function whatMatters({ observer }: Machine, values: readonly Value[]): Value[] {
  return values.map((value) =>
    isPrimitive(value) || observer.matters([value]) ? value : ANYTHING,
  );
}

function likeEarlier(
  machine: Machine,
  calls: readonly IdleCall[],
  values: readonly Value[],
): IdleCall | undefined {
  if (calls.length < IDLE_CALLS) return undefined;
  const given = whatMatters(machine, values);
  const { observer } = machine;
  return calls.findLast((call) => {
    // A text or a number can only choose among results that matter.
    const isChoosing = observer.matters([call.result]);
    return given.every(
      (value, index) => value === call.given[index] || (isPrimitive(value) && !isChoosing),
    );
  });
}
