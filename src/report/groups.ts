import type { Finding } from '../analyze/finding.js';
import { append } from '../collections.js';
import { keyOf } from '../run/ledger.js';
import type { Placed, ToolResult } from '../run/results.js';

/** The findings of one rule at one place. A shared schema gives the same to many tools. */
export interface SharedFinding {
  readonly finding: Placed<Finding>;
  /** Each wording once. They differ where tools reach the place by different paths. */
  readonly messages: Set<string>;
  readonly results: Set<ToolResult>;
}

/** Tools that are reported together, since findings that they share connect them. */
export interface Cluster {
  readonly findings: readonly SharedFinding[];
  readonly results: readonly ToolResult[];
}

/** In the order of their first tools. */
export function shareFindings(
  results: readonly ToolResult[],
  findingsOf = (result: ToolResult): readonly Placed<Finding>[] => result.findings,
): SharedFinding[] {
  const shared = new Map<string, SharedFinding>();
  for (const result of results) {
    if (result.findings.length === 0) continue;
    for (const finding of findingsOf(result)) {
      const key = `${finding.rule} ${keyOf(finding.place)}`;
      const one = shared.get(key) ?? { finding, messages: new Set(), results: new Set() };
      one.messages.add(finding.message);
      one.results.add(result);
      shared.set(key, one);
    }
  }
  return [...shared.values()];
}

export function clustersOf(results: readonly ToolResult[]): Cluster[] {
  const byTool = new Map<ToolResult, SharedFinding[]>();
  for (const shared of shareFindings(results)) {
    for (const result of shared.results) append(byTool, result, shared);
  }
  const done = new Set<ToolResult>();
  const clusters: Cluster[] = [];
  for (const first of results) {
    if (first.findings.length === 0 || done.has(first)) continue;
    const findings = new Set<SharedFinding>();
    const members = new Set<ToolResult>().add(first);
    for (const member of members) {
      for (const shared of byTool.get(member) ?? []) {
        if (findings.has(shared)) continue;
        findings.add(shared);
        for (const result of shared.results) members.add(result);
      }
    }
    for (const result of members) done.add(result);
    clusters.push({ findings: [...findings], results: [...members] });
  }
  return clusters;
}

export function namesOf(results: Iterable<ToolResult>): string[] {
  return [...results].map(({ tool }) => tool.name);
}
