import type { Language } from '../language.js';
import { openProject } from './project/project.js';

export const zod: Language = {
  async read(inputs, workspace) {
    const project = openProject(inputs, workspace);
    if (project.entries.size + project.named.size === 0) return { tools: [], errors: [] };
    const { readProject } = await import('./read.js');
    return readProject(project);
  },

  async polish(file, before, after) {
    const { keepFormatted } = await import('./polish.js');
    return before === undefined ? after : keepFormatted(file, before, after);
  },
};
