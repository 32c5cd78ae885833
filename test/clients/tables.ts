import { readFileSync, writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { outcomeOf, type Column } from './observe.js';
import type { Sample } from './shapes.js';

type Row = [title: string, cell: (column: Column) => string];

function table(corner: string, columns: Column[], rows: Row[]) {
  return markdownTable(
    [corner, ...columns.map(({ client, version }) => `${client} ${version}`)],
    rows.map(([title, cell]) => [title, ...columns.map(cell)]),
  );
}

export function markdownTable(head: string[], rows: string[][]) {
  return [head, head.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

/** A row for each sample. */
export function shapeTable(columns: Column[], samples: Sample[]) {
  const rows = samples.map((sample): Row => [sample.title, (column) => outcomeOf(column, sample)]);
  return table('Shape', columns, rows);
}

/** A row for each group of samples, with the count of each outcome. */
export function countTable(columns: Column[], groups: Record<string, Sample[]>) {
  const rows = Object.entries(groups).map(([title, samples]): Row => {
    return [`${title} (${samples.length})`, (column) => tally(column, samples)];
  });
  return table('Tools', columns, rows);
}

function tally(column: Column, samples: Sample[]) {
  const outcomes = samples.map((sample) => outcomeOf(column, sample)).sort();
  return [...new Set(outcomes)]
    .map((outcome) => `${outcome}: ${outcomes.filter((other) => other === outcome).length}`)
    .join(', ');
}

/** Replaces what stands between `<!-- name -->` and `<!-- /name -->` in a page. */
export async function writeTables(file: string, tables: Record<string, string>) {
  let page = readFileSync(file, 'utf8');
  for (const [name, text] of Object.entries(tables)) {
    const slot = new RegExp(`<!-- ${name} -->.*<!-- /${name} -->`, 's');
    if (!slot.test(page)) throw new Error(`${file} has no place for the table "${name}".`);
    page = page.replace(slot, () => `<!-- ${name} -->\n\n${text}\n\n<!-- /${name} -->`);
  }
  writeFileSync(file, await format(page, { ...(await resolveConfig(file)), filepath: file }));
}
