import { analyze, countOutOfScope, type Analysis } from './analyze/analyze.js';
import { isError, type Finding, type Verdict } from './analyze/finding.js';
import { countAnnotationKeys } from './analyze/limits.js';
import { checkListable } from './analyze/rules/listable.js';
import { isObject, own, SCHEMA_KEYS, type Header, type Schema } from './analyze/schema.js';
import { checkContract, type Contract } from './contract/contract.js';
import { excusesFor } from './contract/ignores.js';
import { checkWanted, wantedBy } from './contract/rules.js';
import { JSON_HOST, plan } from './rewrite/plan.js';
import { sameHeaders } from './rewrite/proof.js';
import { wordRemedy, type Controls } from './rewrite/remedy.js';
import type { FixOptions as PlanOptions, Host, Refusal, Step } from './rewrite/types.js';

export interface CheckOptions {
  /** The headers that arguments must send, and the findings to excuse, as in mcp-header-fix.json. */
  readonly contract?: Contract;
}

export type FixOptions = CheckOptions & Omit<PlanOptions, 'wanted' | 'listed'>;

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

/** A tool with all that is found in it by itself. */
interface Examined<Tool> {
  readonly tool: Tool;
  readonly key: string;
  readonly schema: Schema;
  readonly analysis: Analysis;
  readonly findings: readonly Finding[];
}

const OPTIONS: Controls = {
  allow: ({ unsafe, inexact }) =>
    `Call it ${[unsafe && 'with the option unsafe', inexact && 'without the option exact'].filter(Boolean).join(' and ')}`,
  keep: (header, path) => `the option keep: ${JSON.stringify({ [header]: path })}`,
  strip: 'the option stripUnfixable',
};

/**
 * Throws a `TypeError` for what is not a tool, a `ContractError` for a slip in the contract, and a
 * `LimitError` for a schema past the limits.
 */
export function checkTool<Tool extends ToolDefinition>(
  tool: Tool,
  options: CheckOptions = {},
): CheckResult {
  return checkTools([tool], options)[0] as CheckResult;
}

/** The tools are taken for one list, which a client accepts or rejects as a whole. */
export function checkTools<Tool extends ToolDefinition>(
  tools: readonly Tool[],
  { contract = {} }: CheckOptions = {},
): CheckResult[] {
  return examineList(tools, contract).map((examined) => describe(examined, contract));
}

/** Rewrites a tool only if it then conforms and meets the contract. Throws as `checkTool` does. */
export function fixTool<Tool extends ToolDefinition>(
  tool: Tool,
  options: FixOptions = {},
): FixResult<Tool> {
  return fixTools([tool], options)[0] as FixResult<Tool>;
}

export function fixTools<Tool extends ToolDefinition>(
  tools: readonly Tool[],
  options: FixOptions = {},
): FixResult<Tool>[] {
  return fixFor(JSON_HOST, tools, options);
}

export function fixFor<Tool extends ToolDefinition>(
  host: Host,
  tools: readonly Tool[],
  options: FixOptions,
): FixResult<Tool>[] {
  return examineList(tools, options.contract ?? {}).map((each) => fix(each, host, options));
}

function fix<Tool extends ToolDefinition>(
  examined: Examined<Tool>,
  host: Host,
  { contract = {}, ...options }: FixOptions,
): FixResult<Tool> {
  const { tool, key, schema, analysis } = examined;
  const checked = describe(examined, contract);
  const left = (refusals: readonly Refusal[]): FixResult<Tool> => ({
    status: refusals.length > 0 ? 'refused' : 'unchanged',
    tool,
    steps: [],
    refusals: refusals.map((each) => ({ ...each, remedy: wordRemedy(each, OPTIONS) })),
    ...checked,
  });
  if (!checked.findings.some(isError)) return left([]);

  const excused = examined.findings.filter((one) => !checked.findings.includes(one));
  const wanted = wantedBy(contract).filter(
    ({ name }) => !excused.some(({ header }) => header === name),
  );
  const listed = checked.findings.some(({ rule }) => rule === 'list-rejected');
  const planned = plan(schema, { ...options, wanted, listed }, host, analysis);
  if (planned.kind !== 'fix') return left(planned.kind === 'refused' ? planned.refusals : []);

  const fixed = { ...tool, [key]: planned.schema };
  const after = describe(examine(fixed, key, planned.schema, contract), contract);
  if (after.verdict === 'conforms' && sameHeaders(after.headers, planned.headers))
    return { status: 'fixed', tool: fixed, steps: planned.steps, refusals: [], ...after };
  const reason = 'The rewrite did not pass the proof: it would not send the planned headers.';
  return left([{ kind: 'proof', pointer: '', reason, remedy: 'Make the change by hand.' }]);
}

function examineList<Tool>(tools: readonly Tool[], contract: Contract): Examined<Tool>[] {
  if (!Array.isArray(tools)) {
    throw new TypeError(
      'Tools must be given as an array, such as the "tools" of a tools/list result.',
    );
  }
  checkContract(contract);
  const list = (tools as readonly Tool[]).map((tool) => {
    const { key, schema } = inputSchemaOf(tool);
    return examine(tool, key, asSent(schema, contract), contract);
  });
  // A list that is lost matters here only if a header is wanted from it.
  if (!list.some(({ analysis, findings }) => analysis.headers.length > 0 || findings.some(isError)))
    return list;
  return list.map((each) => {
    const fault = checkListable(each.schema);
    return fault ? { ...each, findings: [...each.findings, fault] } : each;
  });
}

/** A client gets a schema as JSON, so one that may have to be fixed is judged in that form. */
function asSent(schema: Schema, { headers }: Contract): Schema {
  const isPlain = countAnnotationKeys(schema) === 0 && !headers && !checkListable(schema);
  return isPlain ? schema : (JSON.parse(JSON.stringify(schema)) as Schema);
}

function examine<Tool>(
  tool: Tool,
  key: string,
  schema: Schema,
  contract: Contract,
): Examined<Tool> {
  const analysis = analyze(schema);
  const findings = [...analysis.findings, ...checkWanted(schema, wantedBy(contract))];
  return { tool, key, schema, analysis, findings };
}

function describe(
  { tool, analysis, findings }: Examined<ToolDefinition>,
  { ignore = [] }: Contract,
): CheckResult {
  return {
    name: tool.name,
    verdict: analysis.verdict,
    findings: findings.filter((one) => excusesFor(one, tool.name, ignore).length === 0),
    headers: [...analysis.headers],
    outOfScope: countOutOfScope(own(tool, 'outputSchema') ?? own(tool, 'output_schema')),
  };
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
