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
  /** Inputs that could not be read or written. */
  errors: number;
}

export function summarize({ tools, errors }: RunResult): Summary {
  const summary: Summary = {
    tools: tools.length,
    conforms: 0,
    dropped: 0,
    ambiguous: 0,
    unknown: 0,
    fixable: 0,
    fixed: 0,
    refused: 0,
    warnings: 0,
    errors: errors.length,
  };
  tools.forEach((result) => {
    summary[verdictAfter(result)]++;
    if (result.outcome) summary[result.outcome.kind]++;
    if (result.findings.length > 0)
      summary.warnings += result.findings.filter(({ severity }) => severity === 'warning').length;
  });
  return summary;
}
