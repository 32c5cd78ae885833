import { analyze, countOutOfScope, type Analysis } from './analyze/analyze.js';
import type { Finding, Verdict } from './analyze/finding.js';
import { isObject, own, SCHEMA_KEYS, type Header, type Schema } from './analyze/schema.js';
import { JSON_HOST, plan } from './rewrite/plan.js';
import { disprove } from './rewrite/proof.js';
import { wordRemedy, type Controls } from './rewrite/remedy.js';
import type { FixOptions, Host, Refusal, Step } from './rewrite/types.js';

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

const OPTIONS: Controls = {
  allow: ({ unsafe, inexact }) =>
    `Call it ${[unsafe && 'with the option unsafe', inexact && 'without the option exact'].filter(Boolean).join(' and ')}`,
  keep: (header, path) => `the option keep: ${JSON.stringify({ [header]: path })}`,
  strip: 'the option stripUnfixable',
};

/** Throws a `TypeError` for what is not a tool, and a `LimitError` for a schema past the limits. */
export function checkTool<Tool extends ToolDefinition>(tool: Tool): CheckResult {
  return describe(tool, analyze(inputSchemaOf(tool).schema));
}

export function checkTools<Tool extends ToolDefinition>(tools: readonly Tool[]): CheckResult[] {
  return listOfTools(tools).map((tool) => checkTool(tool));
}

/** Rewrites a tool only if it then conforms. Throws as `checkTool` does. */
export function fixTool<Tool extends ToolDefinition>(
  tool: Tool,
  options: FixOptions = {},
): FixResult<Tool> {
  return fixFor(JSON_HOST, tool, options);
}

export function fixTools<Tool extends ToolDefinition>(
  tools: readonly Tool[],
  options: FixOptions = {},
): FixResult<Tool>[] {
  return listOfTools(tools).map((tool) => fixTool(tool, options));
}

export function fixFor<Tool extends ToolDefinition>(
  host: Host,
  tool: Tool,
  options: FixOptions,
): FixResult<Tool> {
  const checked = checkTool(tool);
  const left = (refusals: readonly Refusal[]): FixResult<Tool> => ({
    status: refusals.length > 0 ? 'refused' : 'unchanged',
    tool,
    steps: [],
    refusals: refusals.map((each) => ({ ...each, remedy: wordRemedy(each, OPTIONS) })),
    ...checked,
  });
  if (checked.verdict === 'conforms' && !options.wanted) return left([]);

  // A client gets the schema as JSON, so that is the form that is fixed.
  const { key, schema: given } = inputSchemaOf(tool);
  const schema = JSON.parse(JSON.stringify(given)) as Schema;
  const planned = plan(schema, options, host);
  if (planned.kind !== 'fix') return left(planned.kind === 'refused' ? planned.refusals : []);
  const problem = disprove(schema, planned, planned.schema, host);
  if (problem !== undefined) {
    const reason = `The rewrite did not pass the proof: ${problem}.`;
    return left([{ kind: 'proof', pointer: '', reason, remedy: 'Make the change by hand.' }]);
  }
  const fixed = { ...tool, [key]: planned.schema };
  return { status: 'fixed', tool: fixed, steps: planned.steps, refusals: [], ...checkTool(fixed) };
}

function listOfTools<Tool>(tools: readonly Tool[]): readonly Tool[] {
  if (Array.isArray(tools)) return tools;
  throw new TypeError(
    'Tools must be given as an array, such as the "tools" of a tools/list result.',
  );
}

function describe(tool: ToolDefinition, { verdict, findings, headers }: Analysis): CheckResult {
  const outOfScope = countOutOfScope(own(tool, 'outputSchema') ?? own(tool, 'output_schema'));
  return { name: tool.name, verdict, findings: [...findings], headers: [...headers], outOfScope };
}

function inputSchemaOf(tool: unknown): { key: string; schema: Schema } {
  for (const key of SCHEMA_KEYS) {
    const schema = isObject(tool) && tool[key];
    if (!isObject(schema)) continue;
    if (!isValidator(schema) && !Object.values(schema).some(isValidator)) return { key, schema };
    throw new TypeError(`${key} must be a JSON Schema. Convert it first, as z.toJSONSchema does.`);
  }
  throw new TypeError('A tool must be an object whose inputSchema or input_schema is an object.');
}

/** A zod schema or the like. The JSON Schema that zod makes has `~standard` too, but hidden. */
function isValidator(value: unknown): boolean {
  if (!isObject(value) || !('~standard' in value)) return false;
  return '_def' in value || '_zod' in value || Object.keys(value).includes('~standard');
}
