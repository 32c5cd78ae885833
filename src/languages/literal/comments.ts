import { entriesOf, type Container } from './layout.js';
import type { Member, Source, Syntax } from './tree.js';
import type { Writer } from './writer.js';

export interface Comment {
  readonly start: number;
  readonly text: string;
}

/** The white space, comma and comments between two entries, or between an entry and a bracket. */
export interface Gap {
  readonly start: number;
  readonly end: number;
  readonly comma: number | undefined;
  /** The comments on the line of the entry before. */
  readonly trailing: readonly Comment[];
  readonly leading: readonly Comment[];
}

export const NO_COMMENTS = { leading: [], trailing: [] } as const;

function mayHaveComments({ text }: Source, start: number, end: number, syntax: Syntax): boolean {
  return text.slice(start, end).search(syntax.comment) >= 0;
}

/** Gap `index` precedes entry `index`, and the last one precedes the closing bracket. */
export function gapAt(container: Container, index: number, syntax: Syntax): Gap {
  const entries = entriesOf(container);
  const start = entries[index - 1]?.end ?? container.start + 1;
  const end = entries[index]?.start ?? container.end - 1;
  const text = container.source.text.slice(start, end);
  const comments = commentsIn(text, start, syntax);
  const bare =
    comments.length === 0 ? text : text.replace(syntax.comment, (each) => ' '.repeat(each.length));
  const offset = bare.indexOf(',');
  const comma = offset < 0 ? undefined : start + offset;
  if (comments.length === 0) return { start, end, comma, trailing: comments, leading: comments };

  // With no line end in the gap, a comment belongs to the entry on its side of the comma.
  const lineEnd = bare.search(/[\r\n]/);
  const split = lineEnd >= 0 ? start + lineEnd : (comma ?? (index > 0 ? end : start));
  const trailing = comments.filter((comment) => comment.start < split);
  return { start, end, comma, trailing, leading: comments.slice(trailing.length) };
}

function commentsIn(text: string, offset: number, syntax: Syntax): Comment[] {
  if (!/[^\s,:]/.test(text)) return [];
  return [...text.matchAll(syntax.comment)].map((match) => ({
    start: offset + match.index,
    text: match[0],
  }));
}

/** Every comment between the tokens of an entry. */
export function commentsWithin({ start, value }: Member, syntax: Syntax): Comment[] {
  if (!mayHaveComments(value.source, start, value.end, syntax)) return [];
  const key = value.source.text.slice(start, value.start);
  const name = /^(["'])(?:\\.|(?!\1).)*\1/.exec(key)?.[0] ?? '';
  const comments = commentsIn(key.slice(name.length), start + name.length, syntax);
  if (value.kind === 'value') return comments;
  const entries = entriesOf(value);
  for (let index = 0; index <= entries.length; index++) {
    const { trailing, leading } = gapAt(value, index, syntax);
    const entry = entries[index];
    comments.push(...trailing, ...leading, ...(entry ? commentsWithin(entry, syntax) : []));
  }
  return comments;
}

/** The comments that go when the entries `[from, to)` and their commas do. */
export function commentsOfRun(
  container: Container,
  from: number,
  to: number,
  syntax: Syntax,
): Comment[] {
  const entries = entriesOf(container);
  const start = entries[from]?.start ?? container.end;
  const end = entries[to]?.start ?? container.end;
  if (!mayHaveComments(container.source, start, end, syntax)) return [];
  return entries.slice(from, to).flatMap((entry, offset) => {
    const { trailing, leading, comma } = gapAt(container, from + offset + 1, syntax);
    const isInside = (comment: Comment): boolean =>
      from + offset + 1 < to || comment.start < (comma ?? 0);
    return [...commentsWithin(entry, syntax), ...[...trailing, ...leading].filter(isInside)];
  });
}

/** The comments of text that is removed from `from` on, less those that move with a part of it. */
export function orphansOf(
  { copied, seen }: Writer,
  comments: readonly Comment[],
  from: number,
): string[] {
  seen.comment ||= comments.length > 0;
  return comments.filter(({ start }) => (copied.get(start) ?? -1) < from).map(({ text }) => text);
}

/** The comments around an entry of which `copy` is being copied. They and its own now have a place. */
export function takeComments(
  { syntax, copied }: Writer,
  container: Container,
  index: number,
  copy: Member,
): Readonly<Record<'leading' | 'trailing', readonly string[]>> {
  const entries = entriesOf(container);
  const start = entries[index - 1]?.end ?? container.start;
  const end = entries[index + 1]?.start ?? container.end;
  if (!mayHaveComments(container.source, start, end, syntax)) return NO_COMMENTS;
  const { leading } = gapAt(container, index, syntax);
  const { trailing } = gapAt(container, index + 1, syntax);
  for (const comment of [...leading, ...commentsWithin(copy, syntax), ...trailing]) {
    copied.set(comment.start, Math.max(copied.get(comment.start) ?? 0, entries[index]?.start ?? 0));
  }
  return { leading: leading.map(({ text }) => text), trailing: trailing.map(({ text }) => text) };
}
