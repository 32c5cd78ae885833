import type { Language, Reading, Workspace } from '../language.js';
import { createModules } from './python/modules.js';
import type { PythonReading } from './read.js';
import { surveyFiles } from './survey.js';
import type { Request } from './tools/selection.js';

/** The parser and the evaluator are only loaded if the text gives a reason. */
async function readOnce(
  request: Request,
  workspace: Workspace,
): Promise<Reading & Partial<PythonReading>> {
  const { inputs, context, every } = request;
  const files = [...inputs.map(({ file }) => file), ...context];
  const modules = createModules(workspace, files);
  const survey = surveyFiles(files, modules);
  if (
    survey.mentioning.length + survey.loading.size === 0 &&
    !every &&
    !inputs.some(({ named }) => named)
  ) {
    return { tools: [], errors: [], passedOver: files.filter((file) => survey.hasTools(file)) };
  }
  const { readFiles } = await import('./read.js');
  return readFiles(request, workspace, modules, survey);
}

export const pydantic: Language = {
  async read(inputs, workspace, { every = false } = {}) {
    const alone = await readOnce({ inputs, context: [], every }, workspace);
    // The tools that use a named file's models are elsewhere, and a walk would have found them.
    const given = new Set(inputs.map(({ file }) => file));
    const others = alone.lacksContext
      ? inputs.flatMap(({ file, named }) => (named ? workspace.projectFiles(file) : []))
      : [];
    const context = [...new Set(others)].filter((file) => file.endsWith('.py') && !given.has(file));
    return context.length > 0 ? readOnce({ inputs, context, every }, workspace) : alone;
  },

  polish: async (file, before, after, workspace) =>
    before === undefined || !file.endsWith('.py')
      ? after
      : (await import('./patch/polish.js')).polish(file, before, after, workspace),
};
