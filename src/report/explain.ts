import picocolors from 'picocolors';
import { quote, type Verdict } from '../analyze/finding.js';
import { otherRoutes, type Annotation } from '../explain/annotations.js';
import type { ClauseRow, ClauseStatus } from '../explain/clauses.js';
import { describeEligibility, type Eligibility } from '../explain/eligibility.js';
import { explain, VERDICT_MEANINGS, type UnsafeInteger } from '../explain/explain.js';
import type { ReadTool } from '../languages/language.js';
import { memoizeWeakly } from '../memo.js';
import type { ToolResult } from '../run/results.js';
import { formatTable, type Cell, type Paint } from './explain-table.js';
import { describeReport } from './json.js';
import { plural, printable } from './printable.js';
import type { Colours, Report } from './report.js';
import type { Sources } from './sources.js';
import { summarize } from './summary.js';
import { formatSummary } from './text-summary.js';
import { formatFindings, formatPlace, formatTool } from './text.js';

type Status = Verdict | ClauseStatus | Eligibility['status'];

const PAINTS: Record<Status, 'green' | 'red' | 'yellow' | 'dim'> = {
  conforms: 'green',
  pass: 'green',
  legal: 'green',
  dropped: 'red',
  violated: 'red',
  illegal: 'dim',
  ambiguous: 'yellow',
  unknown: 'yellow',
  'not determinable': 'yellow',
  'not applicable': 'dim',
};

/** How many sites a clause's row names. */
const SHOWN = 3;

// Both formats come a tool at a time, since a catalogue's would outgrow the longest string.

/** Each tool's explanation, with its findings and its fix as `check` reports them. */
export function* formatExplanation(report: Report): Generator<string> {
  const colours = picocolors.createColors(report.colour);
  // The tools with no annotation, which are most, share one table.
  const formatClauses = memoizeWeakly((rows: readonly ClauseRow[]) =>
    formatTable(rows.map((row) => clauseCells(row, statusCell(row.status, colours)))),
  );
  for (const result of report.tools) {
    yield `${explainTool(result, report.sources, colours, formatClauses)}\n`;
    if (result.findings.length > 0) yield `${formatTool(report, result, colours)}\n\n`;
  }
  for (const block of formatFindings({ ...report, tools: [] })) yield `${block}\n\n`;
  const summary = summarize(report);
  if (summary.tools > 0 || summary.errors === 0)
    yield `${formatSummary(report, summary, colours)}\n`;
}

/** The JSON of `check`, with the fields of an explanation added to each tool. One tool is a line. */
export function* formatExplanationJson(report: Report): Generator<string> {
  const { tools, ...rest } = describeReport(report);
  const line = (value: object): string => printable(JSON.stringify(value));
  yield '{"tools":[';
  for (const [index, result] of report.tools.entries()) {
    yield `${index > 0 ? ',' : ''}\n${line({ ...tools[index], ...explain(result) })}`;
  }
  yield `\n],${line(rest).slice(1)}\n`;
}

function explainTool(
  result: ToolResult,
  sources: Sources,
  colours: Colours,
  formatClauses: (rows: readonly ClauseRow[]) => string[],
): string {
  const { tool, verdict } = result;
  const { clauses, annotations, outOfScope, unsafeIntegers, eligibility } = explain(result);
  const section = (title: string, lines: readonly string[]): string =>
    [colours.bold(title), ...(lines.length > 0 ? lines : ['none'])].join('\n  ');

  const sections = [
    `${colours.bold(printable(tool.name))}  ${formatPlace(sources, tool.place)}\n` +
      `  ${colours[PAINTS[verdict]](verdict)}: ${VERDICT_MEANINGS[verdict]}`,
    section('Clauses', formatClauses(clauses)),
  ];
  if (tool.kind === 'read') {
    const heading = ['position', 'annotation', 'why not', 'could fix make it legal?'];
    const rows = eligibility.map((row) => eligibilityCells(row, statusCell(row.status, colours)));
    sections.push(
      section('Annotations', [
        ...annotations.flatMap((each) => annotationLines(each, tool, sources, colours.dim)),
        ...(outOfScope > 0
          ? [`${plural(outOfScope, 'annotation')} in outputSchema: out of scope, and harmless`]
          : []),
      ]),
      section('Integers beyond ±(2^53−1)', formatTable(unsafeIntegers.map(integerCells))),
      section(
        'Eligibility map (* is annotated now)',
        rows.length > 0 ? formatTable([heading.map((word) => [word, colours.dim]), ...rows]) : [],
      ),
    );
  }
  return `${sections.join('\n\n')}\n`;
}

function statusCell(word: Status, colours: Colours): Cell {
  return [word, colours[PAINTS[word]]];
}

function clauseCells({ clause, requirement, sites }: ClauseRow, status: Cell): Cell[] {
  const shown = sites.slice(0, SHOWN).map((pointer) => `#${pointer}`);
  const rest = sites.length > SHOWN ? ` and ${sites.length - SHOWN} more` : '';
  return [String(clause), requirement, status, shown.join(', ') + rest];
}

function annotationLines(
  annotation: Annotation,
  tool: ReadTool,
  sources: Sources,
  dim: Paint,
): string[] {
  const { name, pointer, route } = annotation;
  const way = route
    ? ['root', ...route.map(({ label }) => label)].join(' → ')
    : 'no route: nothing uses this definition';
  const others = otherRoutes(annotation);
  return [
    `${printable(`${quote(name)} at #${pointer}`)}  ${dim(formatPlace(sources, tool.locate(pointer)))}`,
    `  ${printable(way)}${others ? dim(` (${others})`) : ''}`,
  ];
}

function integerCells({ literal, pointer, annotated }: UnsafeInteger): Cell[] {
  return [literal, `#${pointer}`, annotated ? 'annotated' : 'not annotated, so harmless'];
}

function eligibilityCells(row: Eligibility, status: Cell): Cell[] {
  const { why, fix } = describeEligibility(row);
  return [`#${row.pointer}${row.annotated ? ' *' : ''}`, status, why, fix];
}
