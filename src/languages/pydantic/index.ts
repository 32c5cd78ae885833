import type { Language } from '../language.js';
import { createModules } from './python/modules.js';
import { selectInputs } from './select.js';

export const pydantic: Language = {
  async read(inputs, workspace) {
    const modules = createModules(
      workspace,
      inputs.map(({ file }) => file),
    );
    const files = new Set(selectInputs(inputs, modules).map(({ file }) => file));
    if (files.size === 0) return { tools: [], errors: [] };
    const { readFiles } = await import('./read.js');
    return readFiles(files, workspace, modules);
  },

  /** Two tools may each have added a line for a different name from `typing`. */
  async polish(_file, before, after) {
    const pair = /^from typing import (\w+)(?:\r\n?|\n)+from typing import (\w+)$/m;
    if (before === undefined || pair.test(before)) return after;
    return after.replace(
      pair,
      (_, a: string, b: string) => `from typing import ${[a, b].sort().reverse().join(', ')}`,
    );
  },
};
