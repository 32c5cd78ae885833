import type { Finding, Verdict } from '../analyze/finding.js';
import type { Header } from '../analyze/schema.js';
import type { Splice } from '../languages/edits.js';
import type { InputError, Place, Tool } from '../languages/language.js';
import type { Fix, Refusal } from '../rewrite/types.js';

/** Every place in a result is in the text as it was first read. */
export type Placed<T> = T & { readonly place: Place };

/** What is reported of a fix. A run that kept every rewritten schema would spend its time on memory. */
export type FixSummary = Pick<Fix, 'steps' | 'headers'>;

export type Outcome =
  /** There is a plan. It has not been carried out. */
  | { readonly kind: 'fixable'; readonly fix: FixSummary }
  | { readonly kind: 'fixed'; readonly fix: FixSummary; readonly proof: 'static' | 'server' }
  | { readonly kind: 'refused'; readonly refusals: readonly Placed<Refusal>[] };

export interface ToolResult {
  readonly tool: Tool;
  /** The verdict on the tool as it was read. */
  readonly verdict: Verdict;
  readonly findings: readonly Placed<Finding>[];
  readonly headers: readonly Header[];
  /** The number of annotations in the output schema. */
  readonly outOfScope: number;
  /** Only a tool that was understood and does not conform has one, if a fix was planned for it. */
  readonly outcome?: Outcome;
}

export interface FileChange {
  readonly file: string;
  /** Undefined for a new file. */
  readonly before: string | undefined;
  readonly after: string;
  /** Edits that lead from the one to the other. */
  readonly edits: readonly Splice[];
}

/** Changes that must be written together or not at all, and the tools that they fix. */
export interface Patch {
  readonly changes: readonly FileChange[];
  readonly tools: readonly Tool[];
}

export interface RunResult {
  readonly tools: readonly ToolResult[];
  readonly errors: readonly InputError[];
  readonly patches: readonly Patch[];
}

export function withOutcome(
  { tool, verdict, findings, headers, outOfScope }: ToolResult,
  outcome: Outcome,
): ToolResult {
  return { tool, verdict, findings, headers, outOfScope, outcome };
}

export function verdictAfter({ verdict, outcome }: ToolResult): Verdict {
  return outcome?.kind === 'fixed' ? 'conforms' : verdict;
}

export function exitCode({ tools, errors }: RunResult): 0 | 1 | 2 {
  if (errors.length > 0) return 2;
  return tools.every((result) => verdictAfter(result) === 'conforms') ? 0 : 1;
}

/** The result as if these patches had not been made. */
export function withoutPatches(result: RunResult, patches: readonly Patch[]): RunResult {
  if (patches.length === 0) return result;
  const unfixed = new Set(patches.flatMap(({ tools }) => tools));
  return {
    ...mapFixed(result, (outcome, tool) =>
      unfixed.has(tool) ? { kind: 'fixable', fix: outcome.fix } : outcome,
    ),
    patches: result.patches.filter((patch) => !patches.includes(patch)),
  };
}

export function mapFixed(
  result: RunResult,
  change: (outcome: Outcome & { kind: 'fixed' }, tool: Tool) => Outcome,
): RunResult {
  const tools = result.tools.map((each) =>
    each.outcome?.kind === 'fixed' ? withOutcome(each, change(each.outcome, each.tool)) : each,
  );
  return { ...result, tools };
}
