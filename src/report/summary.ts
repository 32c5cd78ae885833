import { isError, type Finding } from '../analyze/finding.js';
import { verdictAfter, type RunResult } from '../run/results.js';

/** Counts of tools, by their verdict after any fixes, and of what else the run met. */
export interface Summary {
  tools: number;
  conforms: number;
  dropped: number;
  ambiguous: number;
  unknown: number;
  fixable: number;
  fixed: number;
  refused: number;
  warnings: number;
  /** Annotations that no tool accounts for. */
  unaccounted: number;
  /** Findings that an ignore excuses. */
  ignored: number;
  /** Files with tools that no annotation reaches. */
  passedOver: number;
  /** Inputs that could not be read or written. */
  errors: number;
}

export function summarize({ tools, findings, errors, ignored, passedOver }: RunResult): Summary {
  const summary: Summary = {
    tools: tools.length,
    conforms: 0,
    dropped: 0,
    ambiguous: 0,
    unknown: 0,
    fixable: 0,
    fixed: 0,
    refused: 0,
    warnings: findings.filter(isWarning).length,
    unaccounted: findings.filter(({ rule }) => rule === 'unaccounted').length,
    ignored,
    passedOver: passedOver.length,
    errors: errors.length,
  };
  for (const result of tools) {
    summary[verdictAfter(result)]++;
    if (result.outcome) summary[result.outcome.kind]++;
    if (result.findings.length > 0) summary.warnings += result.findings.filter(isWarning).length;
  }
  return summary;
}

function isWarning(finding: Finding): boolean {
  return !isError(finding);
}
