import { append } from '../collections.js';
import { LimitError } from '../analyze/limits.js';
import { InputError, type Input, type Language, type Workspace } from '../languages/language.js';
import type { FixOptions } from '../rewrite/types.js';
import { applyApart } from './apply-apart.js';
import { applyTogether } from './apply-together.js';
import { diagnose, prescribe } from './diagnose.js';
import { fixable } from './jobs.js';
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
  let { plans = Infinity } = options;

  for (const tool of tools) {
    if (results.length % 64 === 0) options.onProgress?.(results.length, tools.length);
    try {
      const { result, analysis } = diagnose(tool);
      if (tool.kind === 'unknown' || !analysis || result.verdict === 'conforms' || plans-- <= 0) {
        results.push(result);
        continue;
      }
      const fix = prescribe(tool, analysis, options);
      if (fix.kind === 'fix' && applier && !faulty.has(tool.place.file))
        await applier.add({ tool, fix });
      results.push(withOutcome(result, fix.kind === 'fix' ? fixable(fix) : fix));
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      const { file, offset } = tool.place;
      if (!faulty.has(file))
        errors.push(new InputError(`A schema of ${tool.name} is ${error.message}.`, file, offset));
      faulty.add(file);
    }
  }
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
  return {
    tools: parts.flatMap(({ tools }) => tools),
    errors: parts.flatMap(({ errors }) => errors),
    patches: parts.flatMap(({ patches }) => patches),
  };
}
