import type { Language } from '../language.js';
import { openProject } from './project/project.js';
import { isSource } from './project/resolve.js';

/** The compiler and prettier take longer to load than most runs last, so each loads when it is needed. */
export const zod: Language = {
  async read(inputs, workspace, options) {
    const project = openProject(inputs, workspace, options);
    const { entries, named, passedOver } = project;
    if (entries.size + named.size === 0) return { tools: [], errors: [], passedOver };
    const { readProject } = await import('./read.js');
    return { ...readProject(project), passedOver };
  },

  async polish(file, before, after, workspace) {
    if (before === undefined || !isSource(file)) return after;
    const { removeUnused } = await import('./patch/unused.js');
    const { keepFormatted } = await import('./polish.js');
    return keepFormatted(file, before, removeUnused(file, before, after), workspace);
  },

  async compile(edited, before, after) {
    if (!edited.some(isSource)) return undefined;
    const { newDiagnostic } = await import('./compile.js');
    return newDiagnostic(edited, before, after);
  },
};
