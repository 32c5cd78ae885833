import { append } from '../analyze/graph.js';
import { LimitError } from '../analyze/limits.js';
import {
  InputError,
  type Input,
  type Language,
  type Tool,
  type Workspace,
} from '../languages/language.js';
import type { FixOptions } from '../rewrite/types.js';
import { applyApart } from './apply-apart.js';
import { applyTogether } from './apply-together.js';
import { examine } from './examine.js';
import type { Job } from './jobs.js';
import type { RunResult, ToolResult } from './results.js';

export interface RunOptions extends FixOptions {
  /** Also spell and prove the fixes. Nothing is written: the result has the patches. */
  readonly fix?: boolean;
  /** Plan for only so many of the tools that do not conform. */
  readonly plans?: number;
  /** Why a file may not be edited, if it may not. */
  readonly forbids?: (file: string) => string | undefined;
  /** Called for each tool, with how many of how many have been examined. */
  readonly onProgress?: (done: number, total: number) => void;
}

/** Takes one language's files from text to findings and, if asked, to proved patches. */
export async function runLanguage(
  language: Language,
  inputs: readonly Input[],
  workspace: Workspace,
  options: RunOptions = {},
): Promise<RunResult> {
  const reading = await language.read(inputs, workspace);
  const { results, errors: pastLimits } = examineAll(reading.tools, options);
  const errors = [...reading.errors, ...pastLimits];

  // A file with an error in it is reported as far as it can be, and never written.
  const faulty = new Set(errors.map(({ file }) => file));
  const jobs: Job[] = [];
  for (const { tool, outcome } of results) {
    if (tool.kind === 'read' && outcome?.kind === 'fixable' && !faulty.has(tool.place.file))
      jobs.push({ tool, fix: outcome.fix });
  }
  if (!options.fix || jobs.length === 0) return { tools: results, errors, patches: [] };

  const apply = jobs.every(({ tool }) => tool.reread !== undefined) ? applyApart : applyTogether;
  const { forbids = () => undefined } = options;
  const { outcomes, patches } = await apply({
    language,
    inputs,
    workspace,
    tools: reading.tools,
    jobs,
    forbids,
  });
  const tools = results.map((result) => {
    const outcome = outcomes.get(result.tool);
    return outcome ? { ...result, outcome } : result;
  });
  return { tools, errors, patches };
}

/** Gives one error for each file that has a schema past the limits. */
function examineAll(
  tools: readonly Tool[],
  options: RunOptions,
): { results: ToolResult[]; errors: InputError[] } {
  const results: ToolResult[] = [];
  const errors = new Map<string, InputError>();
  let { plans = Infinity } = options;
  for (const tool of tools) {
    try {
      const result = examine(tool, plans > 0 ? options : undefined);
      if (result.outcome) plans--;
      results.push(result);
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      const { file, offset } = tool.place;
      const message = `A schema of ${tool.name} is ${error.message}.`;
      if (!errors.has(file)) errors.set(file, new InputError(message, file, offset));
    }
    options.onProgress?.(results.length, tools.length);
  }
  return { results, errors: [...errors.values()] };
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
