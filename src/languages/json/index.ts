import { quote } from '../../analyze/finding.js';
import { LimitError } from '../../analyze/limits.js';
import { ANNOTATION, isObject, own } from '../../analyze/schema.js';
import { InputError, type Input, type Language, type Tool, type Workspace } from '../language.js';
import { survey, type Definition, type Survey } from './definitions.js';
import { parseDocuments, type Document } from './documents.js';
import { placesIn, type Places } from './places.js';
import { JsonTool } from './tool.js';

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
  const original = workspace.read(file);
  if (original === undefined) throw new InputError('There is no such file.', file);

  const { documents, text } = await parseDocuments(original, file);
  const tools: Tool[] = [];
  let malformed: InputError | undefined;
  for (const document of documents) {
    const found = surveyOf(document, file);
    const places = placesIn({ file, text }, document, found);
    for (const definition of found.definitions) {
      if (isObject(definition.schema))
        tools.push(new JsonTool(document, places, definition, definition.schema));
      else malformed ??= notASchema(places, definition);
    }
  }
  if (malformed) errors.push(malformed);
  else if (named && tools.length === 0)
    throw new InputError(whyNoTool(documents.at(-1)?.value), file);
  return tools;
}

function notASchema(places: Places, definition: Definition): InputError {
  const { schema, name, schemaKey } = definition;
  const message = `The ${schemaKey} of ${name} is ${Array.isArray(schema) ? 'an array' : quote(schema)}. It must be an object.`;
  return new InputError(message, places.file, places.schemaLiteral(definition).start);
}

function surveyOf({ value, start }: Document, file: string): Survey {
  try {
    return survey(value);
  } catch (error) {
    throw error instanceof LimitError
      ? new InputError(`The JSON is ${error.message}.`, file, start)
      : error;
  }
}

function whyNoTool(value: unknown): string {
  const failure = own(own(value, 'error'), 'message');
  if (typeof failure === 'string')
    return `This is an error reply, with no tool in it: ${quote(failure)}.`;
  return 'There is no tool in it: no object has an inputSchema, and it is not a bare schema.';
}
