import { InputError } from '../language.js';
import type { Source } from '../literal/tree.js';
import { Outline } from './outline.js';
import type { Passage } from './tree.js';

/** One or more JSON values in a row. */
export interface Document extends Passage {
  /** Parses a part of it, as strictly as the whole was read. Throws if that fails. */
  parse(text: string): unknown;
  /** It is spread over several lines of an event stream, each with a prefix of its own. */
  readonly split: boolean;
}

const LINE = /[^\r\n]+/g;
const EVENT = /(?:[^\r\n]+(?:\r\n|\n|\r|$))+/g;
const EVENT_STREAM = /^\s*(?::|(?:data|event|id|retry):)/;
/** A byte-order mark, and the heads of responses, which `curl -i` prints. */
const PREAMBLE = /^\uFEFF?(?:HTTP\/\d[^]*?\n\r?\n)*/;

/** Reads one JSON value, several in a row, or a saved event stream. Throws an `InputError`. */
export async function readDocuments(text: string, file: string): Promise<Document[]> {
  const start = PREAMBLE.exec(text)?.[0].length ?? 0;
  const body = text.slice(start);
  if (!/\S/.test(body)) throw new InputError('The input is empty.', file);
  if (EVENT_STREAM.test(body)) return readEvents(text, start, file);
  return readDocument({ file, text }, start, text.length, false);
}

async function readEvents(text: string, start: number, file: string): Promise<Document[]> {
  const blank = (part: string): string => ' '.repeat(part.length);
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
    const split = /[\r\n]/.test(body.trim());
    const from = start + index;
    documents.push(...(await readDocument(source, from, from + body.length, split)));
  }
  return documents;
}

/** Gives none for a lone scalar. */
async function readDocument(
  source: Source,
  offset: number,
  end: number,
  split: boolean,
): Promise<Document[]> {
  const text = source.text.slice(offset, end);
  const strict = Outline.of(text);
  if (strict) return [{ source, offset, outline: strict, parse: JSON.parse, split }];

  const { toStrict } = await import('./lenient.js');
  const outline = Outline.of(toStrict(text, source.file, offset));
  const parse = (part: string): unknown => JSON.parse(toStrict(part, source.file, 0));
  return outline ? [{ source, offset, outline, parse, split }] : [];
}
