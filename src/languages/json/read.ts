import { quote } from '../../analyze/finding.js';
import { LimitError } from '../../analyze/limits.js';
import { own } from '../../analyze/schema.js';
import {
  InputError,
  type Input,
  type LedgerEntry,
  type Reading,
  type Workspace,
} from '../language.js';
import { childOf, nearest } from '../literal/locate.js';
import { mayHoldAnnotation } from '../mention.js';
import { readDocuments, type Document, type Documents } from './documents.js';
import { findTools, type Found, type FoundTool } from './find.js';
import { enterStray, enterUnread } from './strays.js';
import { JsonTool } from './tool.js';
import { literalOf, valueOf } from './tree.js';

const JSON_EXTENSION = /\.(?:json[cl]?|ndjson)$/i;
const OF_TOOLS = /x-mcp-header|input_?schema/i;
/** A string, with its colon if it is a key. */
const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"(?:\s*:)?/g;

/** The tools of one file, and the annotations that are in none. Throws an `InputError`. */
export async function readFile(input: Input, workspace: Workspace): Promise<Reading> {
  const { file, named } = input;
  const text = workspace.read(file);
  if (text === undefined) throw new InputError('There is no such file.', file);

  const { documents, unread } = await documentsOf(input, text);
  const tools: JsonTool[] = [];
  const ledger: LedgerEntry[] = enterUnread(file, unread);
  let malformed: InputError | undefined;
  for (const document of documents) {
    const { outline } = document;
    for (const root of outline.roots) {
      const found = toolsIn(document, root);
      for (const stray of found.strays) ledger.push(...enterStray(document, stray));
      for (const tool of found.tools) {
        if (tool.input === undefined || !outline.isObject(tool.input))
          malformed ??= notASchema(document, tool);
        // A walk meets the schemas of much else, such as settings.
        else if (named || tool.schemaKey || hasAnnotationKey(outline.text(root)))
          tools.push(new JsonTool(document, tool, tool.input));
      }
    }
  }
  if (malformed && (named || mayHoldAnnotation(text)))
    return { tools, errors: [malformed], ledger };
  if (named && tools.length === 0 && ledger.length === 0)
    throw new InputError(whyNoTool(documents.at(-1)), file);
  return { tools, errors: [], ledger };
}

/** What a walk took for JSON may be a template, or broken and about something else. */
async function documentsOf({ file, named }: Input, text: string): Promise<Documents> {
  try {
    return await readDocuments(text, file);
  } catch (error) {
    const isMeant = named || (JSON_EXTENSION.test(file) && OF_TOOLS.test(text));
    if (!(error instanceof InputError) || isMeant) throw error;
    return { documents: [], unread: [{ offset: 0, text }] };
  }
}

function toolsIn(document: Document, root: number): Found {
  try {
    return findTools(document.outline, root);
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    const { source, start } = literalOf(document, root);
    throw new InputError(`The JSON is ${error.message}.`, source.file, start);
  }
}

function hasAnnotationKey(json: string): boolean {
  return (json.match(STRING) ?? []).some((each) => each.endsWith(':') && mayHoldAnnotation(each));
}

function notASchema(
  document: Document,
  { container, name, schemaKey = '' }: FoundTool,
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
