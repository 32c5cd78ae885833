import { memoizeWeakly } from '../../../memo.js';
import type { Edit } from '../../language.js';
import type { Source } from '../../literal/tree.js';
import type { Span } from '../python/ast.js';
import { logicalLines } from '../python/lines.js';

export function replace({ source, start, end }: Span, text: string): Edit {
  return { file: source.file, start, end, text };
}

export function insert(source: Source, at: number, text: string): Edit {
  return replace({ source, start: at, end: at }, text);
}

export function newlineOf({ text }: Source): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? '\n';
}

export function lineStart({ text }: Source, offset: number): number {
  let start = offset;
  while (start > 0 && !'\r\n\uFEFF'.includes(text[start - 1]!)) start--;
  return start;
}

/** Where the line ends, before its line break. */
export function lineEnd({ text }: Source, offset: number): number {
  let end = offset;
  while (end < text.length && !'\r\n'.includes(text[end]!)) end++;
  return end;
}

/** Undefined unless the span is the first thing on its line. */
export function indentationOf({ source, start }: Span): string | undefined {
  const before = source.text.slice(lineStart(source, start), start);
  return /^[ \t]*$/.test(before) ? before : undefined;
}

/** The quote that the file prefers. Docstrings have no say. */
export const quoteOf = memoizeWeakly(({ text }: Source) => commonQuote(text));

function commonQuote(text: string): string {
  const strings = text.slice(0, 20_000).match(/"""[^]*?"""|#.*|"[^"\n]*"|'[^'\n]*'/g) ?? [];
  const count = (pattern: RegExp): number => strings.filter((each) => pattern.test(each)).length;
  return count(/^'/) > count(/^"(?!"")/) ? "'" : '"';
}

/**
 * Adds an item after `last` in a bracketed list that ends at `end`: on a line of its own if the
 * items have theirs. Comments stay with the items that they follow.
 */
export function appendItem(last: Span, end: number, item: string): Edit[] {
  const { source } = last;
  const tail = source.text.slice(last.end, end - 1);
  const code = tail.replace(/#[^\r\n]*/g, (comment) => ' '.repeat(comment.length));
  // The item's own parentheses are not part of its span.
  const after = last.end + code.lastIndexOf(')') + 1;
  const indentation = indentationOf(last);
  const comma = code.indexOf(',');
  if (indentation === undefined || comma < 0 || lineEnd(source, last.end + comma) >= end) {
    return [insert(source, after, `, ${item}`)];
  }
  const line = `${newlineOf(source)}${indentation}${item},`;
  return [insert(source, lineEnd(source, last.end + comma), line)];
}

/** Removes an item of a call or a dict, with its comma, and its line if it has one to itself. */
export function removeItem(item: Span): Edit {
  const { source, start, end } = item;
  const { text } = source;
  const following = /^[ \t]*,[ \t]*/.exec(text.slice(end, end + 200))?.[0];
  const stop = end + (following?.length ?? 0);
  if (indentationOf(item) !== undefined && lineEnd(source, stop) === stop) {
    return replace(
      { source, start: lineStart(source, start), end: stop + newlineOf(source).length },
      '',
    );
  }
  const leading = following
    ? ''
    : (/,[ \t]*$/.exec(text.slice(lineStart(source, start), start))?.[0] ?? '');
  return replace({ source, start: start - leading.length, end: stop }, '');
}

/** The range of each logical line, without the blank lines and comments that follow it. */
export function statementsOf(text: string): { readonly start: number; readonly end: number }[] {
  const starts = [0, ...logicalLines(text.replace(/\r(?!\n)/g, '\n')).starts];
  return starts.map((start, at) => {
    const lines = text.slice(start, starts[at + 1]).split(/(?=\r\n|(?<!\r)\n|\r(?!\n))/);
    while (lines.length > 1 && /^\s*(#.*)?$/.test(lines.at(-1)!)) lines.pop();
    return { start, end: start + lines.join('').length };
  });
}
