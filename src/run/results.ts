import { isError, RULES, type Finding, type Verdict } from '../analyze/finding.js';
import type { Header } from '../analyze/schema.js';
import type { Splice } from '../languages/edits.js';
import type { Edit, InputError, Place, Tool } from '../languages/language.js';
import type { IgnoreComment } from '../contract/comments.js';
import type { Write } from './ledger.js';
import type { Fix, Refusal } from '../rewrite/types.js';

/** Every place in a result is in the text as it was first read. */
export type Placed<T> = T & { readonly place: Place };

/** What is reported of a fix. A run that kept every rewritten schema would spend its time on memory. */
export type FixSummary = Pick<Fix, 'steps' | 'headers'> & {
  /** Its own edits, where no other tool's fix shares them. In source, `choose` gives one tool's. */
  readonly edits?: readonly Edit[];
};

export type Outcome =
  /** The fix is spelled and proved, short of the compiler. It has not been made. */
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
  /** Only a tool that was understood and has an error that a fix could mend has one. */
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

/** `tool` names a tool that it is about, and that is not among the run's. */
export type LooseFinding = Placed<Finding> & { readonly tool?: string };

export interface RunResult {
  readonly tools: readonly ToolResult[];
  /** The findings that belong to no one tool. */
  readonly findings: readonly LooseFinding[];
  readonly errors: readonly InputError[];
  readonly patches: readonly Patch[];
  /** Every place that writes the annotation, whether or not a tool accounts for it. */
  readonly writes: readonly Write[];
  /** Files that seem to register tools, and that no annotation can reach. */
  readonly passedOver: readonly string[];
  readonly comments: readonly IgnoreComment[];
  /** How many findings an ignore has excused. They are in no list above. */
  readonly ignored: number;
  /** The server that gave the verdicts, if one did. */
  readonly server?: { readonly label: string; readonly revision: string };
}

export const EMPTY_RESULT: RunResult = {
  tools: [],
  findings: [],
  errors: [],
  patches: [],
  writes: [],
  passedOver: [],
  comments: [],
  ignored: 0,
};

export function verdictAfter({ verdict, outcome }: ToolResult): Verdict {
  return outcome?.kind === 'fixed' ? 'conforms' : verdict;
}

/** The same for the tools that one `tools/list` reply holds. */
export function listOf({ tool }: ToolResult): string {
  return tool.list ?? tool.place.file;
}

/** Whether a tool's fix, if it has one, puts an end to this finding. */
export function isMendable({ rule }: Finding, tool: Tool): boolean {
  if (rule === 'list-rejected') return !tool.unlistable;
  return RULES[rule].clause !== undefined || rule === 'missing-header' || rule === 'wrong-header';
}

/** The findings that a tool still has after any fix. */
export function findingsAfter({ tool, findings, outcome }: ToolResult): readonly Placed<Finding>[] {
  return outcome?.kind === 'fixed' ? findings.filter((one) => !isMendable(one, tool)) : findings;
}

/** With `strict`, a warning fails the run as an error does. */
export function exitCode({ tools, findings, errors }: RunResult, strict = false): 0 | 1 | 2 {
  if (errors.length > 0) return 2;
  const fails = (one: Finding): boolean => strict || isError(one);
  const stillFails = (result: ToolResult): boolean =>
    result.findings.length > 0 && findingsAfter(result).some(fails);
  return findings.some(fails) || tools.some(stillFails) ? 1 : 0;
}

/** The result as if these patches had not been made. */
export function withoutPatches<T extends Pick<RunResult, 'tools' | 'patches'>>(
  result: T,
  patches: readonly Patch[],
): T {
  if (patches.length === 0) return result;
  const unfixed = new Set(patches.flatMap(({ tools }) => tools));
  return {
    ...mapFixed(result, (outcome, tool) =>
      unfixed.has(tool) ? { kind: 'fixable', fix: outcome.fix } : outcome,
    ),
    patches: result.patches.filter((patch) => !patches.includes(patch)),
  };
}

export function mapFixed<T extends Pick<RunResult, 'tools'>>(
  result: T,
  change: (outcome: Outcome & { kind: 'fixed' }, tool: Tool) => Outcome,
): T {
  const tools = result.tools.map((each) =>
    each.outcome?.kind === 'fixed' ? { ...each, outcome: change(each.outcome, each.tool) } : each,
  );
  return { ...result, tools };
}
