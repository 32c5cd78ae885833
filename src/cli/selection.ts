import { isError } from '../analyze/finding.js';
import { UsageError } from '../errors.js';
import { plural, printable } from '../report/printable.js';
import { formatError } from '../report/text.js';
import { listOf, type LooseFinding, type RunResult, type ToolResult } from '../run/results.js';
import { printFindings, say } from './output.js';
import type { Session } from './session.js';

/** How many names a message lists. */
const SHOWN = 10;

/** Keeps the tools that `--tool` names, and says on standard error what could not be read. */
export function selectTools(
  { sources }: Session,
  result: RunResult,
  name: string | undefined,
): RunResult {
  for (const error of result.errors) process.stderr.write(formatError(error, sources));
  if (name === undefined) return result;
  const tools = result.tools.filter(({ tool }) => tool.name === name);
  const unknown = result.tools.filter((one) => one.verdict === 'unknown' && !tools.includes(one));
  if (tools.length === 0 && result.errors.length === 0) {
    // The tool may well be among these.
    printFindings({ ...result, tools: unknown }, sources);
    const found = result.tools.length > 0 ? `There are: ${listNames(result.tools)}.` : '';
    throw new UsageError(`No tool is named "${name}". ${found || 'None was found.'}`);
  }
  if (unknown.length > 0) {
    const others = plural(unknown.length, 'other tool');
    say(printable(`${others} could not be decided: ${listNames(unknown)}. "check" says why.`));
  }
  return { ...result, tools, findings: [...result.findings, ...siblingFaults(result, tools)] };
}

/** A client that rejects a list for another tool never learns of these. */
function siblingFaults({ tools }: RunResult, selected: readonly ToolResult[]): LooseFinding[] {
  const lists = new Set(selected.map(listOf));
  return tools
    .filter((result) => !selected.includes(result) && lists.has(listOf(result)))
    .flatMap(({ tool, findings }) =>
      findings
        .filter((one) => one.rule === 'list-rejected' && isError(one))
        .map((one) => ({ ...one, message: `${tool.name}: ${one.message}` })),
    );
}

export function listNames(tools: readonly ToolResult[]): string {
  const names = [...new Set(tools.map(({ tool }) => tool.name))];
  const rest = names.length > SHOWN ? ` and ${names.length - SHOWN} more` : '';
  return names.slice(0, SHOWN).join(', ') + rest;
}
