import { resolve } from 'node:path';
import { openProject } from '../../../src/languages/zod/project/project.js';
import { isSource } from '../../../src/languages/zod/project/resolve.js';
import { labelOf } from '../../../src/project/top.js';
import { inMemory } from '../../../src/run/workspace.js';

export type Files = Record<string, string | object>;

const HOME = resolve('/repository');

export const at = (name: string) => resolve(HOME, name);
export const label = (file: string) => labelOf(HOME, file);

/** A workspace of these files, in which an object stands for its JSON and `H` for the quoted key. */
export function workspaceOf(files: Files) {
  const texts = Object.entries(files).map(([name, content]): [string, string] => [
    at(name),
    typeof content === 'string'
      ? content.replace(/\bH\b/g, "'x-mcp-header'")
      : JSON.stringify(content, null, 2),
  ]);
  return inMemory(new Map(texts), HOME);
}

/** The project of a walk over these files, or of a run that names some. */
export function projectOf(
  files: Files,
  { named, every }: { named?: string[]; every?: boolean } = {},
) {
  const walked = Object.keys(files).filter(
    (name) => isSource(name) && !name.includes('node_modules'),
  );
  const inputs = (named ?? walked).map((name) => ({ file: at(name), named: named !== undefined }));
  return openProject(inputs, workspaceOf(files), { every: every ?? false });
}
