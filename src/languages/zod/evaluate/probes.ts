import { closure as closureOver } from '../../../collections.js';
import { memoize } from '../../../memo.js';
import { ts } from '../syntax.js';
import { invoke, parameter, parametersOf } from './calls.js';
import { constructorOf, instantiate } from './classes.js';
import { bounded } from './limits.js';
import { isCurrent, probesAround, within, type Machine, type Probe } from './machine.js';
import { contentsOf, reachOf } from './reach.js';
import { Closure, isPrimitive, isRecord, type Value } from './values.js';

/** A class with no constructor of its own passes on whatever its base takes. */
const INHERITED_PARAMETERS = 8;

/**
 * Makes a function that calls, with unknown arguments, every closure that matters and that nothing
 * was seen to call. A factory with three callers leaves three closures, and each is probed.
 */
export function newProber(machine: Machine): (files: ReadonlySet<string>) => void {
  const likenessOf = newLikeness(machine);
  const probed = new Map<number, Probe>();
  const hasTwin = (closure: Closure): boolean => {
    const twin = probed.get(likenessOf(closure));
    return twin !== undefined && isCurrent(twin);
  };
  return (files) => {
    const isDue = (closure: Closure): boolean =>
      machine.unprobed.has(closure) &&
      isCurrent(closure.probe) &&
      // A function that makes itself anew would be probed without end.
      !probesAround(closure.probe).some((outer) => outer.closure?.node === closure.node) &&
      (files.has(closure.scope.module.file) || closure.isHandedOver || isMadeByCall(closure)) &&
      machine.observer.needsProbe(closure) &&
      !hasTwin(closure);
    for (;;) {
      const due = [...machine.unprobed].filter(isDue);
      if (due.length === 0) return;
      for (const closure of callersAmong(machine, due))
        if (isDue(closure)) probed.set(likenessOf(closure), probe(machine, closure));
    }
  };
}

/** What stands at the top of a module that is only imported from is there for its importers to call. */
function isMadeByCall({ node, self }: Closure): boolean {
  if (ts.isClassElement(node) && ts.isClassLike(node.parent)) return isRecord(self);
  return ts.findAncestor(node.parent, ts.isFunctionLike) !== undefined;
}

/** Those that no other refers to, since they may call the rest with real arguments. */
function callersAmong(machine: Machine, due: readonly Closure[]): Closure[] {
  const referred = closureOver(
    due.flatMap((closure) => reachOf(machine, closure).filter((part) => part !== closure)),
    (value) => (machine.observer.matters([value]) ? contentsOf(value) : []),
  );
  const callers = due.filter((closure) => !referred.has(closure));
  return callers.length > 0 ? callers : due.toReversed();
}

function probe(machine: Machine, closure: Closure): Probe {
  const { node } = closure;
  const started: Probe = { closure, outer: closure.probe };
  machine.unprobed.delete(closure);
  machine.probes.set(closure, started);
  const signature = ts.isClassLike(node) ? constructorOf(closure) : node;
  const args = signature
    ? parametersOf(signature).map(({ name }) => parameter(name))
    : Array.from({ length: INHERITED_PARAMETERS }, () => parameter(node));
  const run = (): Value =>
    (ts.isClassLike(node) ? instantiate : invoke)(machine, closure, { node, args });
  started.result = within(machine, { region: {}, probe: started }, () =>
    bounded(machine, node, run, () => [closure]),
  );
  return started;
}

/** Values that lie deeper than this count as different. */
const LIKENESS_DEPTH = 200;

/** Numbers closures alike if they have the same code and refer to the same things. */
function newLikeness(machine: Machine): (closure: Closure) => number {
  let count = 0;
  const numberOf = memoize((_value: unknown) => ++count);
  const known = new Map<Value, number>();
  function likenessOf(value: Value, depth: number): number {
    if (isPrimitive(value) || machine.observer.owns(value) || depth > LIKENESS_DEPTH)
      return numberOf(value);
    if (known.has(value)) return known.get(value)!;
    known.set(value, 0);
    const isCode = value instanceof Closure;
    const parts = isCode && !machine.observer.matters([value]) ? [] : reachOf(machine, value);
    const numbers = [
      isCode ? numberOf(value.node) : 0,
      ...(isRecord(value) ? Object.keys(value) : []).map(numberOf),
      ...parts.map((part) => likenessOf(part, depth + 1)),
    ];
    known.set(value, numberOf(`\0${numbers.join()}`));
    return known.get(value)!;
  }
  return (closure) => likenessOf(closure, 0);
}
