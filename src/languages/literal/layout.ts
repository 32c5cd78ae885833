import { memoizeWeakly } from '../../memo.js';
import { asMember } from './locate.js';
import type { ArrayLiteral, Literal, Member, ObjectLiteral } from './tree.js';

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

export const LINE_END = /\r\n|\n|\r/;

export const DEFAULT_LAYOUT: Layout = {
  line: undefined,
  space: ' ',
  padding: ' ',
  colon: ': ',
  unit: '  ',
  trailingComma: false,
};

const itemsOf = memoizeWeakly(({ items }: ArrayLiteral) => items.map(asMember));

export function entriesOf(container: Container): readonly Member[] {
  return container.kind === 'object' ? container.members : itemsOf(container);
}

/** What a container shows of its layout. The rest is as in `outer`. */
export function layoutOf(container: Container, outer: Layout): Layout {
  const { text } = container.source;
  const entries = entriesOf(container);
  const first = entries[0];
  if (!first) return { ...outer, line: undefined };

  const opening = text.slice(container.start + 1, first.start);
  const closing = text.slice(entries[entries.length - 1]?.end, container.end - 1);
  const between = text.slice(first.end, entries[1]?.start ?? first.end);
  const key = text.slice(first.start, first.value.start);
  const colon = /[ \t]*:[ \t]*$/.exec(key)?.[0] ?? outer.colon;
  const line = lastLine(opening) ?? lastLine(between);
  const space = colon.endsWith(' ') ? ' ' : '';
  const { padding, unit, trailingComma } = outer;
  if (line === undefined) {
    return {
      line,
      colon,
      space: /^,([ \t]*)$/.exec(between)?.[1] ?? space,
      padding: container.kind === 'object' ? indentOf(opening) : padding,
      unit,
      trailingComma,
    };
  }
  const outside = lastLine(closing);
  const step = outside && line.startsWith(outside) && line.slice(outside.length);
  return { line, colon, space, padding, unit: step || unit, trailingComma: /^\s*,/.test(closing) };
}

/** What a file has inside braces that are on one line, where no container at hand shows it. */
export function paddingIn({ text }: Literal['source']): string {
  return /\{( ?)(?:["']|\w+[:,] )/.exec(text)?.[1] ?? '';
}

/** The last line end in `text`, with the indentation after it. */
function lastLine(text: string): string | undefined {
  const start = startOfLine(text, text.length);
  return start > 0 ? lineFrom(text, start) : undefined;
}

function startOfLine(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && text[start - 1] !== '\n' && text[start - 1] !== '\r') start--;
  return start;
}

/** The line end before `start`, with the indentation from there. */
function lineFrom(text: string, start: number): string {
  return text.slice(start - (text.endsWith('\r\n', start) ? 2 : 1), endOfIndent(text, start));
}

function endOfIndent(text: string, start: number): number {
  let end = start;
  while (text[end] === ' ' || text[end] === '\t') end++;
  return end;
}

function indentOf(text: string): string {
  return text.slice(0, endOfIndent(text, 0));
}

/** The line end and indentation of the line that `offset` is on. */
export function lineAt({ text }: Literal['source'], offset: number): string {
  const start = startOfLine(text, offset);
  return start > 0 ? lineFrom(text, start) : (LINE_END.exec(text)?.[0] ?? '\n') + indentOf(text);
}

/** Moves text whose first line was indented as `from` is to where lines begin with `to`. */
export function reindent(text: string, from: string, to: string): string {
  if (from === to) return text;
  const indented = new RegExp(`([\\r\\n])${from.replace(LINE_END, '')}(?=[ \\t]*\\S)`, 'g');
  return text.replace(indented, `$1${to.replace(LINE_END, '')}`);
}
