import picocolors from 'picocolors';
import { isError, type Finding } from '../analyze/finding.js';
import { append } from '../collections.js';
import type { InputError, Place } from '../languages/language.js';
import type { Step } from '../rewrite/types.js';
import { keyOf } from '../run/ledger.js';
import type { Outcome, Placed, ToolResult } from '../run/results.js';
import { codeFrame } from './frame.js';
import { clustersOf, namesOf, type Cluster } from './groups.js';
import { fateOf, headlineOf } from './headline.js';
import { printable } from './printable.js';
import { formatRemedy } from './remedy.js';
import type { Colours, Report } from './report.js';
import type { Sources } from './sources.js';
import { summarize } from './summary.js';
import { formatSummary } from './text-summary.js';

/** Nobody reads a thousand code frames. Past so many blocks, a finding has none. */
const FRAMED = 25;

/** The report for people. Errors are not in it: they go to standard error, by `formatError`. */
export function formatText(report: Report): string {
  const blocks = formatFindings(report);
  const summary = summarize(report);
  if (summary.tools > 0 || summary.errors === 0 || blocks.length > 0)
    blocks.push(formatSummary(report, summary, picocolors.createColors(report.colour)));
  return blocks.map((block) => `${block}\n`).join('\n');
}

/** A block for each set of tools that share findings, and for each finding of no tool. */
export function formatFindings(report: Report): string[] {
  const colours = picocolors.createColors(report.colour);
  const blocks = clustersOf(report.tools).map((cluster, index) =>
    formatCluster(report, cluster, colours, index < FRAMED),
  );
  for (const finding of report.findings) {
    const lines = [
      formatHead(report.sources, finding, headlineOf(finding, []), colours),
      `  ${printable(finding.message)}`,
      ...(blocks.length < FRAMED ? formatFrame(report.sources, finding.place, colours) : []),
    ];
    blocks.push(lines.join('\n'));
  }
  return blocks;
}

export function formatError({ file, offset, message }: InputError, sources: Sources): string {
  const where =
    offset === undefined ? printable(sources.label(file)) : formatPlace(sources, { file, offset });
  return `${where}  error: ${printable(message)}\n`;
}

export function formatPlace(sources: Sources, place: Pick<Place, 'file' | 'offset'>): string {
  const { line, column } = sources.locate(place);
  return `${printable(sources.label(place.file))}:${line}:${column}`;
}

/** One tool's findings and fix. */
export function formatTool(report: Report, result: ToolResult, colours: Colours): string {
  return clustersOf([result])
    .map((cluster) => formatCluster(report, cluster, colours, true))
    .join('');
}

function formatCluster(
  report: Report,
  cluster: Cluster,
  colours: Colours,
  framed: boolean,
): string {
  const lines: string[] = [];
  for (const [index, { finding, messages, results }] of cluster.findings.entries()) {
    const names = namesOf(results);
    const [first] = results;
    const headline = headlineOf(finding, names, fateOf(report, first?.tool.stack));
    lines.push(formatHead(report.sources, finding, headline, colours));
    for (const message of messages) lines.push(`  ${printable(message)}`);
    // Findings at one place share a frame.
    const next = cluster.findings[index + 1]?.finding.place;
    if (framed && (!next || keyOf(next) !== keyOf(finding.place)))
      lines.push(...formatFrame(report.sources, finding.place, colours));
    if (names.length > 1) lines.push(`  tools: ${printable(names.join(', '))}`);
  }

  const byOutcome = new Map<string, ToolResult[]>();
  for (const result of cluster.results) {
    if (result.outcome)
      append(byOutcome, formatOutcome(report, result.outcome, colours).join('\n'), result);
  }
  for (const [text, results] of byOutcome) {
    if (results.length < cluster.results.length)
      lines.push(`  for ${printable(namesOf(results).join(', '))}:`);
    lines.push(text);
  }
  return lines.join('\n');
}

function formatHead(
  sources: Sources,
  finding: Placed<Finding>,
  headline: string,
  colours: Colours,
): string {
  const paint = isError(finding) ? colours.red : colours.yellow;
  const { file, end } = finding.place;
  const place = colours.bold(
    end === 0 ? printable(sources.label(file)) : formatPlace(sources, finding.place),
  );
  return `${place}  ${paint(printable(headline))}  ${colours.dim(`[${finding.rule}]`)}`;
}

/** A finding about a whole file has an empty place, and no frame. */
function formatFrame(sources: Sources, place: Place, colours: Colours): string[] {
  if (place.end === 0) return [];
  const frame = codeFrame(sources, place.file, sources.locate(place));
  return [colours.dim(`  ${frame.replaceAll('\n', '\n  ')}`)];
}

function formatOutcome({ mode, sources }: Report, outcome: Outcome, colours: Colours): string[] {
  if (outcome.kind === 'refused') {
    return outcome.refusals.flatMap((refusal) => [
      `  ${colours.red('no fix:')} ${printable(refusal.reason)} (${formatPlace(sources, refusal.place)})`,
      `    ${printable(formatRemedy(refusal))}`,
    ]);
  }
  const label = colours.green(outcome.kind === 'fixed' && mode === 'fix' ? 'fixed:' : 'fix:');
  const lines = outcome.fix.steps.map((step) => `  ${label} ${formatStep(step, colours)}`);
  if (outcome.kind === 'fixable') return lines;
  const proof = outcome.proof === 'server' ? 'against the server' : 'static';
  return [...lines, `  ${colours.green('proof:')} ${proof}`];
}

function formatStep({ message, level, cost }: Step, colours: Colours): string {
  const text = printable(message);
  if (level === 'exact') return `${text} (exact)`;
  return `${text} (${colours.yellow(level === 'unsafe' ? 'unsafe' : 'not exact')})\n    ${printable(cost ?? '')}`;
}
