import { json } from '../../src/languages/json/index.js';
import type { FixOptions } from '../../src/rewrite/types.js';
import { runLanguage } from '../../src/run/run.js';
import { inMemory } from '../../src/run/workspace.js';

/** Fixes JSON text in this process, as the command would a named file. */
export async function fixText(text: string, options: FixOptions = {}) {
  const file = 'tools.json';
  const workspace = inMemory(new Map([[file, text]]));
  const result = await runLanguage(json, [{ file, named: true }], workspace, {
    ...options,
    fix: true,
  });
  const change = result.patches[0]?.changes[0];
  return { ...result, workspace, text: change?.after ?? text, edits: change?.edits ?? [] };
}
