import { finding } from '../analyze/finding.js';
import { groupByLanguage } from '../languages/index.js';
import type { Input, Workspace } from '../languages/language.js';
import type { RunResult } from './results.js';
import { run, type RunOptions } from './run.js';

/** A run over files of any languages. */
export async function examine(
  inputs: readonly Input[],
  workspace: Workspace,
  options: RunOptions = {},
): Promise<RunResult> {
  const result = await run(await groupByLanguage(inputs, workspace), workspace, options);
  const failed = new Set(result.errors.map(({ file }) => file));
  const unread = inputs.flatMap(({ file }) => {
    const fault = failed.has(file) ? undefined : workspace.fault(file);
    if (fault === undefined) return [];
    const message = `${fault} Leave it out with --exclude, or check the running server with --stdio or --url.`;
    return { ...finding('unaccounted', message, ''), place: { file, offset: 0, end: 0 } };
  });
  return { ...result, findings: [...result.findings, ...unread] };
}
