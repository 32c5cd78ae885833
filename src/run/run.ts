import { append } from '../collections.js';
import type { Analysis } from '../analyze/analyze.js';
import { LimitError } from '../analyze/limits.js';
import {
  InputError,
  type Input,
  type Language,
  type ReadTool,
  type Workspace,
} from '../languages/language.js';
import type { FixOptions } from '../rewrite/types.js';
import { applyApart } from './apply-apart.js';
import { applyTogether } from './apply-together.js';
import { diagnose, prescribe } from './diagnose.js';
import { fixable, type Job } from './jobs.js';
import { withOutcome, withoutPatches, type RunResult, type ToolResult } from './results.js';

export interface RunOptions extends FixOptions {
  /** Also spell and prove the fixes. Nothing is written: the result has the patches. */
  readonly fix?: boolean;
  /** Plan for only so many of the tools that do not conform. */
  readonly plans?: number;
  /** Why a file may not be edited, if it may not. */
  readonly forbids?: (file: string) => string | undefined;
  /** Called now and then, with how many of how many have been examined. */
  readonly onProgress?: (done: number, total: number) => void;
}

/** A tool that does not conform, and the index of its result. */
interface Broken {
  readonly tool: ReadTool;
  readonly analysis: Analysis;
  readonly result: ToolResult;
  readonly index: number;
}

/** So many tools go through each stage together, while the processor has its code at hand. */
const GROUP = 16;

/** Takes one language's files from text to findings and, if asked, to proved patches. */
export async function runLanguage(
  language: Language,
  inputs: readonly Input[],
  workspace: Workspace,
  options: RunOptions = {},
): Promise<RunResult> {
  const { tools, errors: unreadable } = await language.read(inputs, workspace);
  const { forbids = () => undefined } = options;
  const apply = tools.every((tool) => 'reread' in tool) ? applyApart : applyTogether;
  const applier = options.fix ? apply({ language, inputs, workspace, tools, forbids }) : undefined;
  const errors = [...unreadable];
  const faulty = new Set(errors.map(({ file }) => file));
  const results: ToolResult[] = [];
  const waiting: Broken[] = [];
  let { plans = Infinity } = options;

  const treatWaiting = async (): Promise<void> => {
    const group = waiting.splice(0);
    const jobs: Job[] = [];
    for (const { tool, analysis, result, index } of group) {
      const fix = prescribe(tool, analysis, options);
      results[index] = withOutcome(result, fix.kind === 'fix' ? fixable(fix) : fix);
      if (fix.kind === 'fix' && !faulty.has(tool.place.file)) jobs.push({ tool, fix });
    }
    await applier?.add(jobs);
    for (const { tool } of group) tool.release?.();
  };

  for (const tool of tools) {
    if (results.length % 64 === 0) options.onProgress?.(results.length, tools.length);
    try {
      const { result, analysis } = diagnose(tool);
      const index = results.push(result) - 1;
      if (tool.kind === 'unknown' || !analysis) continue;
      if (result.verdict === 'conforms' || plans-- <= 0) tool.release?.();
      else waiting.push({ tool, analysis, result, index });
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      const { file, offset } = tool.place;
      if (!faulty.has(file))
        errors.push(new InputError(`A schema of ${tool.name} is ${error.message}.`, file, offset));
      faulty.add(file);
    }
    if (waiting.length === GROUP) await treatWaiting();
  }
  await treatWaiting();
  if (!applier) return { tools: results, errors, patches: [] };

  const { outcomes, patches } = await applier.finish();
  const settled = results.map((result) => {
    const outcome = result.outcome && outcomes.get(result.tool);
    return outcome ? withOutcome(result, outcome) : result;
  });
  // A file with an error in it is reported as far as it can be, and never written.
  const barred = patches.filter(({ changes }) => changes.some(({ file }) => faulty.has(file)));
  return withoutPatches({ tools: settled, errors, patches }, barred);
}

/** Runs each language over its own files. */
export async function run(
  inputs: readonly Input[],
  languageOf: (file: string) => { load(): Promise<Language> },
  workspace: Workspace,
  options: RunOptions = {},
): Promise<RunResult> {
  const byLanguage = new Map<ReturnType<typeof languageOf>, Input[]>();
  for (const input of inputs) append(byLanguage, languageOf(input.file), input);
  const parts: RunResult[] = [];
  for (const [language, own] of byLanguage) {
    parts.push(await runLanguage(await language.load(), own, workspace, options));
  }
  if (parts.length === 1) return parts[0] as RunResult;
  return {
    tools: parts.flatMap(({ tools }) => tools),
    errors: parts.flatMap(({ errors }) => errors),
    patches: parts.flatMap(({ patches }) => patches),
  };
}
