import type { Expression, Span } from '../python/ast.js';
import { setAttribute } from './attributes.js';
import { readItem, setItem } from './containers.js';
import { doubtAbout, doubtfully, isSpared } from './doubt.js';
import { newList, type Machine } from './machine.js';
import { bind } from './scope.js';
import { contentsOf, derived, is, unknown, type Scope, type Value } from './values.js';

export function assign(machine: Machine, target: Expression, value: Value, scope: Scope): void {
  if (target.kind === 'name') bind(machine, scope, target.name, () => value);
  else if (target.kind === 'attribute') {
    setAttribute(machine, machine.evaluate(target.object, scope), target.name, value, target);
  } else if (target.kind === 'subscript' && target.items[0]) {
    const container = machine.evaluate(target.object, scope);
    store(
      machine,
      contentsOf(container),
      machine.evaluate(target.items[0].value, scope),
      value,
      target,
    );
  } else if (target.kind === 'list') {
    const { items } = target;
    const star = items.findIndex((item) => item.spread);
    const source = contentsOf(value);
    const known = is(source, 'list') && !source.open ? source.items : undefined;
    const unpacked = (item: Span, index: number): Value =>
      star < 0 && is(value, 'unknown')
        ? readItem(machine, value, BigInt(index), item)
        : derived(value, item);
    items.forEach((item, index) => {
      const end = index + (known?.length ?? 0) - items.length;
      const taken = item.spread
        ? known && newList(machine, item, known.slice(index, end + 1))
        : known?.[star >= 0 && index > star ? end : index];
      assign(machine, item.value, taken === undefined ? unpacked(item, index) : taken, scope);
    });
  }
}

/** `container[key] = value`. */
function store(machine: Machine, container: Value, key: Value, value: Value, span: Span): void {
  if (is(container, 'dict')) setItem(machine, container, key, value, span);
  else if (is(container, 'unknown') && container.options) {
    const options = container.options.filter((option) => option !== null);
    doubtfully(machine, () =>
      options.forEach((option) => store(machine, option, key, value, span)),
    );
  } else if (!is(container, 'list')) {
    machine.observer.escape({ kind: 'store', into: container, values: [value], key, span });
  } else if (isSpared(machine, container)) return;
  else if (typeof key === 'bigint' && key >= 0n && key < container.items.length) {
    container.items[Number(key)] = doubtAbout(machine, container, span) ?? value;
  } else container.open ??= unknown(span, 'code');
}
