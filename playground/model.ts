import { json } from '../src/languages/json/index.js';
import { createSources, type Sources } from '../src/report/sources.js';
import type { FixOptions } from '../src/rewrite/types.js';
import type { FileChange, RunResult } from '../src/run/results.js';
import { runLanguage, type RunOptions } from '../src/run/run.js';
import { inMemory } from '../src/run/workspace.js';

const FILE = 'tools.json';

/** What the command line would make of the text in the editor. */
export interface Model extends RunResult {
  readonly sources: Sources;
  /** Undefined if no tool was fixed. */
  readonly change: FileChange | undefined;
  /** The fixed text, checked afresh. Its tools are in the same order. */
  readonly after: RunResult | undefined;
}

export async function examineText(text: string, options: FixOptions): Promise<Model> {
  const result = await run(text, { ...options, fix: true });
  const change = result.patches[0]?.changes[0];
  return {
    ...result,
    sources: createSources(() => text, String),
    change,
    after: change && (await run(change.after, { plans: 0 })),
  };
}

function run(text: string, options: RunOptions): Promise<RunResult> {
  const workspace = inMemory(new Map([[FILE, text]]));
  return runLanguage(json, [{ file: FILE, named: true }], workspace, options);
}
