import { isError } from '../analyze/finding.js';
import { LimitError } from '../analyze/limits.js';
import type { IgnoreComment } from '../contract/comments.js';
import type { Contract } from '../contract/contract.js';
import { excusesFor, type Excuse } from '../contract/ignores.js';
import { wantedBy } from '../contract/rules.js';
import { InputError, type Tool } from '../languages/language.js';
import { plan } from '../rewrite/plan.js';
import type { FixOptions } from '../rewrite/types.js';
import { applyApart } from './apply-apart.js';
import { applyTogether } from './apply-together.js';
import { diagnose, isAnnotated, listFault, placed, type Diagnosis } from './diagnose.js';
import type { Applier, Batch } from './jobs.js';
import {
  isMendable,
  listOf,
  withoutPatches,
  type Outcome,
  type RunResult,
  type ToolResult,
} from './results.js';

export interface TreatOptions extends Omit<FixOptions, 'wanted' | 'listed'> {
  readonly contract?: Contract;
  /**
   * The patches are to be written or shown, so the compiler joins the proof and their tools count as
   * fixed. Without it they are fixable. A run itself writes nothing.
   */
  readonly fix?: boolean;
  /** The options of this one tool's fix, laid over the run's. Undefined asks for no fix of it. */
  readonly choose?: (result: ToolResult) => FixOptions | undefined;
  readonly comments: readonly IgnoreComment[];
  /** Called now and then, with how many of how many have been examined. */
  readonly onProgress?: (done: number, total: number) => void;
}

export type Treated = Pick<RunResult, 'tools' | 'errors' | 'patches'>;

/** Takes one language's tools, one at a time, through analysis, plan, spelling and proof. */
export async function treatTools(
  tools: readonly Tool[],
  batch: Batch,
  options: TreatOptions,
): Promise<Treated> {
  const applier = (tools.every((tool) => 'reread' in tool) ? applyApart : applyTogether)(batch);
  const errors = [...batch.reading.errors];
  const faulty = new Set(errors.map(({ file }) => file));
  const results: ToolResult[] = [];
  const wanted = wantedBy(options.contract ?? {});
  const excuses = [...(options.contract?.ignore ?? []), ...options.comments];
  const planning = { ...options, wanted };
  const treat = async (diagnosis: Diagnosis): Promise<ToolResult> => {
    const { result } = diagnosis;
    const outcome = await prescribe(diagnosis, applier, planning, excuses);
    if (result.tool.kind === 'read') result.tool.release?.();
    return outcome ? withOutcome(result, outcome) : result;
  };

  /** By the index of their results. Whether their fault matters shows only when their list is read. */
  const unlistable = new Map<number, Diagnosis>();
  for (const tool of tools) {
    if (results.length % 64 === 0) options.onProgress?.(results.length, tools.length);
    try {
      const diagnosis = diagnose(tool, wanted);
      const { result } = diagnosis;
      if (listFault(tool)) unlistable.set(results.push(result) - 1, diagnosis);
      else
        results.push(
          diagnosis.analysis || result.findings.length > 0 ? await treat(diagnosis) : result,
        );
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      const { file, offset } = tool.place;
      if (!faulty.has(file))
        errors.push(new InputError(`A schema of ${tool.name} is ${error.message}.`, file, offset));
      faulty.add(file);
    }
  }
  const annotated = new Set(unlistable.size > 0 ? results.filter(isAnnotated).map(listOf) : []);
  for (const [index, { result, analysis }] of unlistable) {
    const fault = annotated.has(listOf(result)) && listFault(result.tool);
    const findings = fault ? [...result.findings, fault] : result.findings;
    results[index] = await treat({ result: { ...result, findings }, analysis });
  }

  const { outcomes, patches } = await applier.finish();
  const settled = results.map((result) => {
    const outcome = outcomes.get(result.tool);
    return outcome ? withOutcome(result, options.fix ? outcome : asOffer(outcome)) : result;
  });
  // A file with an error in it is reported as far as it can be, and never written.
  const barred = patches.filter(({ changes }) => changes.some(({ file }) => faulty.has(file)));
  return withoutPatches({ tools: settled, errors, patches }, barred);
}

/** Plans the tool's fix and hands it on. Gives an outcome only if there is no plan to be had. */
async function prescribe(
  { result, analysis }: Diagnosis,
  applier: Applier,
  options: TreatOptions & FixOptions,
  excuses: readonly Excuse[],
): Promise<Outcome | undefined> {
  const { tool, findings } = result;
  const due = findings.filter(
    (one) =>
      isError(one) && isMendable(one, tool) && excusesFor(one, tool.name, excuses).length === 0,
  );
  if (tool.kind !== 'read' || due.length === 0) return undefined;
  const own = options.choose ? options.choose({ ...result, findings: due }) : {};
  if (!own && 'reread' in tool) return undefined;

  const excused = findings.filter((one) => !due.includes(one)).map(({ header }) => header);
  const wanted = options.wanted?.filter(({ name }) => !excused.includes(name));
  const listed = due.some(({ rule }) => rule === 'list-rejected');
  const planned = plan(
    tool.schema,
    Object.assign({}, options, own, { wanted, listed }),
    tool.host,
    analysis,
  );
  if (planned.kind === 'fix') await applier.add({ tool, fix: planned }, own !== undefined);
  if (planned.kind !== 'refused' || !own) return undefined;
  return { kind: 'refused', refusals: planned.refusals.map((each) => placed(tool, each)) };
}

function withOutcome(result: ToolResult, outcome: Outcome): ToolResult {
  const { tool, verdict, findings, headers, outOfScope } = result;
  return { tool, verdict, findings, headers, outOfScope, outcome };
}

function asOffer(outcome: Outcome): Outcome {
  return outcome.kind === 'fixed' ? { kind: 'fixable', fix: outcome.fix } : outcome;
}
