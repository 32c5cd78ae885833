import { printable } from './printable.js';

export type Paint = (text: string) => string;
export type Cell = string | readonly [text: string, paint: Paint];

/** A longer cell pushes its own row along, instead of widening every row. */
const MAX_WIDTH = 60;

/** Lines of aligned columns. Cells may hold users' text. */
export function formatTable(rows: readonly (readonly Cell[])[]): string[] {
  const cells = rows.map((row) =>
    row.map((cell) => {
      const [text, paint] = typeof cell === 'string' ? [cell, String] : cell;
      return { text: printable(text), paint };
    }),
  );
  const widths: number[] = [];
  for (const row of cells) {
    for (const [column, { text }] of row.entries()) {
      if (text.length <= MAX_WIDTH) widths[column] = Math.max(widths[column] ?? 0, text.length);
    }
  }
  return cells.map((row) =>
    row
      .map(({ text, paint }, column) => {
        return paint(text) + ' '.repeat(Math.max((widths[column] ?? 0) - text.length, 0));
      })
      .join('  ')
      .trimEnd(),
  );
}
