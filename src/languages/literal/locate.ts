import { pointerKeys } from '../../analyze/pointer.js';
import type { Pointer } from '../../analyze/schema.js';
import type { Place } from '../language.js';
import type { Literal, Member, ObjectLiteral } from './tree.js';

const indexes = new WeakMap<ObjectLiteral, Map<string, Member>>();

/** The literal that a constant, or a chain of them, stands for. */
export function resolved(literal: Literal): Literal {
  return literal.kind === 'value' && literal.target ? resolved(literal.target) : literal;
}

/** The member that gives each key its value: the last, also where a spread brings it in. */
export function membersByKey(object: ObjectLiteral): ReadonlyMap<string, Member> {
  let index = indexes.get(object);
  if (index) return index;
  indexes.set(object, (index = new Map()));
  for (const member of object.members) {
    if (member.key !== undefined) index.set(member.key, member);
    else {
      const spread = resolved(member.value);
      if (spread.kind === 'object') for (const entry of membersByKey(spread)) index.set(...entry);
    }
  }
  return index;
}

/** A member of an object, or an item of an array as a member with no key. */
export function childOf(literal: Literal, key: string): Member | undefined {
  const container = resolved(literal);
  if (container.kind === 'object') return membersByKey(container).get(key);
  const value = container.kind === 'array' ? container.items[Number(key)] : undefined;
  return value && asMember(value);
}

export function asMember(value: Literal): Member {
  return { key: undefined, start: value.start, end: value.end, value };
}

/** What is written at `pointer`, or else the nearest thing around it. */
export function nearest(root: Literal, pointer: Pointer): { member: Member; exact: boolean } {
  let member = asMember(root);
  for (const key of pointerKeys(pointer)) {
    const child = childOf(member.value, key);
    if (!child) return { member, exact: false };
    member = child;
  }
  return { member, exact: true };
}

export function locateLiteral(root: Literal, pointer: Pointer): Place {
  const { member } = nearest(root, pointer);
  return { file: member.value.source.file, offset: member.start };
}

/** The source text of the value at `pointer`. */
export function literalText(root: Literal, pointer: Pointer): string | undefined {
  const { member, exact } = nearest(root, pointer);
  const { source, start, end } = resolved(member.value);
  return exact ? source.text.slice(start, end) : undefined;
}
