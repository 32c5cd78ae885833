import { MAX_DEPTH } from '../../analyze/limits.js';
import { InputError } from '../language.js';

/** One JSON value in a file. */
export interface Document {
  readonly value: unknown;
  readonly start: number;
  readonly end: number;
  /** Parses a part of it again, as strictly as the whole was parsed. If that fails, it throws or gives nothing. */
  parse(text: string): unknown;
  /** It is spread over several lines of an event stream, each with a prefix of its own. */
  readonly split: boolean;
}

export interface Documents {
  readonly documents: readonly Document[];
  /** The file's text, with spaces for whatever an event stream has around its data. */
  readonly text: string;
}

const LINE = /[^\r\n]+/g;
const EVENT = /(?:[^\r\n]+(?:\r\n|\n|\r|$))+/g;
const EVENT_STREAM = /^\s*(?::|(?:data|event|id|retry):)/;
/** A byte-order mark, and the heads of responses, which `curl -i` prints. */
const PREAMBLE = /^\uFEFF?(?:HTTP\/\d[^]*?\n\r?\n)*/;

/** Reads one JSON value, several in a row, or a saved event stream. Throws an `InputError`. */
export async function parseDocuments(text: string, file: string): Promise<Documents> {
  const start = PREAMBLE.exec(text)?.[0].length ?? 0;
  const body = text.slice(start);
  if (mayBeTooDeep(body)) (await import('./lenient.js')).endOfValue(body, file, start);
  const strict = parseStrictly(body, start);
  if (strict) return { documents: [strict], text };
  if (body.trim() === '') throw new InputError('The input is empty.', file);
  if (EVENT_STREAM.test(body)) return parseEvents(text, start, file);

  // JSON Lines goes the quick way for as long as each line is a value.
  const documents: Document[] = [];
  let rest: number | undefined;
  for (const { 0: line, index } of body.matchAll(/\S[^\r\n]*/g)) {
    const document = /^[[{]/.test(line) ? parseStrictly(line, start + index) : undefined;
    if (!document) {
      rest = /^[[{]/.test(line) ? start + index : (documents.pop()?.start ?? start);
      break;
    }
    documents.push(document);
  }
  return {
    documents:
      rest === undefined
        ? documents
        : documents.concat(await parseAll(text.slice(rest), rest, file)),
    text,
  };
}

/**
 * `JSON.parse` takes seconds and gigabytes over millions of levels, before they could be counted.
 * So many show in any sample of a large text, as brackets that do not close.
 */
function mayBeTooDeep(text: string): boolean {
  const [samples, size] = [8, 8192];
  if (text.length < 2 ** 20 || !/^\s*[[{]/.test(text)) return false;
  return Array.from({ length: samples }, (_, index) => (text.length / samples) * index).some(
    (at) => {
      const sample = text.slice(at, at + size);
      return sample.replace(/[\]}]/g, '').length - sample.replace(/[[{]/g, '').length > MAX_DEPTH;
    },
  );
}

async function parseEvents(text: string, start: number, file: string): Promise<Documents> {
  const blank = (part: string): string => ' '.repeat(part.length);
  const data = text
    .slice(start)
    .replace(LINE, (line) =>
      line.startsWith('data:') ? blank('data:') + line.slice(5) : blank(line),
    );
  const documents: Document[] = [];
  for (const { 0: event, index } of text.slice(start).matchAll(EVENT)) {
    const body = data.slice(index, index + event.length);
    // Other events carry an endpoint's address, or a word such as [DONE].
    if (!/^\s*(\[\s*)?\{/.test(body)) continue;
    const split = /[\r\n]/.test(body.trim());
    const strict = parseStrictly(body, start + index);
    for (const each of strict ? [strict] : await parseAll(body, start + index, file))
      documents.push({ ...each, split });
  }
  return { documents, text: text.slice(0, start) + data };
}

/** `text`, which is at `offset` in the file, may have comments and several values. */
async function parseAll(text: string, offset: number, file: string): Promise<Document[]> {
  const { endOfValue, parseLenient: parse } = await import('./lenient.js');
  const documents: Document[] = [];
  for (let at = 0; at < text.length;) {
    const end = at + endOfValue(text.slice(at), file, offset + at);
    documents.push({
      value: parse(text.slice(at, end)),
      start: offset + at,
      end: offset + end,
      parse,
      split: false,
    });
    at = end;
  }
  return documents;
}

function parseStrictly(text: string, start: number): Document | undefined {
  try {
    return {
      value: JSON.parse(text),
      start,
      end: start + text.length,
      parse: JSON.parse,
      split: false,
    };
  } catch {
    return undefined;
  }
}
