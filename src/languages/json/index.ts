import { findDefinitions, type Definition } from '../../analyze/definitions.js';
import { quote } from '../../analyze/finding.js';
import { LimitError } from '../../analyze/limits.js';
import { ANNOTATION, isObject, own } from '../../analyze/schema.js';
import { InputError, type Input, type Language, type Tool, type Workspace } from '../language.js';
import type { Literal } from '../literal/tree.js';
import { parseDocuments } from './documents.js';
import { JsonTool, literalAt, type JsonDocument } from './tool.js';
import { jsonLiteral } from './tree.js';

export const json: Language = {
  async read(inputs, workspace) {
    const tools: Tool[][] = [];
    const errors: InputError[] = [];
    for (const input of inputs) {
      try {
        tools.push(await readFile(input, workspace, errors));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        errors.push(error);
      }
    }
    return { tools: tools.flat(), errors };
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
  for (const parsed of documents) {
    let literal: Literal | undefined;
    const document = {
      ...parsed,
      file,
      literal: () => (literal ??= jsonLiteral({ file, text }, parsed.start)),
    };
    for (const definition of definitionsIn(document)) {
      if (isObject(definition.schema))
        tools.push(new JsonTool(document, definition, definition.schema));
      else malformed ??= notASchema(document, definition);
    }
  }
  if (malformed) errors.push(malformed);
  else if (named && tools.length === 0)
    throw new InputError(whyNoTool(documents.at(-1)?.value), file);
  return tools;
}

function notASchema(
  document: JsonDocument,
  { schema, name, keys, schemaKey = '' }: Definition,
): InputError {
  const { start } = literalAt(document.literal(), [...keys, schemaKey]);
  const message = `The ${schemaKey} of ${name} is ${Array.isArray(schema) ? 'an array' : quote(schema)}. It must be an object.`;
  return new InputError(message, document.file, start);
}

function definitionsIn({ value, file, start }: JsonDocument): Definition[] {
  try {
    return findDefinitions(value);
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
