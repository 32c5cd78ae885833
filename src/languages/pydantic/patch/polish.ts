import { MARKER_CLASS } from '../marker.js';

/** The line lengths that projects use, black's and ruff's default first. */
const WIDTHS = [88, 100, 120];

const WRITTEN = new RegExp(`${MARKER_CLASS}\\(|(default|json_schema_extra)=None\\)`);

const TOKEN = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[()[\]{},#]/g;

/** Tidies the lines that a fix wrote, and no others. */
export function polish(before: string, after: string): string {
  const original = before.split(/\r\n?|\n/);
  const old = new Set(original);
  const newline = /\r\n?|\n/.exec(before)?.[0] ?? '\n';
  const width = widthOf(original);
  const unit = /^(?:def|class|async) .*(?:\r\n?|\n)+([ \t]+)/m.exec(before)?.[1] ?? '    ';
  return mergeImports(before, after).replace(/[^\r\n]+/g, (line, at: number, text: string) => {
    if (line.length <= width || old.has(line) || !WRITTEN.test(line)) return line;
    // Formatters put all the items of a bracket on one line of their own, if they fit there.
    const isAllItems =
      /(\w\(|Annotated\[)\s+$/.test(text.slice(Math.max(0, at - 20), at)) &&
      /^\s*[)\]]/.test(text.slice(at + line.length, at + line.length + 200));
    const [items] = isAllItems ? outerBrackets(`(${line})`) : [];
    const indentation = /^[ \t]*/.exec(line)![0];
    const lines = items?.commas.length ? itemsOf(`(${line})`, items, indentation) : [line];
    return lines.flatMap((each) => wrap(each, width, unit)).join(newline);
  });
}

/** Two tools may each have added a line for a different name from `typing`. */
function mergeImports(before: string, after: string): string {
  const pair = /^(\uFEFF?from typing import )(\w+)(?:\r\n?|\n)+from typing import (\w+)$/m;
  if (pair.test(before)) return after;
  return after.replace(
    pair,
    (_, head: string, a: string, b: string) => head + [a, b].sort().reverse().join(', '),
  );
}

/** No formatter breaks a long string or a comment, so those say nothing of the width. */
function widthOf(lines: readonly string[]): number {
  const code = lines.filter((line) => /[([{,:)]$/.test(line) && !/["'][^"']{40}|#/.test(line));
  const longest = code.reduce((most, line) => Math.max(most, line.length), 0);
  return WIDTHS.find((width) => longest <= width) ?? Infinity;
}

interface Bracket {
  readonly open: number;
  readonly commas: number[];
  close: number;
}

/** One item to a line, with the trailing comma that makes black and ruff keep it so. */
function wrap(line: string, width: number, unit: string): string[] {
  const brackets = line.length > width ? outerBrackets(line) : [];
  // A comma would make a tuple of a lone subscript or a parenthesized expression.
  const lists = brackets.filter(
    ({ open, close }) => close > open + 1 && /(\w\(|Annotated\[)$/.test(line.slice(0, open + 1)),
  );
  const isSignature = /^\s*(async )?def /.test(line);
  const chosen = isSignature ? lists[0] : lists.findLast(({ open }) => open < width);
  const inner = chosen && line.slice(chosen.open + 1, chosen.close);
  if (!chosen || /\b(for|lambda)\b/.test(inner!.replace(TOKEN, ''))) return [line];

  const indentation = /^[ \t]*/.exec(line)![0];
  return [
    line.slice(0, chosen.open + 1),
    ...itemsOf(line, chosen, indentation + unit).flatMap((item) => wrap(item, width, unit)),
    indentation + line.slice(chosen.close),
  ];
}

function itemsOf(line: string, { open, commas, close }: Bracket, indentation: string): string[] {
  const items = [open, ...commas].map((from, at) =>
    line.slice(from + 1, commas[at] ?? close).trim(),
  );
  return items.filter(Boolean).map((item) => `${indentation}${item},`);
}

/** Empty unless every bracket closes on the line, and it has no comment and no long string. */
function outerBrackets(line: string): Bracket[] {
  const brackets: Bracket[] = [];
  let depth = 0;
  if (/"""|'''|\\$|\b[rR]?[fF][rR]?["']/.test(line)) return [];
  for (const { 0: token, index } of line.matchAll(TOKEN)) {
    if (token === '#' || depth < 0) return [];
    if (token === ',' && depth === 1) brackets.at(-1)!.commas.push(index);
    else if ('([{'.includes(token) && depth++ === 0)
      brackets.push({ open: index, commas: [], close: 0 });
    else if (')]}'.includes(token) && --depth === 0) brackets.at(-1)!.close = index;
  }
  return depth === 0 ? brackets : [];
}
