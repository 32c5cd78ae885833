import { getNodeValue, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import { MAX_DEPTH, tooDeep } from '../../analyze/limits.js';
import { InputError } from '../language.js';

const OPTIONS = { allowTrailingComma: true };

/** Parses JSON that may have comments and trailing commas. `offset` is where it is in `file`. */
export function parseLenient(text: string, file: string, offset: number): unknown {
  let depth = 0;
  const enter = (at: number): void => {
    if (++depth > MAX_DEPTH)
      throw new InputError(`The JSON is ${tooDeep().message}.`, file, offset + at);
  };
  const leave = (): number => depth--;
  // A first pass builds nothing, so that a large broken file is refused cheaply.
  visit(
    text,
    {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
      onError(code, at, length) {
        throw new InputError(
          describe(printParseErrorCode(code), text, at + length, depth),
          file,
          offset + at,
        );
      },
    },
    OPTIONS,
  );
  const tree = parseTree(text, [], OPTIONS);
  return tree && getNodeValue(tree);
}

function describe(code: string, text: string, end: number, depth: number): string {
  if (text.includes('\0'))
    return 'This is not JSON: it has NUL bytes. If it is UTF-16, save it with a byte-order mark.';
  if (depth > 0 && text.slice(end).trim() === '' && !text.trimEnd().endsWith('}')) {
    return 'The JSON is cut off here.';
  }
  const words = code.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();
  const atEnd = depth > 0 && end >= text.length;
  return atEnd ? `The JSON is cut off here: ${words}.` : `This is not valid JSON: ${words}.`;
}
