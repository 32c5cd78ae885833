import type { Splice } from '../edits.js';
import { gapAt, type Gap } from './comments.js';
import { entriesOf, LINE_END, lineAt, type Container, type Layout } from './layout.js';
import type { Source, Syntax } from './tree.js';

/** The text of an entry, with the comments that go with it. */
export interface Entry {
  readonly text: string;
  readonly leading: readonly string[];
  readonly trailing: readonly string[];
}

/** The entries `[from, to)` of a container make way for new ones. Either side may be empty. */
export interface Run {
  readonly from: number;
  readonly to: number;
  readonly added: readonly Entry[];
  /** Comments in the removed text that have nowhere else to go. */
  readonly orphans: readonly string[];
}

export function needsOwnLine({ text, leading, trailing }: Entry): boolean {
  return LINE_END.test(text) || leading.some(endsLine) || trailing.some(endsLine);
}

export function endsLine(comment: string): boolean {
  return !comment.startsWith('/*') || LINE_END.test(comment);
}

/** Entries with their commas and comments, from the first character of the first to the last. */
export function joinEntries(
  entries: readonly Entry[],
  separator: string,
  lastComma: boolean,
): string {
  let joined = '';
  for (const [index, { text, leading, trailing }] of entries.entries()) {
    if (index > 0) joined += separator;
    if (leading.length > 0) joined += leading.join(separator || ' ') + (separator || ' ');
    joined += lastComma || index < entries.length - 1 ? `${text},` : text;
    if (trailing.length > 0) joined += ` ${trailing.join(' ')}`;
  }
  return joined;
}

/**
 * The edits for one run. Runs are never adjacent, so the entries on both sides stay.
 *
 *     { "a": 1, "b": 2, "c": 3 }   with the run [1, 3) and the entry "d": 4   { "a": 1, "d": 4 }
 */
export function spliceRun(
  container: Container,
  run: Run,
  layout: Layout,
  syntax: Syntax,
): Splice[] {
  const { source } = container;
  const before = gapAt(container, run.from, syntax);
  const after = gapAt(container, run.to, syntax);
  const isLast = run.to === entriesOf(container).length;
  const separator = layout.line ?? layout.space;
  if (run.from === run.to) return insert(source, run, before, isLast, layout);

  const start = before.end;
  const end = after.comma === undefined ? after.start : after.comma + 1;
  const rest = source.text.slice(end, after.end);
  const edits: Splice[] = [];
  if (run.added.length === 0 && isLast && after.comma === undefined && before.comma !== undefined) {
    edits.push({ start: before.comma, end: before.comma + 1, text: '' });
  }

  if (run.added.length > 0 || run.orphans.length > 0) {
    const hasLineComment = run.orphans.some(endsLine);
    const newLine = (): string => layout.line ?? lineAt(source, start);
    const parts = [...run.orphans];
    if (run.added.length > 0)
      parts.push(joinEntries(run.added, separator, after.comma !== undefined));
    const last = run.added.length > 0 ? run.added.at(-1)?.trailing.at(-1) : run.orphans.at(-1);
    const tail = lineEndAfter(source, end, last, layout);
    const text = parts.join(hasLineComment ? newLine() : separator || ' ') + tail;
    return [...edits, { start, end, text }];
  }

  // An entry that has lines to itself takes them along. Otherwise the space on one side goes.
  const lead = source.text.slice(before.start, start);
  if (isAtLineEnd(source, end) || (isLast && !/[\r\n]/.test(lead))) {
    const blank = /(?:\r\n|\n|\r)?[ \t]*$/.exec(lead)?.[0] ?? '';
    return [...edits, { start: start - blank.length, end, text: '' }];
  }
  return [...edits, { start, end: end + (/^[ \t]*/.exec(rest)?.[0].length ?? 0), text: '' }];
}

/** New entries go after the comments of the entry before, and ahead of those of the next. */
function insert(source: Source, run: Run, gap: Gap, isLast: boolean, layout: Layout): Splice[] {
  const separator = layout.line ?? layout.space;
  const text = joinEntries(run.added, separator, !isLast || gap.comma !== undefined);
  if (run.from === 0 && layout.line === undefined) {
    const at = gap.leading[0]?.start ?? gap.end;
    return [{ start: at, end: at, text: text + separator }];
  }
  const comment = gap.trailing.at(-1);
  const afterComma = gap.comma === undefined ? gap.start : gap.comma + 1;
  const at = Math.max(afterComma, comment ? comment.start + comment.text.length : 0);
  const head =
    comment && at > afterComma && endsLine(comment.text)
      ? (layout.line ?? lineAt(source, at))
      : separator;
  const tail = lineEndAfter(source, at, run.added.at(-1)?.trailing.at(-1), layout);
  const needsComma = run.from > 0 && gap.comma === undefined;
  return [
    ...(needsComma ? [{ start: gap.start, end: gap.start, text: ',' }] : []),
    { start: at, end: at, text: head + text + tail },
  ];
}

/** What keeps a line comment, put in at `offset`, from swallowing the rest of that line. */
function lineEndAfter(
  source: Source,
  offset: number,
  comment: string | undefined,
  layout: Layout,
): string {
  if (comment === undefined || !endsLine(comment) || isAtLineEnd(source, offset)) return '';
  return layout.line ?? lineAt(source, offset);
}

function isAtLineEnd({ text }: Source, offset: number): boolean {
  return /^[ \t]*[\r\n]/.test(text.slice(offset));
}
