import type { Language } from '../language.js';
import { openProject } from './project/project.js';

export const zod: Language = {
  async read(inputs, workspace, options) {
    const project = openProject(inputs, workspace, options);
    const { passedOver } = project;
    if (project.entries.size + project.named.size === 0)
      return { tools: [], errors: [], passedOver };
    const { readProject } = await import('./read.js');
    return { ...readProject(project), passedOver };
  },

  async polish(file, before, after) {
    const { keepFormatted } = await import('./polish.js');
    return before === undefined ? after : keepFormatted(file, before, after);
  },
};
