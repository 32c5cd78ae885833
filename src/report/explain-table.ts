import { printable } from './printable.js';

export type Paint = (text: string) => string;
export type Cell = string | readonly [text: string, paint: Paint];

/** A longer cell pushes its own row along, instead of widening every row. */
const MAX_WIDTH = 60;

/** Lines of aligned columns. Cells may hold users' text. */
export function formatTable(rows: readonly (readonly Cell[])[]): string[] {
  const texts = rows.map((row) =>
    row.map((cell) => printable(typeof cell === 'string' ? cell : cell[0])),
  );
  const widths: number[] = [];
  for (const row of texts) {
    for (const [column, { length }] of row.entries())
      if (length <= MAX_WIDTH) widths[column] = Math.max(widths[column] ?? 0, length);
  }
  return texts.map((row, index) => {
    // The empty cells at the end of a row get no padding.
    const last = row.findLastIndex((text) => text !== '');
    let line = '';
    for (const [column, text] of row.slice(0, last + 1).entries()) {
      const cell = rows[index]?.[column];
      line += typeof cell === 'object' ? cell[1](text) : text;
      if (column < last) line += ' '.repeat(Math.max((widths[column] ?? 0) - text.length, 0) + 2);
    }
    return line;
  });
}
