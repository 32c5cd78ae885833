import { append } from '../../../collections.js';

export interface Word {
  readonly offset: number;
  readonly isQuoted: boolean;
}

const TOKEN =
  /#[^\r\n]*|([A-Za-z]{0,2})(("""|''')(?:[^\\]|\\[^])*?\3|"(?:[^"\\\n]|\\[^])*"|'(?:[^'\\\n]|\\[^])*')|[\p{L}\p{N}_]+/gu;
export const WORD = /[\p{L}\p{N}_]+/gu;

/** Words in comments and docstrings are left out. Those in an f-string count as code. */
export function indexWords(text: string): Map<string, Word[]> {
  const words = new Map<string, Word[]>();
  for (const { 0: token, 1: prefix, 2: string, 3: triple, index } of text.matchAll(TOKEN)) {
    if (string === undefined) {
      if (token[0] !== '#') append(words, token, { offset: index, isQuoted: false });
      continue;
    }
    const isCode = /[ft]/i.test(prefix!);
    if (triple && !isCode) continue;
    for (const part of string.matchAll(isCode ? /\{[^}]*/g : /[^]+/g)) {
      for (const word of part[0].matchAll(WORD)) {
        const offset = index + prefix!.length + part.index + word.index;
        append(words, word[0], { offset, isQuoted: !isCode });
      }
    }
  }
  return words;
}
