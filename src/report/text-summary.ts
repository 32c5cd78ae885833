import { isError, RULES, type Finding } from '../analyze/finding.js';
import { SERVER } from '../live/listed.js';
import { exitCode, findingsAfter } from '../run/results.js';
import { shareFindings } from './groups.js';
import { plural, printable } from './printable.js';
import type { Colours, Report } from './report.js';
import type { Summary } from './summary.js';

/** How many of the files that were passed over are named. */
const NAMED = 3;

/** The last lines of the text report: what was covered, what came of it, and what to do next. */
export function formatSummary(report: Report, summary: Summary, colours: Colours): string {
  return [
    formatCounts(report, summary, colours),
    ...coverage(report),
    ...nextSteps(report, summary),
  ]
    .filter((line) => line !== '')
    .join('\n');
}

function formatCounts(report: Report, summary: Summary, colours: Colours): string {
  const { tools, fixed, warnings, ignored } = summary;
  const counts: [number, string][] = [
    [summary.conforms - fixed, summary.conforms - fixed === 1 ? 'conforms' : 'conform'],
    [fixed, report.mode === 'fix' ? 'fixed' : 'would be fixed'],
    [summary.dropped, 'dropped'],
    [summary.ambiguous, 'ambiguous'],
    [summary.unknown, 'unknown'],
  ];
  const verdicts = counts.flatMap(([count, words]) => (count > 0 ? `${count} ${words}` : []));
  const others = otherErrors(report);
  const paint = exitCode({ ...report, errors: [] }) === 0 ? colours.green : colours.red;
  const notes = [
    ...(others.length > 0 ? [colours.red(describeErrors(others))] : []),
    ...(warnings > 0 ? [`${plural(warnings, 'warning')}.`] : []),
    ...(ignored > 0 ? [`${plural(ignored, 'finding')} ignored.`] : []),
  ];
  if (tools > 0)
    return [paint(`${plural(tools, 'tool')}: ${verdicts.join(', ')}.`), ...notes].join(' ');
  const none = report.server
    ? 'The server lists no tool.'
    : notes.length > 0
      ? 'No tool was read.'
      : 'No tool with an x-mcp-header annotation was found.';
  return [none, ...notes].join(' ');
}

/** The errors that no verdict shows. */
function otherErrors({ tools, findings }: Report): Finding[] {
  const ofTools = shareFindings(tools, (result) =>
    findingsAfter(result).filter(({ rule }) => RULES[rule].verdict === 'conforms'),
  );
  return [...ofTools.map(({ finding }) => finding), ...findings].filter(isError);
}

function describeErrors(errors: readonly Finding[]): string {
  const counts = new Map<string, number>();
  for (const { rule } of errors) counts.set(rule, (counts.get(rule) ?? 0) + 1);
  const parts = [...counts].map(([rule, count]) => `${count} ${rule}`);
  return `${errors.length === 1 ? 'Error' : 'Errors'}: ${parts.join(', ')}.`;
}

export function coverage({ server, passedOver, sources }: Report): string[] {
  const lines: string[] = [];
  if (server) lines.push(printable(`The server negotiated revision ${server.revision}.`));
  if (passedOver.length > 0) {
    const names = passedOver.slice(0, NAMED).map((file) => printable(sources.label(file)));
    const rest = passedOver.length > NAMED ? ` and ${passedOver.length - NAMED} more` : '';
    const files = plural(passedOver.length, 'file');
    lines.push(
      `Passed over ${files} with tools that no annotation reaches: ${names.join(', ')}${rest}.`,
    );
  }
  return lines;
}

function nextSteps(report: Report, { fixable, fixed, refused }: Summary): string[] {
  const { mode, patches, tools, findings } = report;
  const lines: string[] = [];
  if (mode === 'check') {
    if (
      tools.some(({ tool, outcome }) => outcome?.kind === 'fixable' && tool.place.file === SERVER)
    )
      return [
        'Name the source too, as in "check src --stdio …", to see the lines to edit. "fix --dry-run" with the same server shows how its list must change.',
      ];
    const rest =
      refused > 0 ? ` The other ${refused} need${refused === 1 ? 's' : ''} your decision.` : '';
    const offer = `"mcp-header-fix fix" can repair ${fixable}; add --dry-run to see the diff.${rest}`;
    return fixable > 0 ? [offer] : [];
  }
  if (fixable > 0)
    lines.push(`${plural(fixable, 'tool')} stayed unfixed: a file with an error is never written.`);
  if (patches.length > 0) {
    const files = plural(patches.flatMap(({ changes }) => changes).length, 'file');
    lines.push(
      mode === 'fix' ? `Changed ${files}.` : `Nothing was written. The fix would change ${files}.`,
    );
  }
  if (fixed > 0 && !findings.some(({ rule }) => rule === 'old-revision')) {
    lines.push(
      'Once a tool conforms, its server enforces the headers: a call without them fails with error -32020.',
    );
  }
  return lines;
}
