import picocolors from 'picocolors';
import { RULES, type Verdict } from '../analyze/finding.js';
import type { InputError, Place } from '../languages/language.js';
import type { Step } from '../rewrite/types.js';
import type { Outcome, ToolResult } from '../run/results.js';
import { codeFrame } from './frame.js';
import { plural, printable } from './printable.js';
import type { Report } from './report.js';
import type { Sources } from './sources.js';
import { summarize, type Summary } from './summary.js';

export type Colours = ReturnType<typeof picocolors.createColors>;

export const HEADLINES: Record<Verdict, string> = {
  dropped: 'is dropped by clients',
  ambiguous: 'is dropped by the official clients',
  unknown: 'could not be decided',
  conforms: 'has a warning',
};

/** Nobody reads a thousand code frames. Past so many tools, each finding takes two lines. */
export const TOOLS_IN_FULL = 25;

/** The report for people. Errors are not in it: they go to standard error, by `formatError`. */
export function formatText(report: Report): string {
  const colours = picocolors.createColors(report.colour);
  const blocks = report.tools
    .filter(({ findings }) => findings.length > 0)
    .map((result, index) => formatTool(report, result, colours, index < TOOLS_IN_FULL));
  const summary = summarize(report);
  if (summary.tools > 0 || summary.errors === 0)
    blocks.push(formatSummary(report, summary, colours));
  return blocks.map((block) => `${block}\n`).join('\n');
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

export function formatTool(
  report: Report,
  { tool, findings, outcome }: ToolResult,
  colours: Colours,
  framed = true,
): string {
  const { sources } = report;
  const lines: string[] = [];
  findings.forEach(({ rule, severity, message, place }, index) => {
    const headline = `${printable(tool.name)} ${HEADLINES[RULES[rule].verdict]}`;
    const paint = severity === 'error' ? colours.red : colours.yellow;
    lines.push(
      `${colours.bold(formatPlace(sources, place))}  ${paint(headline)}  ${colours.dim(`[${rule}]`)}`,
      `  ${printable(message)}`,
    );
    // Findings at one place share a frame.
    const next = findings[index + 1]?.place;
    if (framed && (next?.file !== place.file || next.offset !== place.offset)) {
      lines.push(
        colours.dim(
          `  ${codeFrame(sources, place.file, sources.locate(place)).replaceAll('\n', '\n  ')}`,
        ),
      );
    }
  });
  return [...lines, ...(outcome ? formatOutcome(report, outcome, colours) : [])].join('\n');
}

function formatOutcome({ mode, sources }: Report, outcome: Outcome, colours: Colours): string[] {
  if (outcome.kind === 'refused') {
    return outcome.refusals.flatMap(({ reason, remedy, place }) => [
      `  ${colours.red('no fix:')} ${printable(reason)} (${formatPlace(sources, place)})`,
      `    ${printable(remedy)}`,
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

function formatSummary({ mode, patches }: Report, summary: Summary, colours: Colours): string {
  const { tools, fixable, fixed, refused, warnings } = summary;
  if (tools === 0) return 'No tool with an x-mcp-header annotation was found.';

  const counts: [number, string][] = [
    [summary.conforms - fixed, summary.conforms - fixed === 1 ? 'conforms' : 'conform'],
    [fixed, mode === 'fix' ? 'fixed' : 'would be fixed'],
    [summary.dropped, 'dropped'],
    [summary.ambiguous, 'ambiguous'],
    [summary.unknown, 'unknown'],
  ];
  const parts = counts.flatMap(([count, words]) => (count > 0 ? `${count} ${words}` : []));
  const paint = summary.conforms === tools ? colours.green : colours.red;
  const lines = [
    paint(`${plural(tools, 'tool')}: ${parts.join(', ')}.`) +
      (warnings > 0 ? ` ${plural(warnings, 'warning')}.` : ''),
  ];

  if (mode === 'check' && fixable + refused < summary.dropped + summary.ambiguous) {
    lines.push('Only the first fixes are shown. "mcp-header-fix fix --dry-run" shows them all.');
  } else if (mode === 'check' && fixable > 0) {
    const rest =
      refused > 0 ? ` The other ${refused} need${refused === 1 ? 's' : ''} your decision.` : '';
    lines.push(`"mcp-header-fix fix" can repair ${fixable}; add --dry-run to see the diff.${rest}`);
  }
  if (mode !== 'check' && fixable > 0) {
    lines.push(`${plural(fixable, 'tool')} stayed unfixed: a file with an error is never written.`);
  }
  if (fixed > 0 && patches.length > 0) {
    const files = plural(patches.flatMap(({ changes }) => changes).length, 'file');
    lines.push(
      mode === 'fix' ? `Changed ${files}.` : `Nothing was written. The fix would change ${files}.`,
    );
  }
  if (fixed > 0) {
    lines.push(
      'Once a tool conforms, its server enforces the headers: a call without them fails with error -32020.',
    );
  }
  return lines.join('\n');
}
