import type { Finding } from '../analyze/finding.js';
import type { LooseFinding, Placed, RunResult } from '../run/results.js';
import type { PlacedContract } from './contract.js';
import { withDrift, type EarlierTool } from './drift.js';
import { excusesFor, type Excuse } from './ignores.js';
import { unusedHeaders, unusedIgnore } from './unused.js';

export interface ReviewOptions {
  readonly contract?: PlacedContract;
  /** The tools as they were released. */
  readonly earlier?: readonly EarlierTool[];
  /** The run did not look for everything, so it cannot tell that a header or an ignore is unused. */
  readonly partial?: boolean;
  /** A run of all that the contract holds for, if this one was of a part. What it uses is in use. */
  readonly whole?: RunResult;
}

/** Adds the findings that only a whole run shows, and takes out those that are excused. */
export function review(run: RunResult, options: ReviewOptions = {}): RunResult {
  const { contract, earlier, partial, whole } = options;
  const result = earlier ? withDrift(run, earlier) : run;
  const excuses = [...(contract?.ignore ?? []), ...result.comments];
  if (!contract && excuses.length === 0) return result;

  const used = new Set<Excuse>();
  const rest = whole ? withoutExcused(whole, excuses, used).tools : [];
  const excused = withoutExcused(result, excuses, used);
  if (partial) return excused;

  const unused = contract ? unusedHeaders(contract, excused, rest) : [];
  const judged = withoutExcused(adding(excused, unused), excuses, used);
  const idle = excuses
    .filter((excuse) => !used.has(excuse))
    .flatMap((excuse) => unusedIgnore(excuse, result, options) ?? []);
  return withoutExcused(adding(judged, idle), excuses, used);
}

function adding(result: RunResult, findings: readonly LooseFinding[]): RunResult {
  return { ...result, findings: [...result.findings, ...findings] };
}

/** Enters each excuse that applies in `used`. */
function withoutExcused(
  result: RunResult,
  excuses: readonly Excuse[],
  used: Set<Excuse>,
): RunResult {
  let { ignored } = result;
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
  const findings = result.findings.filter((one) => stands(one, one.tool));
  return { ...result, tools, findings, ignored };
}
