import { isObject } from '../../../analyze/schema.js';
import { applyEdits } from '../../edits.js';
import { isPinned, keepOnDef, skipPinned } from './pragmas.js';
import type { RuffSettings } from './ruff-settings.js';
import type { Ruff } from './ruff.js';
import { lineStart, statementsOf } from './text.js';

/** The line lengths that projects use, black's and ruff's default first. */
const WIDTHS = [88, 100, 120];
const WIDEST = 320;

/** What black and ruff leave in no file: a needless single quote, a cramped definition. */
const UNFORMATTED =
  /^[^#"\n]*[(=,[] ?'[^'"\n]*'[),\]]|^[^\s#@)].*\n\n?(?:@|class |(?:async )?def )/m;

/**
 * Whether a formatter would have work to do after the edit, where the project keeps to a layout.
 * It would not if lines only grew within the width, and the imports are the same.
 */
export function mayDisturbLayout(before: string, after: string, { layout }: RuffSettings): boolean {
  const [was, now] = [before.split(/\r\n?|\n/), after.split(/\r\n?|\n/)];
  const code = was.join('\n').replace(/"""[^]*?"""/g, '""');
  if (layout['line-length'] === undefined && UNFORMATTED.test(code)) return false;
  const width = Number(layout['line-length'] ?? WIDTHS[0]);
  const isHarmless = (line: string, old = ''): boolean =>
    line === old || (line.length > old.length && line.length <= width && !line.startsWith('from '));
  return was.length !== now.length || !now.every((line, at) => isHarmless(line, was[at]));
}

/** Formats all of a file that was formatted. In any other, wraps the lines that became too long. */
export function formatterFor(
  before: string,
  settings: RuffSettings,
  { format }: Ruff,
): (text: string) => string {
  const lines = before.split(/\r\n?|\n/);
  const stated = settings.layout['line-length'];
  const layouts = (stated === undefined ? WIDTHS : [stated]).map((each) => ({
    ...settings.layout,
    'line-length': each,
  }));
  const kept = layouts.find((each) => format(before, each) === before);
  if (kept) {
    const most = Number(kept['line-length']);
    return (text) => format(skipPinned(keepOnDef(text, before, most), before, most), kept) ?? text;
  }

  const width = Number(stated ?? widthOf(lines));
  const old = new Set(lines);
  const unit = /^(?:def|class|async) .*(?:\r\n?|\n)+([ \t]+)/m.exec(before)?.[1] ?? '    ';
  const style = {
    ...settings.layout,
    'line-length': width,
    'indent-width': unit === '\t' ? 4 : unit.length,
    format: {
      ...(isObject(settings.layout.format) && settings.layout.format),
      'indent-style': unit === '\t' ? 'tab' : 'space',
      'quote-style': 'preserve',
      'line-ending': 'auto',
    },
  };
  const newline = /\r\n?|\n/.exec(before)?.[0] ?? '\n';
  const isLong = (line: string): boolean =>
    line.length > width && !old.has(line) && !isPinned(line);
  const wrapped = (code: string, frames: readonly Frame[]): string | undefined =>
    frames.reduce<string | undefined>(
      (done, frame) => done ?? formatIn(frame, code, unit, newline, (text) => format(text, style)),
      undefined,
    );
  return (edited) => {
    const text = keepOnDef(edited, before, width);
    const edits = statementsOf(text).flatMap(({ start, end }) => {
      const from = lineStart({ file: '', text }, start);
      const statement = text.slice(from, end);
      const parts = statement.split(newline);
      if (!parts.some(isLong)) return [];
      // The other items of a list that is laid out by hand stay as they are.
      const items = parts.map((line) => (isLong(line) ? wrapped(line, ITEM_FRAMES) : line));
      const result = items.includes(undefined)
        ? wrapped(statement, STATEMENT_FRAMES)
        : items.join(newline);
      return result === undefined ? [] : [{ start: from, end, text: result }];
    });
    return applyEdits(text, edits);
  };
}

/** The line before and the line after that make a piece of code parse. A tab stands for an indent. */
type Frame = readonly [head: string, tail: string];

const STATEMENT_FRAMES: readonly Frame[] = [
  ['', ''],
  ['', '\tpass'],
  ['', 'class X:\n\tpass'],
];
const ITEM_FRAMES: readonly Frame[] = [
  ['f(', ')'],
  ['def f(', '):\n\tpass'],
  ['{', '}'],
];

/** Formats `code` at its own depth. */
function formatIn(
  [open, close]: Frame,
  code: string,
  unit: string,
  newline: string,
  format: (text: string) => string | undefined,
): string | undefined {
  const indentation = /^[ \t]*/.exec(code)![0];
  const depth = indentation.length / unit.length - Number(open !== '');
  if (depth < 0 || indentation.replaceAll(unit, '') !== '' || (open && !/,\s*(#.*)?$/.test(code)))
    return undefined;
  const indented = (text: string): string =>
    text &&
    text
      .replaceAll('\t', unit)
      .split('\n')
      .map((line) => unit.repeat(depth) + line + newline)
      .join('');
  const outer = Array.from({ length: depth }, (_, at) => `${unit.repeat(at)}if x:${newline}`);
  const [head, tail] = [outer.join('') + indented(open), newline + indented(close)];
  const formatted = format(head + code + tail);
  return formatted?.startsWith(head) && formatted.endsWith(tail)
    ? formatted.slice(head.length, -tail.length).replace(/^[\r\n]+/, '')
    : undefined;
}

/** No formatter breaks a long string or a comment, so those say nothing of the width. */
function widthOf(lines: readonly string[]): number {
  const code = lines.filter(
    (line) =>
      /[([{,:)\]]$/.test(line) &&
      !/#|"""/.test(line) &&
      !(line.match(/"[^"]*"|'[^']*'/g) ?? []).some(({ length }) => length > 40),
  );
  const longest = code.reduce((most, line) => Math.max(most, line.length), 0);
  return WIDTHS.find((width) => longest <= width) ?? WIDEST;
}
