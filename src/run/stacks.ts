import { finding, type Finding, type Rule } from '../analyze/finding.js';
import { isAnnotated } from './diagnose.js';
import type { Placed, ToolResult } from './results.js';

/** A warning for each thing that is wrong with a stack, at the first annotated tool on it. */
export function warnOfStacks(results: readonly ToolResult[]): Placed<Finding>[] {
  const warnings = new Map<string, Placed<Finding>>();
  for (const result of results) {
    const { stack } = result.tool;
    if (!stack || !isAnnotated(result)) continue;
    const warn = (rule: Rule, message: string | undefined): void => {
      if (message === undefined || warnings.has(message)) return;
      const { place } = result.tool;
      warnings.set(message, { ...finding(rule, message, ''), severity: 'warning', place });
    };
    warn('old-revision', stack.sendsNoHeaders);
    warn('untested-version', stack.untested);
  }
  return [...warnings.values()];
}
