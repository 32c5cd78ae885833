import { analyze, countOutOfScope, type Analysis } from './analyze/analyze.js';
import type { Finding, Verdict } from './analyze/finding.js';
import { isObject, own, SCHEMA_KEYS, type Header, type Schema } from './analyze/schema.js';
import { JSON_HOST, plan } from './rewrite/plan.js';
import { disprove } from './rewrite/proof.js';
import type { FixOptions, Refusal, Step } from './rewrite/types.js';

export type ToolDefinition =
  | { readonly name?: string; readonly inputSchema: object }
  | { readonly name?: string; readonly input_schema: object };

export interface CheckResult {
  readonly name: string | undefined;
  readonly verdict: Verdict;
  readonly findings: readonly Finding[];
  /** What clients send. A tool that does not conform sends nothing. */
  readonly headers: readonly Header[];
  /** The number of annotations in the output schema, where they mean nothing. */
  readonly outOfScope: number;
}

/** The fields of `CheckResult` describe `tool`, so after a fix they are its proof. */
export interface FixResult<Tool> extends CheckResult {
  readonly status: 'unchanged' | 'fixed' | 'refused';
  /** A copy if it was fixed, and otherwise the very object that was given. */
  readonly tool: Tool;
  readonly steps: readonly Step[];
  readonly refusals: readonly Refusal[];
}

/** Throws a `TypeError` for what is not a tool, and a `LimitError` for a schema past the limits. */
export function checkTool(tool: ToolDefinition): CheckResult {
  return describe(tool, analyze(inputSchemaOf(tool).schema));
}

export function checkTools(tools: readonly ToolDefinition[]): CheckResult[] {
  return tools.map((tool) => checkTool(tool));
}

/** Rewrites a tool only if it then conforms. Throws as `checkTool` does. */
export function fixTool<Tool extends ToolDefinition>(
  tool: Tool,
  options: FixOptions = {},
): FixResult<Tool> {
  const { key, schema } = inputSchemaOf(tool);
  const analysis = analyze(schema);
  const planned = plan(schema, options, JSON_HOST, analysis);
  const left = { ...describe(tool, analysis), tool, steps: [] };
  if (planned.kind === 'conforms') return { ...left, status: 'unchanged', refusals: [] };
  if (planned.kind === 'refused') return { ...left, status: 'refused', refusals: planned.refusals };

  // A client gets the schema as JSON, so that is the form that is proved and returned.
  const after = JSON.parse(JSON.stringify(planned.schema)) as Schema;
  const problem = disprove(schema, { ...planned, schema: after }, after, JSON_HOST);
  if (problem !== undefined) {
    const reason = `The rewrite did not pass the proof: ${problem}.`;
    return {
      ...left,
      status: 'refused',
      refusals: [{ pointer: '', reason, remedy: 'Make the change by hand.' }],
    };
  }
  const fixed = { ...tool, [key]: after };
  return { ...checkTool(fixed), status: 'fixed', tool: fixed, steps: planned.steps, refusals: [] };
}

export function fixTools<Tool extends ToolDefinition>(
  tools: readonly Tool[],
  options: FixOptions = {},
): FixResult<Tool>[] {
  return tools.map((tool) => fixTool(tool, options));
}

function describe(tool: ToolDefinition, { verdict, findings, headers }: Analysis): CheckResult {
  const outOfScope = countOutOfScope(own(tool, 'outputSchema') ?? own(tool, 'output_schema'));
  return { name: tool.name, verdict, findings: [...findings], headers: [...headers], outOfScope };
}

function inputSchemaOf(tool: unknown): { key: string; schema: Schema } {
  for (const key of SCHEMA_KEYS) {
    const schema = isObject(tool) && tool[key];
    if (isObject(schema)) return { key, schema };
  }
  throw new TypeError('A tool must be an object whose inputSchema or input_schema is an object.');
}
