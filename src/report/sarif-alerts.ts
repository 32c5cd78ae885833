import type { Finding } from '../analyze/finding.js';
import type { Outcome, Placed } from '../run/results.js';
import { printable } from './printable.js';
import type { Report } from './report.js';

/** A finding whose message stands alone: it names the tool, and has the fix on a second line. */
export type Alert = Placed<Finding> & { readonly tool: string };

/** A tool can have thousands of steps, and each of its alerts repeats them. */
const SHOWN = 5;

/** The findings that still stand in the files, for the formats that CI services read. */
export function listAlerts({ tools, mode }: Report): Alert[] {
  return tools.flatMap(({ tool, findings, outcome }) => {
    const mended = mode === 'fix' && outcome?.kind === 'fixed';
    const advice = outcome && `\n${printable(adviceFor(outcome))}`;
    return findings
      .filter(({ severity }) => !mended || severity === 'warning')
      .map((finding) => ({
        ...finding,
        tool: tool.name,
        message:
          printable(`${tool.name}: ${finding.message}`) +
          (advice && finding.severity === 'error' ? advice : ''),
      }));
  });
}

function adviceFor(outcome: Outcome): string {
  if (outcome.kind === 'refused') {
    const refusals = outcome.refusals.map(({ reason, remedy }) => `${reason} ${remedy}`);
    return `No fix: ${firstOf(refusals).join(' ')}`;
  }
  const steps = outcome.fix.steps.map(({ message, level }) =>
    level === 'exact' ? message : `${message} (${level === 'unsafe' ? level : 'not exact'})`,
  );
  return `"mcp-header-fix fix" can ${firstOf(steps).join('; ')}.`;
}

function firstOf(items: readonly string[]): readonly string[] {
  const rest = items.length - SHOWN;
  return rest > 0 ? [...items.slice(0, SHOWN), `and ${rest} more`] : items;
}
