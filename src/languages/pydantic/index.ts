import type { Language } from '../language.js';
import { createModules } from './python/modules.js';
import { selectInputs } from './select.js';

export const pydantic: Language = {
  async read(inputs, workspace) {
    const modules = createModules(
      workspace,
      inputs.map(({ file }) => file),
    );
    const files = new Set(selectInputs(inputs, workspace, modules).map(({ file }) => file));
    if (files.size === 0) return { tools: [], errors: [] };
    const { readFiles } = await import('./read.js');
    return readFiles(files, workspace, modules);
  },

  polish: async (file, before, after, workspace) =>
    before === undefined
      ? after
      : (await import('./patch/polish.js')).polish(file, before, after, workspace),
};
