import { append } from '../../../collections.js';
import { InputError } from '../../language.js';
import { isCurrent, probesAround, type Machine, type Probe } from '../evaluate/machine.js';
import { exportsOf, isImportedBy } from '../evaluate/modules.js';
import { contentsOf } from '../evaluate/reach.js';
import { Closure, containerOf, isPrimitive, Unknown, type Value } from '../evaluate/values.js';
import { hasKey } from '../builders/contents.js';
import type { TS } from '../syntax.js';
import type { Seen, SeenCall } from './observer.js';

/** A way by which values leave the code that was followed. */
export interface Exit {
  /** `export`: from a module that nothing in the run imports. */
  readonly kind: 'call' | 'store' | 'export';
  readonly node: TS.Node;
  readonly values: readonly Value[];
  readonly probe: Probe | undefined;
  readonly call?: SeenCall;
}

export interface Exposure {
  readonly exit: Exit;
  /** Whether it leaves for certain. If not, it went into an unknown value that leaves. */
  readonly isSure: boolean;
}

export interface Exposed {
  readonly exits: readonly Exit[];
  /** How a value leaves, by a call if it does by any. */
  of(value: Value): Exposure | undefined;
  /** Every value that leaves. */
  readonly values: readonly Value[];
  /** What the code that gets a value can get out of it. */
  partsOf(value: Value): readonly Value[];
  /** Whether a probe ran a function that nothing reads, calls or hands on. */
  isDead(probe: Probe | undefined): boolean;
}

/** Finds what code that is out of sight can get hold of. */
export function findExposed(machine: Machine, seen: Seen, files: ReadonlySet<string>): Exposed {
  const exits = findExits(machine, seen, files);
  const partsOf = (value: Value): readonly Value[] => {
    if (value instanceof Closure) return [machine.probes.get(value)?.result];
    const call = seen.calls.get(value);
    // What a call was given has been judged at that call.
    return call && call.effect !== 'passes' ? [] : contentsOf(value);
  };
  const isSureOf = (value: Value): boolean =>
    !(value instanceof Unknown) || value.isChoice || seen.calls.has(value);

  const exposures = new Map<Value, Exposure>();
  const unsure = new Map<Exit, Value[]>();
  const spread = (values: readonly Value[], exposure: Exposure): void => {
    const stack = [...values];
    while (stack.length > 0) {
      const value = stack.pop();
      if (exposures.has(value) || (isPrimitive(value) && !hasKey(value))) continue;
      exposures.set(value, exposure);
      for (const part of partsOf(value)) {
        if (isSureOf(value) || !exposure.isSure) stack.push(part);
        else append(unsure, exposure.exit, part);
      }
    }
  };
  for (const exit of exits) spread(exit.values, { exit, isSure: true });
  for (const [exit, values] of unsure) spread(values, { exit, isSure: false });

  const isUnused = ({ closure }: Probe): boolean =>
    closure !== undefined &&
    !seen.used.has(closure) &&
    !exposures.has(closure) &&
    // A base class that is out of sight may call any method.
    !containerOf(closure.self)?.gaps.length;
  return {
    exits,
    of: (value) => exposures.get(value),
    values: [...exposures.keys()],
    partsOf,
    isDead: (probe) => probesAround(probe).some(isUnused),
  };
}

function findExits(machine: Machine, seen: Seen, files: ReadonlySet<string>): Exit[] {
  const exits: Exit[] = [];
  for (const call of seen.calls.values()) {
    if (call.effect === undefined)
      exits.push({ kind: 'call', node: call.at, values: call.args, probe: call.probe, call });
  }
  for (const { at, value, probe } of seen.stores)
    exits.push({ kind: 'store', node: at, values: [value], probe });
  for (const file of files) {
    const module = machine.modules.get(file)!;
    if (module instanceof InputError || isImportedBy(machine.project, file, files)) continue;
    const values = exportsOf(machine, module);
    exits.push({ kind: 'export', node: module.source, values, probe: undefined });
  }
  return exits.filter(({ probe }) => isCurrent(probe));
}
