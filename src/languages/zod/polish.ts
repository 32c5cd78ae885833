import { format } from 'prettier';
import type { Workspace } from '../language.js';
import { prettierOptions } from './project/prettier.js';

/** Formats an edited file if it was clean under the project's prettier configuration before. */
export async function keepFormatted(
  file: string,
  before: string,
  after: string,
  workspace: Workspace,
): Promise<string> {
  try {
    const options = prettierOptions(file, workspace);
    if (!options || (await format(before, options)) !== before) return after;
    return await format(after, options);
  } catch {
    // What prettier cannot configure or parse was not clean under it.
    return after;
  }
}
