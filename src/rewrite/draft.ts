import { appendPointer, pointerKeys } from '../analyze/pointer.js';
import { own, setOwn, type Pointer, type Schema } from '../analyze/schema.js';
import type { Origins } from './types.js';

/** A value, and its position in the schema as read. New values have none. */
export interface Sourced {
  readonly value: unknown;
  readonly origin: Pointer | undefined;
}

export type Members = ReadonlyMap<string, Sourced>;

/** A schema being rewritten. The one that was read is copied where it changes, and never touched. */
export interface Draft extends Origins {
  root: Schema;
  copy(value: Schema, origin: Pointer): Schema;
  /** A new object that stands for the one at `origin`. */
  object(members: Members, origin: Pointer | undefined): Schema;
  array(items: readonly Sourced[], origin: Pointer | undefined): unknown[];
  membersOf(container: Sourced): Map<string, Sourced>;
  /** The container at `key` in a container of the draft's own, ready to be changed. */
  open(container: Schema, key: string): Schema;
  openAt(pointer: Pointer): Schema;
  set(container: Schema, key: string, value: unknown, origin?: Pointer): void;
  /** Removes items from the array at `key`. */
  filter(container: Schema, key: string, keep: (item: unknown) => boolean): void;
  originAt(pointer: Pointer): Pointer | undefined;
}

interface Provenance {
  readonly origin: Pointer | undefined;
  /** Any other member comes from the same key of `origin`. */
  moved: Map<string, Pointer | undefined> | undefined;
}

export function createDraft(schema: Schema): Draft {
  const owned = new Map<unknown, Provenance>();
  const adopt = (container: object, origin: Pointer | undefined): Schema => {
    owned.set(container, { origin, moved: undefined });
    return container as Schema;
  };
  const copy = (value: unknown, origin: Pointer | undefined): Schema =>
    adopt(Array.isArray(value) ? [...value] : { ...(value as Schema) }, origin);
  const originIn = ({ value, origin }: Sourced, key: string): Pointer | undefined => {
    const moved = owned.get(value)?.moved;
    if (moved?.has(key)) return moved.get(key);
    return origin === undefined ? undefined : appendPointer(origin, key);
  };
  const move = (container: Schema, key: string, origin: Pointer | undefined): void => {
    const provenance = owned.get(container);
    if (provenance) (provenance.moved ??= new Map()).set(key, origin);
  };
  const fill = (container: Schema, members: Members): Schema => {
    for (const [key, { value, origin }] of members) {
      setOwn(container, key, value);
      move(container, key, origin);
    }
    return container;
  };

  const draft: Draft = {
    root: copy(schema, ''),
    copy,
    of: (container) => owned.get(container)?.origin,
    ofMember: (container, key) => originIn({ value: container, origin: draft.of(container) }, key),
    object: (members, origin) => fill(adopt({}, origin), members),
    array: (items, origin) =>
      fill(adopt([], origin), new Map(Object.entries(items))) as unknown as unknown[],
    membersOf(container) {
      const members = new Map<string, Sourced>();
      const object = container.value as Schema;
      for (const key in object)
        members.set(key, { value: object[key], origin: originIn(container, key) });
      return members;
    },
    open(container, key) {
      const value = own(container, key);
      if (!owned.has(value)) setOwn(container, key, copy(value, draft.ofMember(container, key)));
      return own(container, key) as Schema;
    },
    openAt: (pointer) => pointerKeys(pointer).reduce((at, key) => draft.open(at, key), draft.root),
    set(container, key, value, origin) {
      if (origin !== undefined || !Object.hasOwn(container, key)) {
        move(container, key, origin);
      }
      setOwn(container, key, value);
    },
    filter(container, key, keep) {
      const value = own(container, key);
      if (!Array.isArray(value) || value.every(keep)) return;
      const origin = draft.ofMember(container, key);
      const items = [...draft.membersOf({ value, origin }).values()];
      setOwn(
        container,
        key,
        draft.array(
          items.filter((item) => keep(item.value)),
          origin,
        ),
      );
    },
    originAt: (pointer) =>
      pointerKeys(pointer).reduce(
        (at: Sourced, key) => ({ value: own(at.value, key), origin: originIn(at, key) }),
        { value: draft.root, origin: '' },
      ).origin,
  };
  return draft;
}
