import type { TS } from '../syntax.js';
import type { Budget, Machine } from './machine.js';
import { unreadable, type Unknown, type Value } from './values.js';

/** Past any of these, a value is unknown and the run goes on. */
export const LIMITS = {
  /** Steps of a whole run, to which each character that is parsed adds `stepsPerCharacter`. */
  steps: 2_000_000,
  stepsPerCharacter: 12,
  /** Steps in a row in which the observer finds nothing. */
  fruitlessSteps: 100_000,
  callDepth: 100,
  recursiveCalls: 2_000,
  iterations: 20_000,
  length: 1_000_000,
} as const;

/** What each piece of work still gets when others have used up the run's steps. */
const LEAST_STEPS = 2_000;

/** Unwinds the evaluator to the nearest place where work can be abandoned. */
export class Exhausted extends Error {}

export function isExhaustion(error: unknown): boolean {
  return error instanceof Exhausted || error instanceof RangeError;
}

export function newBudget(): Budget {
  const { steps: total, iterations, recursiveCalls } = LIMITS;
  return {
    spent: 0,
    total,
    deadline: Infinity,
    progress: 0,
    overdrafts: 0,
    iterations,
    recursiveCalls,
  };
}

export function spend(machine: Machine, steps = 1): void {
  const { budget } = machine;
  budget.spent += steps;
  if (budget.spent <= budget.deadline) return;
  if (budget.spent > budget.total || machine.observer.progress() === budget.progress)
    throw new Exhausted();
  allow(machine, LIMITS.fruitlessSteps);
}

function allow({ budget, observer }: Machine, steps: number): void {
  budget.progress = observer.progress();
  budget.deadline = Math.min(budget.total, budget.spent + steps);
}

export function abandon(machine: Machine, node: TS.Node, values: readonly Value[]): Unknown {
  allow(machine, LIMITS.fruitlessSteps);
  machine.observer.abandon(node, values);
  return tooCostly(node, values);
}

export function tooCostly(node: TS.Node, values: readonly Value[] = []): Unknown {
  return unreadable(node, values, 'takes too many steps to evaluate');
}

/**
 * Runs one piece of work, such as a statement at the top of a module. If it takes too long, it alone
 * is abandoned, along with the values that it had `inReach`.
 */
export function bounded<T>(
  machine: Machine,
  node: TS.Node,
  run: () => T,
  inReach: () => readonly Value[] = () => [],
): T | Unknown {
  const { budget, stack, region } = machine;
  const { progress } = budget;
  const [depth, left] = [stack.length, budget.deadline - budget.spent];
  if (budget.spent >= budget.total && depth === 0) {
    // Less is granted each time, so that the whole stays bounded.
    const grant = LIMITS.steps / 4 / (++budget.overdrafts) ** 2;
    budget.total = budget.spent + Math.max(grant, LEAST_STEPS);
  }
  // Data that is written out takes steps in proportion to its length.
  allow(machine, LIMITS.fruitlessSteps + (node.end - node.pos) * LIMITS.stepsPerCharacter);
  try {
    return run();
  } catch (error) {
    if (!isExhaustion(error)) throw error;
    stack.length = depth;
    machine.region = region;
    return abandon(machine, node, inReach());
  } finally {
    // The work around this goes on with its own allowance.
    budget.progress = progress;
    budget.deadline = left === Infinity ? left : Math.min(budget.total, budget.spent + left);
  }
}
