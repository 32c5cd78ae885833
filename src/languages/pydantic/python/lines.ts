import { LIMITS } from '../limits.js';

/** Strings, comments, brackets, continuations and line breaks: what decides where a line ends. */
const TOKEN =
  /("""|''')(?:[^\\]|\\[^])*?\1|"(?:[^"\\\n]|\\\r?[^])*"|'(?:[^'\\\n]|\\\r?[^])*'|#.*|\\\r?\n|["'()[\]{}]|\n\s*/g;

export interface Lines {
  /** Where each logical line after the first begins. */
  readonly starts: readonly number[];
  /** A quote that is not closed on its line. */
  readonly openQuote?: number;
  /** A bracket that is nested past the limit. */
  readonly tooDeep?: number;
}

/** Gives up, with no lines, at an f-string that only the real grammar can take apart. */
export function logicalLines(text: string): Lines {
  const starts: number[] = [];
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const first = token[0]!;
    if (first === '\n') {
      const start = index + token.length;
      if (depth === 0 && start < text.length && text[start] !== '#') starts.push(start);
    } else if ('([{'.includes(first)) {
      if (++depth > LIMITS.brackets) return { starts, tooDeep: index };
    } else if (')]}'.includes(first)) depth--;
    else if (first === '"' || first === "'") {
      const isFormatted = /[ft]r?$/i.test(text.slice(Math.max(0, index - 2), index));
      const isCut = token.length === 1 || token.split('{').length !== token.split('}').length;
      if (isFormatted && isCut) return { starts: [] };
      if (token.length === 1) return { starts, openQuote: index };
    }
  }
  return { starts };
}
