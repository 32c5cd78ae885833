import type { Expression } from '../python/ast.js';
import { setAttribute } from './attributes.js';
import { setItem } from './containers.js';
import { doubtAbout, loseEntries } from './doubt.js';
import { newList, type Machine } from './machine.js';
import { bind } from './scope.js';
import { derived, is, unknown, type Scope, type Value } from './values.js';

export function assign(machine: Machine, target: Expression, value: Value, scope: Scope): void {
  if (target.kind === 'name') bind(machine, scope, target.name, () => value);
  else if (target.kind === 'attribute') {
    const replaces = target.name === '__signature__' || target.name === '__annotations__';
    const kept = replaces ? unknown(target, 'code', 'replaces the signature') : value;
    const object = machine.evaluate(target.object, scope);
    if (target.name === 'json_schema_extra' && !is(object, 'object'))
      loseEntries(machine, value, target);
    setAttribute(machine, object, target.name, kept);
  } else if (target.kind === 'subscript' && target.items[0]) {
    const container = machine.evaluate(target.object, scope);
    const key = machine.evaluate(target.items[0].value, scope);
    if (is(container, 'dict')) setItem(machine, container, key, value, target);
    else if (!is(container, 'list')) machine.observer.lostWrite(key, target);
    else if (typeof key === 'bigint' && key >= 0n && key < container.items.length) {
      container.items[Number(key)] = doubtAbout(machine, container, target) ?? value;
    } else container.open ??= unknown(target, 'code');
  } else if (target.kind === 'list') {
    const { items } = target;
    const star = items.findIndex((item) => item.spread);
    const known = is(value, 'list') && !value.open ? value.items : undefined;
    items.forEach((item, index) => {
      const end = index + (known?.length ?? 0) - items.length;
      const taken = item.spread
        ? known && newList(machine, item, known.slice(index, end + 1))
        : known?.[star >= 0 && index > star ? end : index];
      assign(machine, item.value, taken === undefined ? derived(value, item) : taken, scope);
    });
  }
}
