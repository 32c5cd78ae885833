import { InputError } from '../language.js';

/** One JSON value in a file. */
export interface Document {
  readonly value: unknown;
  readonly start: number;
  readonly end: number;
  /** Parses a part of it again, as strictly as the whole was parsed. Throws if that fails. */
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
/** `curl -i` puts the response's head first. */
const EVENT_STREAM = /^\s*(?:HTTP\/\d[^]*?\n)?(?::|(?:data|event|id|retry):)/;

/** Reads one JSON value, JSON Lines or a saved event stream. Throws an `InputError`. */
export async function parseDocuments(text: string, file: string): Promise<Documents> {
  const start = text.startsWith('\uFEFF') ? 1 : 0;
  const strict = parseStrictly(text.slice(start), start);
  if (strict) return { documents: [strict], text };
  if (text.trim() === '') throw new InputError('The input is empty.', file);
  if (EVENT_STREAM.test(text)) return parseEvents(text, start, file);

  const [first, second] = text.matchAll(/\S[^\r\n]*/g);
  const isLines = first && second && /^[[{]/.test(second[0]) && parseStrictly(first[0], 0);
  if (!isLines) return { documents: [await parse(text.slice(start), start, file)], text };

  const documents: Document[] = [];
  for (const { 0: line, index } of text.slice(start).matchAll(LINE)) {
    if (line.trim() !== '') documents.push(await parse(line, start + index, file));
  }
  return { documents, text };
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
    documents.push({ ...(await parse(body, start + index, file)), split });
  }
  return { documents, text: text.slice(0, start) + data };
}

async function parse(text: string, start: number, file: string): Promise<Document> {
  const strict = parseStrictly(text, start);
  if (strict) return strict;
  const { parseLenient } = await import('./lenient.js');
  const again = (part: string): unknown => parseLenient(part, file, start);
  return { value: again(text), start, end: start + text.length, parse: again, split: false };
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
