import { quote } from '../../analyze/finding.js';
import { appendPointer } from '../../analyze/pointer.js';
import { hasIntegerKey, own, sameJson, type Schema } from '../../analyze/schema.js';
import { entriesOf, type Container } from './layout.js';
import { indexOfKey } from './locate.js';
import type { Member } from './tree.js';
import { Unspellable, type Wanted, type Writer, type Written } from './writer.js';

/** The entries `[from, to)` of a container make way for `added`. Either side may be empty. */
export interface Replacement {
  readonly from: number;
  readonly to: number;
  readonly added: readonly Wanted[];
}

export interface Alignment {
  /** The entries that stay where they are, with another value. */
  readonly changed: readonly { readonly written: Written; readonly value: unknown }[];
  /** No two are adjacent. */
  readonly replacements: readonly Replacement[];
}

/**
 * Matches a container's entries with the members of its new value. Undefined if it must be written
 * anew.
 *
 *     { "$ref": "…", "title": "A", "items": X }  →  { "type": "array", "title": "A", "items": Y }
 *     // changed: items; replacements: the entries [0, 1) make way for "type"
 */
export function align(
  { origins }: Writer,
  container: Container,
  { pointer, value: old }: Written,
  value: Schema,
): Alignment | undefined {
  const entries = entriesOf(container);
  const isArray = container.kind === 'array';
  const oldKeys = Object.keys(old as Schema);
  const kept = entries.map(({ key }) => !isArray && key === undefined);
  const hasSpread = kept.includes(true);
  if (hasSpread || entries.length > oldKeys.length) checkKeys(container);
  // What a spread brings in can be overridden after it, and never removed.
  const isSpread = (key: string): boolean =>
    hasSpread && Object.hasOwn(old as Schema, key) && indexOfKey(container, key) < 0;
  if (hasSpread && oldKeys.some((key) => isSpread(key) && !Object.hasOwn(value, key)))
    return undefined;

  const changed: Alignment['changed'][number][] = [];
  /** By the index of the entry that they precede. */
  const added: Wanted[][] = [];
  let previous = -1;
  for (const key in value) {
    const member = value[key];
    if (member === undefined) continue;
    const isSame = !isArray && own(old, key) === member;
    if (isSame && entries[previous + 1]?.key === key) {
      kept[++previous] = true;
      continue;
    }
    const origin = origins.ofMember(value, key);
    const oldKey = isArray ? (origin?.slice(pointer.length + 1) ?? '') : key;
    const oldPointer = appendPointer(pointer, oldKey);
    const index = isSame || origin === oldPointer ? indexOfKey(container, oldKey) : -1;
    const entry = entries[index];
    if (entry) {
      kept[(previous = index)] = true;
      const written = { entry, value: own(old, oldKey), pointer: oldPointer };
      if (written.value !== member) changed.push({ written, value: member });
    } else if (!isSpread(key) || !sameJson(own(old, key), member)) {
      const isLast = isSpread(key) || (!isArray && hasIntegerKey(value));
      (added[isLast ? entries.length : previous + 1] ??= []).push({ key, value: member, origin });
    }
  }
  if (!kept.includes(true) && (entries.length === 0 || added.length === 0)) return undefined;
  return { changed, replacements: replacementsOf(kept, added) };
}

function replacementsOf(kept: readonly boolean[], added: readonly Wanted[][]): Replacement[] {
  const replacements: Replacement[] = [];
  for (let from = 0; from <= kept.length; from++) {
    let to = from;
    while (to < kept.length && !kept[to]) to++;
    const first = added[from];
    const last = to > from ? added[to] : undefined;
    if (to > from || first)
      replacements.push({
        from,
        to,
        added: [...(first ?? []), ...(last ?? [])],
      });
    from = to;
  }
  return replacements;
}

/** Declines an object that has a key twice, since an edit would have to choose between them. */
export function checkKeys(container: Container): void {
  if (container.kind === 'array') return;
  const lasts = new Map<string | undefined, Member>();
  for (const member of container.members) lasts.set(member.key, member);
  if (lasts.size === container.members.length) return;
  const twice = container.members.find(
    (member) => member.key !== undefined && lasts.get(member.key) !== member,
  );
  if (!twice) return;
  const reason = `${quote(twice.key)} is written twice in one object, and parsers disagree on which counts.`;
  throw new Unspellable(reason, 'Delete one of the two.', twice);
}
