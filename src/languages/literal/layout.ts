import { asMember } from './locate.js';
import type { ArrayLiteral, Literal, Member, ObjectLiteral, Syntax } from './tree.js';

export type Container = ObjectLiteral | ArrayLiteral;

/** How the entries of a container are spaced. */
export interface Layout {
  /** The line end and indentation before each entry, or undefined if they share a line. */
  readonly line: string | undefined;
  /** What follows a comma between entries that share a line. */
  readonly space: string;
  /** What stands inside the braces of an object on one line. */
  readonly padding: string;
  readonly colon: string;
  /** One level of indentation. */
  readonly unit: string;
  readonly trailingComma: boolean;
}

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

export const LINE_END = /\r\n|\n|\r/;

export const DEFAULT_LAYOUT: Layout = {
  line: undefined,
  space: ' ',
  padding: ' ',
  colon: ': ',
  unit: '  ',
  trailingComma: false,
};

export function entriesOf(container: Container): readonly Member[] {
  return container.kind === 'object' ? container.members : container.items.map(asMember);
}

/** Gap `index` precedes entry `index`, and the last one precedes the closing bracket. */
export function gapAt(
  container: Container,
  entries: readonly Member[],
  index: number,
  syntax: Syntax,
): Gap {
  const start = entries[index - 1]?.end ?? container.start + 1;
  const end = entries[index]?.start ?? container.end - 1;
  const text = container.source.text.slice(start, end);
  const comments = commentsIn(text, start, syntax);
  const bare =
    comments.length === 0 ? text : text.replace(syntax.comment, (each) => ' '.repeat(each.length));
  const comma = bare.indexOf(',');
  const lineEnd = bare.search(LINE_END);
  // With no line end in the gap, a comment belongs to the entry on its side of the comma.
  const split = start + (lineEnd >= 0 ? lineEnd : comma >= 0 ? comma : index > 0 ? bare.length : 0);
  return {
    start,
    end,
    comma: comma < 0 ? undefined : start + comma,
    trailing: comments.filter((comment) => comment.start < split),
    leading: comments.filter((comment) => comment.start >= split),
  };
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
  const key = value.source.text.slice(start, value.start);
  const name = /^(["'])(?:\\.|(?!\1).)*\1/.exec(key)?.[0] ?? '';
  const comments = commentsIn(key.slice(name.length), start + name.length, syntax);
  if (
    value.kind === 'value' ||
    value.source.text.slice(value.start, value.end).search(syntax.comment) < 0
  ) {
    return comments;
  }
  const entries = entriesOf(value);
  for (let index = 0; index <= entries.length; index++) {
    const { trailing, leading } = gapAt(value, entries, index, syntax);
    const entry = entries[index];
    comments.push(...trailing, ...leading, ...(entry ? commentsWithin(entry, syntax) : []));
  }
  return comments;
}

/** What a container shows of its layout. The rest is as in `outer`. */
export function layoutOf(container: Container, outer: Layout): Layout {
  const { text } = container.source;
  const entries = entriesOf(container);
  const [first, second] = entries;
  if (!first) return { ...outer, line: undefined };

  const opening = text.slice(container.start + 1, first.start);
  const closing = text.slice(entries.at(-1)?.end, container.end - 1);
  const between = second && text.slice(first.end, second.start);
  const line = lastLine(opening) ?? lastLine(between ?? '');
  const outside = lastLine(closing);
  const colon =
    /[ \t]*:[ \t]*$/.exec(text.slice(first.start, first.value.start))?.[0] ?? outer.colon;
  const isOneLineObject = line === undefined && container.kind === 'object';
  return {
    line,
    colon,
    space: /^,([ \t]*)$/.exec(between ?? '')?.[1] ?? (colon.endsWith(' ') ? ' ' : ''),
    padding: isOneLineObject ? (/^[ \t]*/.exec(opening)?.[0] ?? '') : outer.padding,
    unit: (line && outside && line.startsWith(outside) && line.slice(outside.length)) || outer.unit,
    trailingComma: line === undefined ? outer.trailingComma : /^\s*,/.test(closing),
  };
}

/** The last line end in `text`, with the indentation after it. */
function lastLine(text: string): string | undefined {
  return text.match(/(?:\r\n|\n|\r)[ \t]*/g)?.at(-1);
}

/** The line end and indentation of the line that `offset` is on. */
export function lineAt({ text }: Literal['source'], offset: number): string {
  let start = offset;
  while (start > 0 && text[start - 1] !== '\n' && text[start - 1] !== '\r') start--;
  const lineEnd = LINE_END.exec(text.slice(Math.max(start - 2, 0)))?.[0] ?? '\n';
  return lineEnd + (/^[ \t]*/.exec(text.slice(start, offset))?.[0] ?? '');
}

/** Moves text whose first line was indented as `from` is to where lines begin with `to`. */
export function reindent(text: string, from: string, to: string): string {
  const [old, now] = [from, to].map((line) => line.replace(LINE_END, '')) as [string, string];
  return text.replace(/(\r\n|\n|\r)([ \t]*)(?=[^\s])/g, (whole, lineEnd: string, indent: string) =>
    indent.startsWith(old) ? lineEnd + now + indent.slice(old.length) : whole,
  );
}
