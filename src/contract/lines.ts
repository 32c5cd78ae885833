import { finding, quote } from '../analyze/finding.js';
import { buildGraph } from '../analyze/graph.js';
import { keyOfName } from '../analyze/rules/unique.js';
import type { Place } from '../languages/language.js';
import { argumentsNamed, rootArgument } from '../rewrite/arguments.js';
import type { LooseFinding, RunResult, ToolResult } from '../run/results.js';
import type { ContractLine } from './contract.js';

/**
 * Which new lines to record. A header that no tool has the argument for, or that every tool is
 * refused, would fail each later check. Beside an argument that is there, another may be for later.
 *
 *     Region=regoin                      // an error, and not kept
 *     Key=api_key                        // refused, and not kept
 *     Region=region Region=site.region   // both kept, with a warning if no tool has site.region
 */
export function sortLines(
  lines: readonly ContractLine[],
  { tools, errors }: RunResult,
  place: Place,
): { kept: ContractLine[]; findings: LooseFinding[] } {
  const taken = lines
    .filter(({ name, path }) => tools.some((one) => !isRefused(one, name) && mayHave(one, path)))
    .map(({ name }) => keyOfName(name));
  const kept = lines.filter(({ name }) => taken.includes(keyOfName(name)));
  const absent = lines.filter(({ path }) => !tools.some((one) => mayHave(one, path)));
  const findings = absent.map((line): LooseFinding => {
    const message = `No tool sends ${quote(line.name)} from ${line.path}, since none has that argument.`;
    const severity = kept.includes(line) ? 'warning' : 'error';
    return { ...finding('unused-header', message, ''), severity, place };
  });
  // The argument may be in what could not be read.
  return { kept, findings: errors.length > 0 ? [] : findings };
}

function isRefused({ outcome, findings }: ToolResult, name: string): boolean {
  return (
    outcome?.kind === 'refused' &&
    findings.some(
      ({ rule, header = '' }) => rule === 'missing-header' && keyOfName(header) === keyOfName(name),
    )
  );
}

function mayHave({ tool }: ToolResult, path: string): boolean {
  if (tool.kind === 'unknown') return true;
  return argumentsNamed(rootArgument(buildGraph(tool.schema)), path).length > 0;
}
