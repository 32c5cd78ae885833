import { elementsOf } from './containers.js';
import { spend } from './limits.js';
import { mayStore, newList, noteSometimes, perhaps, type Machine } from './machine.js';
import { joinText, truthOf } from './operators.js';
import {
  choicesOf,
  computed,
  containerOf,
  either,
  force,
  isPrimitive,
  Native,
  Unknown,
  type Call,
  type Value,
} from './values.js';

/** The methods of arrays that schemas and tables of tools are built with. */
export function listMethod(machine: Machine, list: Value[], name: string): Value {
  return new Native(
    (site) => {
      if (name === 'push') return push(machine, list, site);
      spend(machine, list.length);
      return apply(machine, list, name, site);
    },
    [list],
  );
}

/** An element that is only sometimes added is read as it is when it is there. */
function push(machine: Machine, list: Value[], { args, argNodes }: Call): number {
  for (const [index, item] of args.entries()) {
    if (!mayStore(machine, list, containerOf(list)!.probe, item)) break;
    const node = argNodes?.[index];
    if (node) containerOf(list)!.origins.set(String(list.length), { node, spreads: [] });
    if (containerOf(list)!.region !== machine.region) noteSometimes(machine, [item]);
    list.push(item);
  }
  return list.length;
}

function apply(machine: Machine, list: Value[], name: string, { node, args }: Call): Value {
  const items = elementsOf(list, node);
  const first = force(args[0]);
  const make = (values: Value[]): Value[] => newList(machine, node, values);
  const visit = (item: Value, index: number, ...before: Value[]): Value => {
    const run = (one: Value): Value =>
      machine.call(first, { node, args: [...before, one, index, list] });
    if (!(item instanceof Unknown)) return run(item);
    // One choice at a time, so that a tool's name stays with its own schema.
    return either(
      node,
      choicesOf(item).map((one) => perhaps(machine, () => run(one))),
    );
  };
  const flatten = (values: readonly Value[]): Value[] =>
    make(
      values.map(force).flatMap((value) => {
        if (!Array.isArray(value) && !(value instanceof Unknown)) return [value];
        const elements = elementsOf(value, node);
        spend(machine, elements.length);
        if (value instanceof Unknown) noteSometimes(machine, elements);
        return elements;
      }),
    );
  const verdicts = (): (boolean | undefined)[] =>
    items.map((item, index) => truthOf(visit(item, index)));
  const some = (answers: readonly (boolean | undefined)[], wanted: boolean): Value =>
    answers.includes(wanted) ? wanted : answers.includes(undefined) ? computed(node) : !wanted;

  switch (name) {
    case 'forEach':
      return items.forEach((item, index) => visit(item, index));
    case 'map':
      return make(items.map((item, index) => visit(item, index)));
    case 'flatMap':
      return flatten(items.map((item, index) => visit(item, index)));
    case 'flat':
      return flatten(items);
    case 'concat':
      return flatten([list, ...args]);
    case 'filter': {
      const answers = verdicts();
      noteSometimes(
        machine,
        items.filter((_, index) => answers[index] === undefined),
      );
      return make(items.filter((_, index) => answers[index] !== false));
    }
    case 'find': {
      const answers = verdicts();
      const sure = answers.indexOf(true);
      const possible = items.filter(
        (_, index) => answers[index] === undefined && (sure < 0 || index < sure),
      );
      return either(node, [...possible, items[sure]]);
    }
    case 'some':
      return some(verdicts(), true);
    case 'every':
      return some(verdicts(), false);
    case 'includes':
      if (machine.sometimes.has(first) && items.includes(first)) return computed(node);
      return some(
        items
          .map(force)
          .map((item) =>
            item instanceof Unknown || first instanceof Unknown ? undefined : item === first,
          ),
        true,
      );
    case 'reduce': {
      const [start, ...rest] = args.length > 1 ? [args[1], ...items] : items;
      const skipped = items.length - rest.length;
      return rest.reduce((sum, item, index) => visit(item, index + skipped, sum), start);
    }
    case 'join':
      return joinText(machine, items.flatMap((item) => [first ?? ',', item ?? '']).slice(1), node);
    case 'entries':
      return make(items.map((item, index) => make([index, item])));
    case 'values':
      return make(items);
    case 'unshift':
      if (!args.every((item) => mayStore(machine, list, containerOf(list)!.probe, item))) break;
      containerOf(list)!.origins.clear();
      return list.unshift(...args);
    case 'reverse':
    case 'toReversed':
      return make(items.toReversed());
    case 'sort':
    case 'toSorted':
      // An order never decides a verdict, so a comparator is not worth calling.
      return first === undefined && items.every((item) => typeof item === 'string')
        ? make(items.sort())
        : list;
    case 'slice':
    case 'at': {
      const bounds = args.map(force);
      if (!bounds.every(isPrimitive)) break;
      const [start, end] = bounds.map((bound) => (bound === undefined ? undefined : Number(bound)));
      return name === 'at' ? items.at(start ?? 0) : make(items.slice(start, end));
    }
    case 'pop':
    case 'shift':
      if (containerOf(list)!.region === machine.region && containerOf(list)!.gaps.length === 0) {
        if (name === 'shift') containerOf(list)!.origins.clear();
        return list[name]();
      }
      // It may or may not be taken out, and so may any other by then.
      containerOf(list)!.gaps.push(computed(node));
      return either(node, items);
    case 'splice':
    case 'fill':
      containerOf(list)!.gaps.push(computed(node, args));
  }
  return computed(node, [list, ...args]);
}
