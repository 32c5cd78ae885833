import { analyze, countOutOfScope, type Analysis } from '../analyze/analyze.js';
import { finding, type Finding } from '../analyze/finding.js';
import { appendPointer } from '../analyze/pointer.js';
import type { ReadTool, Tool } from '../languages/language.js';
import { plan } from '../rewrite/plan.js';
import type { Fix, FixOptions } from '../rewrite/types.js';
import type { Outcome, Placed, ToolResult } from './results.js';

const NONE = [] as const;

/** Diagnoses one tool. Throws a `LimitError` for a schema past the limits. */
export function diagnose(tool: Tool): { result: ToolResult; analysis?: Analysis } {
  const lost =
    tool.lost?.map(({ message, place }) => ({
      ...finding('lost-annotation', message, ''),
      place,
    })) ?? NONE;
  if (tool.kind === 'unknown') {
    const findings = [
      { ...finding('unreadable-source', tool.reason, ''), place: tool.cause },
      ...lost,
    ];
    return { result: { tool, verdict: 'unknown', findings, headers: NONE, outOfScope: 0 } };
  }

  if (tool.plain) {
    const result: ToolResult = {
      tool,
      verdict: 'conforms',
      findings: lost,
      headers: NONE,
      outOfScope: 0,
    };
    return { result };
  }
  const outOfScope = countOutOfScope(tool.outputSchema);
  const analysis = analyze(tool.schema, tool);
  const { verdict, headers } = analysis;
  const findings =
    analysis.findings.length === 0
      ? lost
      : [...analysis.findings.map((each) => placed(tool, each)), ...lost];
  return { result: { tool, verdict, findings, headers, outOfScope }, analysis };
}

/** The fix for a tool that does not conform, or why it has none. */
export function prescribe(tool: ReadTool, analysis: Analysis, options: FixOptions): Fix | Outcome {
  const planned = plan(tool.schema, options, tool.host, analysis);
  if (planned.kind === 'fix') return planned;
  const refusals = planned.kind === 'refused' ? planned.refusals : [];
  return { kind: 'refused', refusals: refusals.map((each) => placed(tool, each)) };
}

function placed<T extends Pick<Finding, 'pointer' | 'keyword'>>(
  tool: ReadTool,
  item: T,
): Placed<T> {
  const { pointer, keyword } = item;
  return { place: tool.locate(keyword ? appendPointer(pointer, keyword) : pointer), ...item };
}
