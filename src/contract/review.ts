import { finding, quote, type Finding } from '../analyze/finding.js';
import { keyOfName } from '../analyze/rules/unique.js';
import type { LooseFinding, Placed, RunResult, ToolResult } from '../run/results.js';
import type { PlacedContract } from './contract.js';
import { withDrift, type EarlierTool } from './drift.js';
import { excusesFor, type Excuse } from './ignores.js';

export interface ReviewOptions {
  readonly contract?: PlacedContract;
  /** The tools as they were released. */
  readonly earlier?: readonly EarlierTool[];
  /** The run did not look for every kind of finding, so it cannot tell that an ignore is idle. */
  readonly partial?: boolean;
}

/** Adds the findings that only a whole run shows, and takes out those that are excused. */
export function review(whole: RunResult, options: ReviewOptions = {}): RunResult {
  const { contract, earlier, partial } = options;
  const result = earlier ? withDrift(whole, earlier) : whole;
  const excuses = [...(contract?.ignore ?? []), ...result.comments];
  if (!contract && excuses.length === 0) return result;

  const used = new Set<Excuse>();
  let ignored = 0;
  const stands = (one: Placed<Finding>, tool: string | undefined): boolean => {
    const found = excusesFor(one, tool, excuses);
    for (const excuse of found) used.add(excuse);
    if (found.length > 0) ignored++;
    return found.length === 0;
  };
  const tools = result.tools.map((each) => ({
    ...each,
    findings: each.findings.filter((one) => stands(one, each.tool.name)),
  }));
  const unused = contract && result.errors.length === 0 ? unusedHeaders(contract, tools) : [];
  const findings = [...result.findings, ...unused].filter((one) => stands(one, one.tool));
  const idle = partial ? [] : excuses.filter((excuse) => !used.has(excuse));
  const warnings = idle.flatMap((excuse) => unusedIgnore(excuse, options) ?? []);
  return { ...result, tools, findings: [...findings, ...warnings], ignored };
}

function unusedHeaders(contract: PlacedContract, tools: readonly ToolResult[]): LooseFinding[] {
  // A tool that was not read may send any.
  if (tools.some(({ verdict }) => verdict === 'unknown')) return [];
  // A tool whose own finding is about the header has said all that there is to say.
  const inUse = new Set(
    tools
      .flatMap(({ headers, findings, outcome }) => [
        ...(outcome && 'fix' in outcome ? outcome.fix.headers : headers).map(({ name }) => name),
        ...findings.flatMap(({ header }) => header ?? []),
      ])
      .map(keyOfName),
  );
  return Object.entries(contract.headers ?? {})
    .filter(([header]) => !inUse.has(keyOfName(header)))
    .map(([header, paths]) => {
      const message = `No tool sends ${quote(header)}, which the contract asks of ${paths.join(' and ')}.`;
      const place = contract.locate(['headers', header]);
      return { ...finding('unused-header', message, ''), header, place };
    });
}

function unusedIgnore(
  excuse: Excuse,
  { contract, earlier }: ReviewOptions,
): LooseFinding | undefined {
  if ('next' in excuse) {
    const message = excuse.hasReason
      ? 'There is no finding on the next line. Remove this comment.'
      : 'This comment excuses nothing without a reason. Write "mcp-header-fix-ignore: reason".';
    return { ...finding('unused-ignore', message, ''), place: excuse.place };
  }
  const isOfDrift = excuse.rule === 'changed-header' || excuse.rule === 'new-header';
  if (!contract?.ignore || (isOfDrift && !earlier)) return undefined;
  const place = contract.locate(['ignore', contract.ignore.indexOf(excuse)]);
  return { ...finding('unused-ignore', 'This ignore excuses no finding. Remove it.', ''), place };
}
