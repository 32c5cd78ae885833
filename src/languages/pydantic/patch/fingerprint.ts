import { createHash } from 'node:crypto';
import { logicalLines } from '../python/lines.js';

const TOKEN =
  /#[^\r\n]*|("""|''')[^]*?\1|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\w+|[^\s\\\uFEFF]/g;

/** A formatter may put parentheses around all that stands between one of each of these. */
const OPENS = new Set([
  '=',
  ',',
  ':',
  '(',
  '[',
  '{',
  'return',
  'if',
  'elif',
  'except',
  'while',
  'in',
]);
const CLOSES = new Set([undefined, 'as', ',', ':', ')', ']', '}']);

/**
 * The same for two texts that differ only in what a formatter or an import sorter changes:
 * comments, docstrings, white space, quotes, trailing commas, idle parentheses, the order of imports.
 */
export function fingerprint(source: string): string {
  const text = source.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const starts = [0, ...logicalLines(text).starts];
  const imports: string[] = [];
  const code: string[] = [];
  const indents: number[] = [];
  starts.forEach((start, at) => {
    const tokens = tokensOf(text.slice(start, starts[at + 1]));
    if (tokens.length === 0 || (tokens.length === 1 && tokens[0]!.startsWith('"'))) return;
    const indent = start - text.lastIndexOf('\n', start - 1) - 1;
    if (indent <= 0 && tokens[0] === 'from') return void imports.push(...importsIn(tokens));
    while (indents.length > 0 && indents.at(-1)! >= indent) indents.pop();
    code.push(`${indents.push(indent)} ${withoutIdleMarks(tokens).join(' ')}`);
  });
  return createHash('sha256')
    .update([...imports.sort(), ...code].join('\n'))
    .digest('hex');
}

function tokensOf(line: string): string[] {
  return (line.match(TOKEN) ?? [])
    .filter((token) => !token.startsWith('#'))
    .map((token) => token.replace(/^'|'$/g, '"'));
}

/** `from a.b import (c, d)` gives `a.b:c` and `a.b:d`. Postponed annotations change nothing here. */
function importsIn(tokens: readonly string[]): string[] {
  const split = tokens.indexOf('import');
  const module = tokens.slice(1, split).join('');
  const names = tokens.slice(split + 1).filter((token) => !'(,)'.includes(token));
  return module === '__future__' ? [] : names.map((name) => `${module}:${name}`);
}

/** `return (f(a, b,))` gives `return f(a, b)`. */
function withoutIdleMarks(tokens: readonly string[]): string[] {
  const idle = new Set<number>();
  const open: { at: number; isTuple: boolean }[] = [];
  tokens.forEach((token, at) => {
    if ('([{'.includes(token)) open.push({ at, isTuple: false });
    else if (token === ',' && open.length > 0) open.at(-1)!.isTuple = true;
    else if (')]}'.includes(token) && open.length > 0) {
      const { at: start, isTuple } = open.pop()!;
      if (tokens[at - 1] === ',') idle.add(at - 1);
      const isWhole = OPENS.has(tokens[start - 1] ?? '') && CLOSES.has(tokens[at + 1]);
      if (token === ')' && isWhole && at > start + 1 && (!isTuple || open.length === 0))
        idle.add(start).add(at);
    }
  });
  return tokens.filter((_, at) => !idle.has(at));
}
