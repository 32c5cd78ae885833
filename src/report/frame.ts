import { codeFrameColumns } from '@babel/code-frame';
import { printable } from './printable.js';
import type { LineAndColumn, Sources } from './sources.js';

/** A minified file is one long line, of which a frame shows this much. */
const WIDTH = 110;

/** The line of a place, with its neighbours and a marker. */
export function codeFrame(sources: Sources, file: string, { line, column }: LineAndColumn): string {
  const from = column > WIDTH - 20 ? column - WIDTH / 2 : 0;
  const clip = (text: string, to: number): string =>
    printable((from > 0 ? '…' : '') + text.slice(from, to), '\t');

  // The same columns of the neighbours would show nothing that belongs to the place.
  const around = from > 0 ? 0 : 1;
  const startLine = Math.max(line - around, 1);
  const lines: string[] = [];
  for (let number = startLine; number <= line + around; number++) {
    const text = sources.line(file, number) ?? (number === line ? '' : undefined);
    if (text !== undefined)
      lines.push(clip(text, from + WIDTH) + (text.length > from + WIDTH ? '…' : ''));
  }
  const start = { line, column: clip(sources.line(file, line) ?? '', column - 1).length + 1 };
  const options = { startLine, linesAbove: 1, linesBelow: 1 };
  return codeFrameColumns(lines.join('\n'), { start }, options);
}
