import {
  getNodeValue,
  parseTree,
  printParseErrorCode,
  visit,
  type ParseError,
  type ParseErrorCode,
} from 'jsonc-parser';
import { MAX_DEPTH, tooDeep } from '../../analyze/limits.js';
import { InputError } from '../language.js';

const OPTIONS = { allowTrailingComma: true };

class SecondValue extends Error {
  readonly offset: number;

  constructor(offset: number) {
    super();
    this.offset = offset;
  }
}

/**
 * Checks the first value of a text that may have comments and trailing commas, and gives the offset
 * of the next. It builds nothing, so that a large broken file is refused cheaply. `offset` is where
 * the text is in `file`.
 */
export function endOfValue(text: string, file: string, offset: number): number {
  let depth = 0;
  const enter = (at: number): void => {
    if (++depth > MAX_DEPTH)
      throw new InputError(`The JSON is ${tooDeep().message}.`, file, offset + at);
  };
  const leave = (): number => depth--;
  const onError = (code: ParseErrorCode, at: number, length: number): never => {
    const name = printParseErrorCode(code);
    if (name === 'EndOfFileExpected' && /[[{]/.test(text.charAt(at))) throw new SecondValue(at);
    throw new InputError(describe(name, text, at + length, depth), file, offset + at);
  };
  try {
    visit(
      text,
      { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave, onError },
      OPTIONS,
    );
    return text.length;
  } catch (error) {
    if (error instanceof SecondValue) return error.offset;
    throw error;
  }
}

/** Undefined unless the text is exactly one value. */
export function parseLenient(text: string): unknown {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, OPTIONS);
  return tree && errors.length === 0 ? getNodeValue(tree) : undefined;
}

function describe(code: string, text: string, end: number, depth: number): string {
  if (text.includes('\0'))
    return 'This is not JSON: it has NUL bytes. If it is UTF-16, save it with a byte-order mark.';
  if (text.trimStart().startsWith('```')) return 'This is not JSON: it is inside a Markdown fence.';
  if (depth > 0 && text.slice(end).trim() === '' && !text.trimEnd().endsWith('}')) {
    return 'The JSON is cut off here.';
  }
  const words = code.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();
  const atEnd = depth > 0 && end >= text.length;
  return atEnd ? `The JSON is cut off here: ${words}.` : `This is not valid JSON: ${words}.`;
}
