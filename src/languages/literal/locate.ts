import { pointerKeys } from '../../analyze/pointer.js';
import type { Pointer } from '../../analyze/schema.js';
import type { Place } from '../language.js';
import type { ArrayLiteral, Literal, Member, ObjectLiteral } from './tree.js';

/** The literal that a constant, or a chain of them, stands for. */
export function resolved(literal: Literal): Literal {
  return literal.kind === 'value' && literal.target ? resolved(literal.target) : literal;
}

/** The index of the last entry that is written with this key, or -1. */
export function indexOfKey(container: ObjectLiteral | ArrayLiteral, key: string): number {
  if (container.kind === 'array')
    return Object.hasOwn(container.items, key) && key !== 'length' ? Number(key) : -1;
  const { members } = container;
  let index = members.length - 1;
  while (index >= 0 && members[index]?.key !== key) index--;
  return index;
}

/** A member of an object, also one that a spread brings in, or an item as a member with no key. */
export function childOf(literal: Literal, key: string): Member | undefined {
  const container = resolved(literal);
  if (container.kind === 'value') return undefined;
  const index = indexOfKey(container, key);
  if (container.kind === 'array') {
    const item = index < 0 ? undefined : container.items[index];
    return item && asMember(item);
  }
  if (index >= 0) return container.members[index];
  const spreads = container.members.filter((member) => member.key === undefined);
  return spreads.map(({ value }) => childOf(value, key)).findLast((member) => member !== undefined);
}

export function asMember(value: Literal): Member {
  return { key: undefined, start: value.start, end: value.end, value };
}

interface Nearest {
  readonly member: Member;
  /** False if nothing is written at the pointer itself, and `member` is only around it. */
  readonly exact: boolean;
  /** What holds `member`, and by which key. The root has neither. */
  readonly holder: ObjectLiteral | ArrayLiteral | undefined;
  readonly key: string;
}

export function nearest(root: Literal, pointer: Pointer): Nearest {
  let found: Nearest = { member: asMember(root), exact: true, holder: undefined, key: '' };
  for (const key of pointerKeys(pointer)) {
    const holder = resolved(found.member.value);
    const member = childOf(holder, key);
    if (!member || holder.kind === 'value') return { ...found, exact: false };
    found = { member, exact: true, holder, key };
  }
  return found;
}

export function locateLiteral(root: Literal, pointer: Pointer): Place {
  const { member } = nearest(root, pointer);
  return { file: member.value.source.file, offset: member.start, end: member.end };
}

/** The source text of the value at `pointer`. */
export function literalText(root: Literal, pointer: Pointer): string | undefined {
  const { member, exact } = nearest(root, pointer);
  const { source, start, end } = resolved(member.value);
  return exact ? source.text.slice(start, end) : undefined;
}
