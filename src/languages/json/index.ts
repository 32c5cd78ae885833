import { quote } from '../../analyze/finding.js';
import { LimitError } from '../../analyze/limits.js';
import { ANNOTATION, own } from '../../analyze/schema.js';
import { InputError, type Input, type Language, type Tool, type Workspace } from '../language.js';
import { childOf, nearest } from '../literal/locate.js';
import { findDefinitions, type Definition } from './definitions.js';
import { readDocuments, type Document } from './documents.js';
import { JsonTool } from './tool.js';
import { literalOf, valueOf } from './tree.js';

export const json: Language = {
  async read(inputs, workspace) {
    const tools: Tool[] = [];
    const errors: InputError[] = [];
    for (const input of inputs) {
      try {
        for (const tool of await readFile(input, workspace, errors)) tools.push(tool);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        errors.push(error);
      }
    }
    return { tools, errors };
  },
};

async function readFile(
  { file, named }: Input,
  workspace: Workspace,
  errors: InputError[],
): Promise<Tool[]> {
  if (!named && !workspace.peek(file).includes(ANNOTATION)) return [];
  const text = workspace.read(file);
  if (text === undefined) throw new InputError('There is no such file.', file);

  const documents = await readDocuments(text, file);
  const tools: Tool[] = [];
  let malformed: InputError | undefined;
  for (const document of documents) {
    eachDefinition(document, (definition) => {
      const { input } = definition;
      if (input !== undefined && document.outline.isObject(input))
        tools.push(new JsonTool(document, definition, input));
      else malformed ??= notASchema(document, definition);
    });
  }
  if (malformed) errors.push(malformed);
  else if (named && tools.length === 0) throw new InputError(whyNoTool(documents.at(-1)), file);
  return tools;
}

function eachDefinition(document: Document, found: (definition: Definition) => void): void {
  for (const root of document.outline.roots) {
    try {
      findDefinitions(document.outline, root, found);
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      const { source, start } = literalOf(document, root);
      throw new InputError(`The JSON is ${error.message}.`, source.file, start);
    }
  }
}

function notASchema(
  document: Document,
  { container, name, schemaKey = '' }: Definition,
): InputError {
  const schema = nearest(literalOf(document, container), `/${schemaKey}`).member.value;
  const what = schema.kind === 'array' ? 'an array' : quote(valueOf(document, schema));
  const message = `The ${schemaKey} of ${name} is ${what}. It must be an object.`;
  return new InputError(message, schema.source.file, schema.start);
}

function whyNoTool(document: Document | undefined): string {
  const last = document && literalOf(document, document.outline.roots.at(-1) ?? 0);
  const error = last?.kind === 'object' && childOf(last, 'error');
  const failure = document && error && own(valueOf(document, error.value), 'message');
  if (typeof failure === 'string')
    return `This is an error reply, with no tool in it: ${quote(failure)}.`;
  return 'There is no tool in it: no object has an inputSchema, and it is not a bare schema.';
}
