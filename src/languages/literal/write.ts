import { quote } from '../../analyze/finding.js';
import { appendPointer, pointerKeys, valueAt } from '../../analyze/pointer.js';
import { ANNOTATION, own, sameJson, type Pointer, type Schema } from '../../analyze/schema.js';
import type { Origins } from '../../rewrite/types.js';
import { applyEdits, type Splice } from '../edits.js';
import type { Edit, Place } from '../language.js';
import {
  commentsWithin,
  entriesOf,
  gapAt,
  layoutOf,
  LINE_END,
  lineAt,
  reindent,
  type Comment,
  type Container,
  type Layout,
} from './layout.js';
import { asMember, nearest, resolved } from './locate.js';
import { joinEntries, needsOwnLine, spliceRun, type Entry } from './splice.js';
import type { Literal, Member, Syntax } from './tree.js';

export interface Writer {
  readonly root: Literal;
  readonly before: Schema;
  readonly origins: Origins;
  readonly syntax: Syntax;
  /** Whether a constant's initializer may be edited. */
  readonly followsConstants: boolean;
  /** For the offset of each comment that has been copied, that of the innermost copy it went with. */
  readonly copied: Map<number, number>;
  /** Whether a constant was edited, and whether a comment stood in removed text. */
  readonly seen: { constant: boolean; comment: boolean };
}

export class Declined extends Error {
  readonly remedy: string;
  readonly place: Place;

  constructor(reason: string, remedy: string, { start, value }: Member) {
    super(reason);
    this.remedy = remedy;
    this.place = { file: value.source.file, offset: start };
  }
}

/** A member that the new value has, and where it comes from. */
interface Wanted {
  readonly key: string;
  readonly value: unknown;
  readonly origin: Pointer | undefined;
}

/** The edits that give `entry`, which stands at `pointer` in the schema as read, a new value. */
export function editEntry(
  writer: Writer,
  entry: Member,
  pointer: Pointer,
  value: unknown,
  outer: Layout,
): Edit[] {
  const old = valueAt(writer.before, pointer);
  if (old === value) return [];
  const literal = writer.followsConstants ? resolved(entry.value) : entry.value;
  if (literal !== entry.value) writer.seen.constant = true;
  if (literal.kind !== 'value' && kindOf(value) === literal.kind) {
    const edits = editContainer(writer, literal, pointer, value as object, outer);
    if (edits) return edits;
  }
  if (sameJson(old, value)) return [];

  const { source } = entry.value;
  const text = print(writer, value, outer, entry.value);
  const isShorthand = entry.key !== undefined && entry.start === entry.value.start;
  const key = isShorthand ? writer.syntax.key(entry.key) + outer.colon : '';
  const orphans = orphansOf(
    writer,
    commentsWithin({ ...entry, start: entry.value.start }, writer.syntax),
    entry.value.start + 1,
  );
  const line = orphans.length > 0 ? lineAt(source, entry.start) : '';
  return [
    ...orphans.map((comment) => ({ start: entry.start, end: entry.start, text: comment + line })),
    { start: entry.value.start, end: entry.value.end, text: key + text },
  ].map((splice) => ({ ...splice, file: source.file }));
}

/** Undefined where the container has to be written anew. */
function editContainer(
  writer: Writer,
  container: Container,
  pointer: Pointer,
  value: object,
  outer: Layout,
): Edit[] | undefined {
  const { source } = container;
  const layout = layoutOf(container, outer);
  const entries = entriesOf(container);
  const indexes = indexEntries(container, entries);
  const old = valueAt(writer.before, pointer) as object;
  const wanted = membersOf(writer, value);
  const at = (key: string): Pointer => appendPointer(pointer, key);

  const nested: Edit[] = [];
  const kept = new Set<number>();
  /** New members, by the index of the entry that they follow. */
  const added = new Map<number, Wanted[]>();
  let previous = -1;
  for (const member of wanted) {
    const key = container.kind === 'object' ? member.key : pointerKeys(member.origin ?? '').at(-1);
    const stays = key !== undefined && member.origin === at(key);
    const index = stays ? indexes.get(key) : undefined;
    const entry = index === undefined ? undefined : entries[index];
    if (stays && entry && index !== undefined) {
      kept.add((previous = index));
      if (own(old, key) !== member.value)
        nested.push(...editEntry(writer, entry, at(key), member.value, layout));
    } else if (!stays || !sameJson(own(old, key), member.value)) {
      // What a spread brings in can only be overridden after it.
      const after =
        Object.hasOwn(old, member.key) && !indexes.has(member.key) ? entries.length - 1 : previous;
      added.set(after, [...(added.get(after) ?? []), member]);
    }
  }
  if (container.kind === 'object') {
    if (Object.keys(old).some((key) => !indexes.has(key) && !Object.hasOwn(value, key)))
      return undefined;
    entries.forEach(({ key }, index) => key === undefined && kept.add(index));
  }
  if (kept.size === 0 && (entries.length === 0 || added.size === 0)) return undefined;

  const splices: Splice[] = [];
  for (let from = 0; from <= entries.length; from++) {
    let to = from;
    while (to < entries.length && !kept.has(to)) to++;
    const members = [from - 1, ...(to > from ? [to - 1] : [])].flatMap(
      (index) => added.get(index) ?? [],
    );
    if (to > from || members.length > 0) {
      const texts = members.map((member) =>
        printEntry(writer, member, container.kind, layout, container),
      );
      if (layout.line === undefined && texts.some(needsOwnLine)) return undefined;
      const orphans = orphansOf(
        writer,
        commentsOfRun(writer.syntax, container, entries, from, to),
        entries[from]?.start ?? 0,
      );
      splices.push(
        ...spliceRun(
          container,
          entries,
          { from, to, added: texts, orphans },
          layout,
          writer.syntax,
        ),
      );
    }
    from = to;
  }
  return [...nested, ...splices.map((splice) => ({ ...splice, file: source.file }))];
}

function indexEntries(container: Container, entries: readonly Member[]): Map<string, number> {
  const indexes = new Map<string, number>();
  for (const [index, entry] of entries.entries()) {
    const key = container.kind === 'array' ? String(index) : entry.key;
    if (key === undefined) continue;
    if (indexes.has(key)) {
      const reason = `${quote(key)} is written twice in one object, and parsers disagree on which counts.`;
      throw new Declined(reason, 'Delete one of the two.', entry);
    }
    indexes.set(key, index);
  }
  return indexes;
}

function membersOf({ origins }: Writer, container: object): Wanted[] {
  return Object.entries(container).flatMap(([key, value]) =>
    value === undefined ? [] : { key, value, origin: origins.ofMember(container, key) },
  );
}

function commentsOfRun(
  syntax: Syntax,
  container: Container,
  entries: readonly Member[],
  from: number,
  to: number,
): Comment[] {
  return entries.slice(from, to).flatMap((entry, offset) => {
    const { trailing, leading, comma } = gapAt(container, entries, from + offset + 1, syntax);
    const isInside = ({ start }: Comment): boolean =>
      from + offset + 1 < to || start < (comma ?? 0);
    return [...commentsWithin(entry, syntax), ...[...trailing, ...leading].filter(isInside)];
  });
}

/** The comments of text that is removed from `from` on, less those that move with a part of it. */
function orphansOf({ copied, seen }: Writer, comments: readonly Comment[], from: number): string[] {
  seen.comment ||= comments.length > 0;
  return comments.filter(({ start }) => (copied.get(start) ?? -1) < from).map(({ text }) => text);
}

/** A new value, or one whose container cannot be edited. It will stand where `place` does. */
function print(writer: Writer, value: unknown, outer: Layout, place: Literal): string {
  const kind = kindOf(value);
  if (kind === 'value') return writer.syntax.scalar(value as string | number | boolean | null);

  const [open, close] = kind === 'object' ? '{}' : '[]';
  const members = membersOf(writer, value as object);
  if (members.length === 0) return `${open}${close}`;
  const printAll = (layout: Layout): Entry[] =>
    members.map((member) => printEntry(writer, member, kind, layout, place));
  const isFlat = kind === 'array' && members.every((member) => kindOf(member.value) === 'value');
  if (outer.line === undefined || isFlat) {
    const entries = printAll({ ...outer, line: undefined });
    const padding = kind === 'object' ? outer.padding : '';
    if (!entries.some(needsOwnLine))
      return open + padding + joinEntries(entries, outer.space, false) + padding + close;
  }
  const line = outer.line ?? lineAt(place.source, place.start);
  const inner = line + outer.unit;
  return (
    open +
    inner +
    joinEntries(printAll({ ...outer, line: inner }), inner, outer.trailingComma) +
    line +
    close
  );
}

/** A member for a container near `place`. What the source already has is copied, never reprinted. */
function printEntry(
  writer: Writer,
  wanted: Wanted,
  kind: Container['kind'],
  layout: Layout,
  place: Literal,
): Entry {
  const { syntax, root, before } = writer;
  const { value, origin } = wanted;
  const key = kind === 'object' ? syntax.key(wanted.key) + layout.colon : '';
  if (origin === undefined)
    return { text: key + print(writer, value, layout, place), leading: [], trailing: [] };

  const { member, exact } = nearest(root, origin);
  const { source } = member.value;
  if (!exact || source.file !== place.source.file) {
    if (
      kindOf(value) === 'value' &&
      (isOurs(wanted.key) || !sameJson(valueAt(before, origin), value))
    ) {
      return { text: key + print(writer, value, layout, place), leading: [], trailing: [] };
    }
    const reason = exact
      ? 'The fix needs a copy of a part that is in another file.'
      : 'The fix has to change a part of the schema that is computed.';
    throw new Declined(reason, 'Write that part out in the schema, and run the fix again.', member);
  }

  // A schema that becomes a definition gets a new key.
  const keepsKey = member.key === (kind === 'object' ? wanted.key : undefined);
  const copy = keepsKey ? member : asMember(member.value);
  const edits = editEntry({ ...writer, followsConstants: false }, copy, origin, value, layout);
  let text = (keepsKey ? '' : key) + applyEdits(source.text, edits, copy.start, copy.end);
  if (LINE_END.test(text))
    text = reindent(text, lineAt(source, member.start), layout.line ?? lineAt(source, place.start));
  return { text, ...takeComments(writer, origin, member, copy) };
}

/** The comments in and around a member that is being copied, which now have a place. */
function takeComments(
  { root, syntax, copied }: Writer,
  origin: Pointer,
  member: Member,
  copy: Member,
): Omit<Entry, 'text'> {
  const holder = resolved(nearest(root, origin.slice(0, origin.lastIndexOf('/'))).member.value);
  if (holder.kind === 'value') return { leading: [], trailing: [] };
  const entries = entriesOf(holder);
  indexEntries(holder, entries);
  const index = entries.findIndex(({ start }) => start === member.start);
  const leading = index < 0 ? [] : gapAt(holder, entries, index, syntax).leading;
  const trailing = index < 0 ? [] : gapAt(holder, entries, index + 1, syntax).trailing;
  for (const { start } of [...leading, ...commentsWithin(copy, syntax), ...trailing]) {
    copied.set(start, Math.max(copied.get(start) ?? 0, member.start));
  }
  return { leading: leading.map(({ text }) => text), trailing: trailing.map(({ text }) => text) };
}

/** The plan has read these values for certain. A reader may only have guessed at any other. */
function isOurs(key: string): boolean {
  return key === 'type' || key === ANNOTATION || key === '$ref';
}

function kindOf(value: unknown): Literal['kind'] {
  return Array.isArray(value)
    ? 'array'
    : typeof value === 'object' && value !== null
      ? 'object'
      : 'value';
}
