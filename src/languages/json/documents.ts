import { InputError } from '../language.js';
import type { Source } from '../literal/tree.js';
import { mayHoldAnnotation } from '../mention.js';
import { Outline } from './outline.js';
import { blank, snapshotAsJson, snapshotsIn } from './snapshot.js';
import { PREAMBLE, SNAPSHOT_FILE } from './start.js';
import type { Passage } from './tree.js';

/** One or more JSON values in a row. */
export interface Document extends Passage {
  /** Parses a part of it, as strictly as the whole was read. Throws if that fails. */
  parse(text: string): unknown;
  /** Why its text is not one to edit, if it is not. */
  readonly frozen?: { readonly reason: string; readonly remedy: string };
}

export interface Documents {
  readonly documents: readonly Document[];
  /** The stretches of the file that may hold the annotation, and are not JSON. */
  readonly unread: readonly { readonly offset: number; readonly text: string }[];
}

const LINE = /[^\r\n]+/g;
const EVENT = /(?:[^\r\n]+(?:\r\n|\n|\r|$))+/g;
const EVENT_STREAM = /^\s*(?::|(?:data|event|id|retry):)/;

const SPLIT_EVENT = {
  reason:
    'This event spreads its data over several lines, each with a prefix that an edit could break.',
  remedy: 'Save the data as a JSON file, and fix that.',
};
const RECORDED = {
  reason: 'This is the snapshot of a test, which must go on saying what the server lists.',
  remedy: "Fix the server's source, and then update the snapshot with the test runner.",
};

/**
 * Reads one JSON value, several in a row, a saved event stream or a test runner's snapshots. Throws
 * an `InputError`.
 */
export async function readDocuments(text: string, file: string): Promise<Documents> {
  if (SNAPSHOT_FILE.test(text)) return readSnapshots({ file, text });
  const start = PREAMBLE.exec(text)?.[0].length ?? 0;
  const body = text.slice(start);
  if (!/\S/.test(body)) throw new InputError('The input is empty.', file);
  const documents = EVENT_STREAM.test(body)
    ? await readEvents(text, start, file)
    : await readDocument({ file, text }, start, body);
  return { documents, unread: [] };
}

async function readEvents(text: string, start: number, file: string): Promise<Document[]> {
  const data = text
    .slice(start)
    .replace(LINE, (line) =>
      line.startsWith('data:') ? blank('data:') + line.slice(5) : blank(line),
    );
  const source = { file, text: text.slice(0, start) + data };
  const documents: Document[] = [];
  for (const { 0: event, index } of text.slice(start).matchAll(EVENT)) {
    const body = data.slice(index, index + event.length);
    // Other events carry an endpoint's address, or a word such as [DONE].
    if (!/^\s*(\[\s*)?\{/.test(body)) continue;
    const frozen = /[\r\n]/.test(body.trim()) ? SPLIT_EVENT : undefined;
    documents.push(...(await readDocument(source, start + index, body, frozen)));
  }
  return documents;
}

/** Tests also record markup, messages and much else that is not JSON. */
async function readSnapshots(source: Source): Promise<Documents> {
  const documents: Document[] = [];
  const unread = [];
  for (const snapshot of snapshotsIn(source.text)) {
    const { offset, text } = snapshot;
    try {
      documents.push(...(await readDocument(source, offset, snapshotAsJson(text), RECORDED)));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (mayHoldAnnotation(text)) unread.push(snapshot);
    }
  }
  return { documents, unread };
}

/** `text` stands at `offset` in the file. Gives no document for a lone scalar. */
async function readDocument(
  source: Source,
  offset: number,
  text: string,
  frozen?: Document['frozen'],
): Promise<Document[]> {
  const strict = Outline.of(text);
  if (strict) return [{ source, offset, outline: strict, parse: JSON.parse, frozen }];

  const { toStrict } = await import('./lenient.js');
  const outline = Outline.of(toStrict(text, source.file, offset));
  const parse = (part: string): unknown => JSON.parse(toStrict(part, source.file, 0));
  return outline ? [{ source, offset, outline, parse, frozen }] : [];
}
