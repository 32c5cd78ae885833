import { printParseErrorCode, visit, type ParseErrorCode } from 'jsonc-parser';
import { MAX_DEPTH, tooDeep } from '../../analyze/limits.js';
import { applyEdits, type Splice } from '../edits.js';
import { InputError } from '../language.js';

class SecondValue extends Error {
  readonly offset: number;

  constructor(offset: number) {
    super();
    this.offset = offset;
  }
}

/**
 * One or more values, with spaces for comments, trailing commas and a scalar that is in no
 * container. Throws an `InputError` for any other fault. `offset` is where the text is in `file`.
 */
export function toStrict(text: string, file: string, offset: number): string {
  const blanks: Splice[] = [];
  for (let from = 0; from < text.length;) {
    const blank = (at: number, length: number): void =>
      void blanks.push({ start: from + at, end: from + at + length, text: ' '.repeat(length) });
    from += endOfValue(text.slice(from), blank, file, offset + from);
  }
  return applyEdits(text, blanks);
}

/** Checks the first value of a text, and gives the offset of the next. */
function endOfValue(
  text: string,
  blank: (at: number, length: number) => void,
  file: string,
  offset: number,
): number {
  let depth = 0;
  /** The last comma, until a value follows it. */
  let comma: number | undefined;
  const onLiteralValue = (_: unknown, at: number, length: number): void => {
    comma = undefined;
    if (depth === 0) blank(at, length);
  };
  const onSeparator = (character: string, at: number): void => {
    if (character === ',') comma = at;
  };
  const enter = (at: number): void => {
    comma = undefined;
    if (++depth > MAX_DEPTH)
      throw new InputError(`The JSON is ${tooDeep().message}.`, file, offset + at);
  };
  const leave = (): void => {
    if (comma !== undefined) blank(comma, 1);
    comma = undefined;
    depth--;
  };
  const onError = (code: ParseErrorCode, at: number, length: number): never => {
    const name = printParseErrorCode(code);
    if (name === 'EndOfFileExpected' && /[[{]/.test(text.charAt(at))) throw new SecondValue(at);
    throw new InputError(describe(name, text, at + length, depth), file, offset + at);
  };
  const visitor = {
    onObjectBegin: enter,
    onArrayBegin: enter,
    onObjectEnd: leave,
    onArrayEnd: leave,
    onComment: blank,
    onLiteralValue,
    onSeparator,
    onError,
  };
  try {
    visit(text, visitor, { allowTrailingComma: true });
    return text.length;
  } catch (error) {
    if (error instanceof SecondValue) return error.offset;
    throw error;
  }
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
