import type { Place } from '../languages/language.js';
import type { Finding } from '../analyze/finding.js';
import { verdictAfter, type Outcome, type Placed, type ToolResult } from '../run/results.js';
import { printable } from './printable.js';
import { formatRemedy } from './remedy.js';
import type { Report } from './report.js';
import type { Sources } from './sources.js';
import { summarize, type Summary } from './summary.js';

export function formatJson(report: Report): string {
  return stringify(describeReport(report));
}

/** JSON leaves C1 controls and reordering marks as they are, and their escapes mean the same. */
export function stringify(value: object): string {
  return `${printable(JSON.stringify(value, null, 2), '\n')}\n`;
}

/** The format of docs/command-line.md. Programs read it, so fields are only ever added. */
export function describeReport(report: Report): {
  tools: object[];
  findings: object[];
  errors: object[];
  passedOver: string[];
  server: Report['server'];
  summary: Summary;
} {
  const { sources } = report;
  const errors = report.errors.map(({ file, offset, message }) => ({
    ...(offset === undefined ? { file: sources.label(file) } : where(sources, { file, offset })),
    message,
  }));
  const tools = report.tools.map((result) => describeTool(sources, result));
  const findings = report.findings.map((finding) => describeFinding(sources, finding));
  const passedOver = report.passedOver.map((file) => sources.label(file));
  return { tools, findings, errors, passedOver, server: report.server, summary: summarize(report) };
}

function describeFinding(sources: Sources, finding: Placed<Finding>): object {
  const { rule, severity, message, pointer, place } = finding;
  const { line: endLine, column: endColumn } = sources.locate({ ...place, offset: place.end });
  return { rule, severity, message, pointer, ...where(sources, place), endLine, endColumn };
}

function describeTool(sources: Sources, result: ToolResult): object {
  const { tool, outcome } = result;
  const headers = outcome?.kind === 'fixed' ? outcome.fix.headers : result.headers;
  return {
    name: tool.name,
    file: sources.label(tool.place.file),
    verdict: verdictAfter(result),
    headers: headers.map(({ name, path, type }) => ({ name, path, type })),
    outOfScope: result.outOfScope,
    findings: result.findings.map((finding) => describeFinding(sources, finding)),
    fix: outcome && describeOutcome(sources, outcome),
  };
}

function describeOutcome(sources: Sources, outcome: Outcome): object {
  if (outcome.kind === 'refused') {
    const refusals = outcome.refusals.map(({ place, ...refusal }) => ({
      ...refusal,
      remedy: formatRemedy(refusal),
      ...where(sources, place),
    }));
    return { status: 'refused', refusals };
  }
  const proof = outcome.kind === 'fixed' ? outcome.proof : undefined;
  return { status: outcome.kind, proof, steps: outcome.fix.steps };
}

export function where(sources: Sources, place: Pick<Place, 'file' | 'offset'>): object {
  return { file: sources.label(place.file), ...sources.locate(place) };
}
