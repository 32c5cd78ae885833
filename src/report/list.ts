import { findCandidates } from '../contract/candidates.js';
import type { Contract } from '../contract/contract.js';
import { takeInventory } from '../contract/inventory.js';
import { describeReport, stringify } from './json.js';
import { plural, printable } from './printable.js';
import type { Report } from './report.js';
import { coverage } from './text-summary.js';

/** How many candidates the table has. The JSON has all. */
const SHOWN = 20;

export function formatInventory(report: Report, contract?: Contract): string {
  const rows = takeInventory(report, contract);
  const senders = new Set(rows.flatMap(({ status, tool }) => (status === 'sent' ? tool : [])));
  const sending = report.tools.filter(
    ({ tool, headers }) => headers.length > 0 && senders.has(tool.name),
  ).length;
  const cells = rows.map(({ header = '', argument = '', type = '', tool, status }) =>
    [header, argument, type, tool, status].map(escape),
  );
  return paragraphs(table(['Header', 'Argument', 'Type', 'Tool', 'Status'], cells), [
    `${sending} of ${plural(report.tools.length, 'tool')} ${sending === 1 ? 'sends' : 'send'} a header.`,
    ...coverage(report),
  ]);
}

export function formatCandidates(report: Report, contract?: Contract): string {
  const candidates = findCandidates(report.tools, contract);
  const all = plural(report.tools.length, 'tool');
  const cells = candidates
    .slice(0, SHOWN)
    .map(({ argument, tools, types, command }) =>
      [argument, `${tools.length} of ${all}`, types.join(', '), command].map(escape),
    );
  const rest = candidates.length - SHOWN;
  return paragraphs(table(['Argument', 'Shared by', 'Type', 'To send it'], cells), [
    ...(candidates.length === 0 ? [`No further argument of ${all} could carry a header.`] : []),
    ...(rest > 0 ? [`--format json has ${rest} more.`] : []),
    ...coverage(report),
  ]);
}

/** The JSON report, which `check --against` reads back, with the table's rows or the candidates. */
export function formatListJson(report: Report, candidates: boolean, contract?: Contract): string {
  const own = candidates
    ? { candidates: findCandidates(report.tools, contract) }
    : { rows: takeInventory(report, contract) };
  return stringify({ ...own, ...describeReport(report) });
}

/** Markdown, which reads as well in a terminal as in a ticket. */
function table(head: readonly string[], rows: readonly (readonly string[])[]): string[] {
  if (rows.length === 0) return [];
  const widths = head.map((title, column) =>
    rows.reduce(
      (width, row) => Math.max(width, Math.min(row[column]?.length ?? 0, 60)),
      title.length,
    ),
  );
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`;
  return [head, widths.map((width) => '-'.repeat(width)), ...rows].map(line);
}

/** An underscore inside a word marks nothing up, and names are full of them. */
function escape(text: string): string {
  return printable(text.replace(/[\\|<>[\]`*~&]|(?<![^\W_])_|_(?![^\W_])/g, '\\$&'));
}

function paragraphs(...blocks: readonly string[][]): string {
  return blocks.flatMap((lines) => (lines.length > 0 ? `${lines.join('\n')}\n` : [])).join('\n');
}
