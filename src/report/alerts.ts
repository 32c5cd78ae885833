import { isError, type Finding } from '../analyze/finding.js';
import { SERVER } from '../live/listed.js';
import { findingsAfter, isMendable, type Outcome, type Placed } from '../run/results.js';
import { namesOf, shareFindings, type SharedFinding } from './groups.js';
import { printable } from './printable.js';
import { formatRemedy } from './remedy.js';
import type { Report } from './report.js';

/** A finding whose message stands alone: it names its tools, and has the fix on a second line. */
export type Alert = Placed<Finding> & { readonly tools: readonly string[] };

/** A tool can have thousands of steps, and a shared schema as many tools. */
const SHOWN = 5;

/** The findings that still stand in the files, for the formats that CI services read. */
export function listAlerts({ tools, findings, mode }: Report): Alert[] {
  return [
    ...shareFindings(tools, mode === 'fix' ? findingsAfter : undefined).map(alertOf),
    ...findings.map((one) => ({ ...one, message: printable(one.message), tools: [] })),
  ];
}

function alertOf({ finding, messages, results }: SharedFinding): Alert {
  const tools = namesOf(results);
  const advice = [...results].flatMap(({ tool, outcome }) =>
    outcome && isError(finding) && isMendable(finding, tool)
      ? adviceFor(outcome, tool.place.file === SERVER)
      : [],
  );
  const lines = [
    `${firstOf(tools).join(', ')}: ${firstOf([...messages]).join(' ')}`,
    ...firstOf([...new Set(advice)]),
  ];
  return { ...finding, tools, message: lines.map((line) => printable(line)).join('\n') };
}

function adviceFor(outcome: Outcome, isListed: boolean): string {
  if (outcome.kind === 'refused') {
    const refusals = outcome.refusals.map((one) => `${one.reason} ${formatRemedy(one)}`);
    return `No fix: ${firstOf(refusals).join(' ')}`;
  }
  const steps = outcome.fix.steps.map(({ message, level }) =>
    level === 'exact' ? message : `${message} (${level === 'unsafe' ? level : 'not exact'})`,
  );
  return `${isListed ? 'The server must' : '"mcp-header-fix fix" can'} ${firstOf(steps).join('; ')}.`;
}

function firstOf(items: readonly string[]): readonly string[] {
  const rest = items.length - SHOWN;
  return rest > 0 ? [...items.slice(0, SHOWN), `and ${rest} more`] : items;
}
