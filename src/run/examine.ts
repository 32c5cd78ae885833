import { analyze, countOutOfScope } from '../analyze/analyze.js';
import { finding, type Finding } from '../analyze/finding.js';
import { appendPointer } from '../analyze/pointer.js';
import type { ReadTool, Tool } from '../languages/language.js';
import { plan } from '../rewrite/plan.js';
import type { FixOptions } from '../rewrite/types.js';
import type { Outcome, Placed, ToolResult } from './results.js';

/** Diagnoses one tool and, given options, plans its fix. Throws a `LimitError` for a schema past the limits. */
export function examine(tool: Tool, options: FixOptions | undefined): ToolResult {
  const lost = (tool.lost ?? []).map(({ message, place }) => ({
    ...finding('lost-annotation', message, ''),
    place,
  }));
  if (tool.kind === 'unknown') {
    const unreadable = { ...finding('unreadable-source', tool.reason, ''), place: tool.cause };
    return {
      tool,
      verdict: 'unknown',
      findings: [unreadable, ...lost],
      headers: [],
      outOfScope: 0,
    };
  }

  const outOfScope = countOutOfScope(tool.outputSchema);
  const analysis = analyze(tool.schema, (pointer) => tool.literal?.(pointer));
  const { verdict, headers } = analysis;
  const findings = [...analysis.findings.map((each) => placed(tool, each)), ...lost];
  if (verdict === 'conforms' || !options) return { tool, verdict, findings, headers, outOfScope };

  const planned = plan(tool.schema, options, tool.host, analysis);
  const outcome: Outcome =
    planned.kind === 'fix'
      ? { kind: 'fixable', fix: planned }
      : {
          kind: 'refused',
          refusals:
            planned.kind === 'refused' ? planned.refusals.map((each) => placed(tool, each)) : [],
        };
  return { tool, verdict, findings, headers, outOfScope, outcome };
}

function placed<T extends Pick<Finding, 'pointer' | 'keyword'>>(
  tool: ReadTool,
  item: T,
): Placed<T> {
  const { pointer, keyword } = item;
  return { ...item, place: tool.locate(keyword ? appendPointer(pointer, keyword) : pointer) };
}
