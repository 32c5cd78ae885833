import { valueAt } from '../../analyze/pointer.js';
import { ANNOTATION, isObject, own, sameJson, type Schema } from '../../analyze/schema.js';
import { applyEdits } from '../edits.js';
import type { Edit } from '../language.js';
import { align, checkKeys } from './align.js';
import { commentsOfRun, commentsWithin, NO_COMMENTS, orphansOf, takeComments } from './comments.js';
import {
  entriesOf,
  layoutOf,
  LINE_END,
  lineAt,
  paddingIn,
  reindent,
  type Container,
  type Layout,
} from './layout.js';
import { asMember, indexOfKey, nearest, resolved } from './locate.js';
import { endsLine, joinEntries, needsOwnLine, spliceRun, type Entry } from './splice.js';
import type { Literal, Scalar } from './tree.js';
import { Unspellable, type Wanted, type Writer, type Written } from './writer.js';

/**
 * The edits that give something in the source a new value. They go as deep as they can, so that
 * `{ "type": ["string", "null"], "title": "A" }` has only its array replaced, by `"string"`.
 */
export function editEntry(writer: Writer, written: Written, value: unknown, outer: Layout): Edit[] {
  const { entry } = written;
  if (written.value === value) return [];
  const literal = editable(writer, written, value);
  if (literal.kind !== 'value' && kindOf(value) === literal.kind) {
    const edits = editContainer(writer, literal, written, value as Schema, outer);
    if (edits) return edits;
  }
  if (sameJson(written.value, value)) return [];

  const { source, start, end } = entry.value;
  const { file } = source;
  const isShorthand = entry.key !== undefined && entry.start === start;
  const key = isShorthand ? writer.syntax.key(entry.key) + outer.colon : '';
  const text =
    key + (printSpread(writer, written, value, outer) ?? print(writer, value, outer, entry.value));
  const orphans = orphansOf(
    writer,
    commentsWithin(asMember(entry.value), writer.syntax),
    start + 1,
  );
  const above = orphans.map(
    (comment) => comment + (endsLine(comment) ? lineAt(source, entry.start) : ' '),
  );
  return [
    ...above.map((line) => ({ file, start: entry.start, end: entry.start, text: line })),
    { file, start, end, text },
  ];
}

/** The literal to edit for an entry: its own, or that of the constant which it names. */
function editable(
  { mayEdit, seen }: Writer,
  { entry, value: old }: Written,
  value: unknown,
): Literal {
  const { source, start, end } = entry.value;
  const target = resolved(entry.value);
  if (target === entry.value) return target;
  // A function such as `text('The zone')` is there to be called for other arguments too.
  const gainsHeader = own(old, ANNOTATION) === undefined && own(value, ANNOTATION) !== undefined;
  if (gainsHeader && source.text.slice(start, end).includes('(')) return entry.value;
  const constant = `${target.start}:${target.source.file}`;
  if (!mayEdit(constant)) return entry.value;
  seen.constants.add(constant);
  return target;
}

/** Undefined where the container has to be written anew. */
function editContainer(
  writer: Writer,
  container: Container,
  written: Written,
  value: Schema,
  outer: Layout,
): Edit[] | undefined {
  const alignment = align(writer, container, written, value);
  if (!alignment) return undefined;
  const { syntax } = writer;
  const layout = layoutOf(container, outer);
  const { file } = container.source;
  const edits: Edit[] = [];
  for (const change of alignment.changed)
    for (const edit of editEntry(writer, change.written, change.value, layout)) edits.push(edit);
  for (const { from, to, added: members } of alignment.replacements) {
    const added = members.map((member) =>
      printEntry(writer, member, container.kind, layout, container),
    );
    if (layout.line === undefined && added.some(needsOwnLine)) return undefined;
    const comments = commentsOfRun(container, from, to, syntax);
    const orphans = orphansOf(writer, comments, entriesOf(container)[from]?.start ?? 0);
    for (const { start, end, text } of spliceRun(
      container,
      { from, to, added, orphans },
      layout,
      syntax,
    ))
      edits.push({ file, start, end, text });
  }
  return edits;
}

/**
 * An expression for an object that only gains or changes scalars, spread into a new one. Its other
 * users are left alone, and it goes on sharing the rest with them.
 *
 *     Id  →  { ...Id, 'x-mcp-header': 'Zone' }
 */
function printSpread(
  { syntax }: Writer,
  { entry, value: old }: Written,
  value: unknown,
  { colon, space }: Layout,
): string | undefined {
  const { kind, source, start, end } = entry.value;
  if (!syntax.spread || kind !== 'value' || !isObject(old) || !isObject(value)) return undefined;
  if (Object.keys(old).some((key) => !Object.hasOwn(value, key))) return undefined;
  const changed = Object.entries(value).filter(([key, member]) => !sameJson(own(old, key), member));
  if (changed.some(([, member]) => kindOf(member) !== 'value')) return undefined;

  const padding = paddingIn(source);
  const expression = source.text.slice(start, end);
  const operand = /^[\w$.]+(?:\(.*\))?$/s.test(expression) ? expression : `(${expression})`;
  const members = changed.map(
    ([key, member]) => syntax.key(key) + colon + syntax.scalar(member as Scalar),
  );
  return `{${padding}${[syntax.spread + operand, ...members].join(`,${space}`)}${padding}}`;
}

/** A new value, or one whose container cannot be edited. It will stand where `place` does. */
function print(writer: Writer, value: unknown, outer: Layout, place: Literal): string {
  const kind = kindOf(value);
  if (kind === 'value') return writer.syntax.scalar(value as Scalar);

  const [open, close] = kind === 'object' ? '{}' : '[]';
  const members = Object.entries(value as Schema)
    .filter((member) => member[1] !== undefined)
    .map(([key, member]) => ({
      key,
      value: member,
      origin: writer.origins.ofMember(value as Schema, key),
    }));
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
  const { value, origin } = wanted;
  const key = (): string => (kind === 'object' ? writer.syntax.key(wanted.key) + layout.colon : '');
  const anew = (): Entry => ({ text: key() + print(writer, value, layout, place), ...NO_COMMENTS });
  if (origin === undefined) return anew();

  const { member: entry, exact, holder, key: oldKey } = nearest(writer.root, origin);
  if (holder && exact) checkKeys(holder);
  const written = { entry, value: valueAt(writer.before, origin), pointer: origin };
  const { source } = entry.value;
  if (!exact || source.file !== place.source.file) {
    if (kindOf(value) === 'value' && (isCertain(wanted.key) || written.value !== value))
      return anew();
    const reason = exact
      ? 'The fix needs a copy of a part that is in another file.'
      : 'The fix has to change a part of the schema that is computed.';
    throw new Unspellable(
      reason,
      'Write that part out in the schema, and run the fix again.',
      entry,
    );
  }

  // A schema that becomes a definition gets a new key.
  const keepsKey = entry.key === (kind === 'object' ? wanted.key : undefined);
  const copy = keepsKey ? entry : asMember(entry.value);
  const edits =
    written.value === value
      ? []
      : editEntry({ ...writer, mayEdit: () => false }, { ...written, entry: copy }, value, layout);
  let text = (keepsKey ? '' : key()) + applyEdits(source.text, edits, copy.start, copy.end);
  if (LINE_END.test(text))
    text = reindent(text, lineAt(source, entry.start), layout.line ?? lineAt(source, place.start));
  // A member that a spread brings in has no index here.
  const index = holder ? indexOfKey(holder, oldKey) : -1;
  const { leading, trailing } =
    holder && index >= 0 ? takeComments(writer, holder, index, copy) : NO_COMMENTS;
  return { text, leading, trailing };
}

/** The plan has read these values for certain. A reader may only have guessed at any other. */
function isCertain(key: string): boolean {
  return key === 'type' || key === ANNOTATION || key === '$ref';
}

function kindOf(value: unknown): Literal['kind'] {
  return Array.isArray(value)
    ? 'array'
    : typeof value === 'object' && value !== null
      ? 'object'
      : 'value';
}
