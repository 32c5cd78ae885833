/**
 * Strict JSON, one level at a time. Each pattern takes the entries that come next for as long as
 * their values are scalars, and stops at a bracket.
 */
export interface Grammar {
  /** The closing bracket's code. */
  readonly close: number;
  /** For what follows the opening bracket. */
  readonly first: RegExp;
  /** For what follows a value. */
  readonly rest: RegExp;
}

const SPACE = String.raw`[ \n\r\t]*`;
const CHARACTERS = String.raw`[^"\\\0-\x1f]*`;
const ESCAPE = String.raw`\\(?:["\\/bfnrt]|u[\da-fA-F]{4})`;
const NUMBER = String.raw`-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?`;

export const OBJECT = grammarOf('}');
export const ARRAY = grammarOf(']');

// Every repeat takes room on the regular expression's stack. So a match stops after 256 entries,
// and escapes are read in a lookahead, which gives its room back, and then stepped over.
function grammarOf(close: '}' | ']'): Grammar {
  const ended = `${SPACE}(?=[,\\${close}])`;
  const pattern = (start: (entry: () => string) => string): RegExp => {
    let groups = 0;
    const string = (): string =>
      `"${CHARACTERS}(?:(?=((?:${ESCAPE}${CHARACTERS}){1,999}))\\${++groups})*"`;
    const entry = (): string =>
      (close === '}' ? `${string()}${SPACE}:${SPACE}` : '') +
      `(?:(?:${string()}|${NUMBER}|true|false|null)${ended}|(?=[[{]))`;
    return new RegExp(`${start(entry)}(?:,${SPACE}${entry()}){0,256}`, 'y');
  };
  return {
    close: close.charCodeAt(0),
    first: pattern((entry) => `${SPACE}(?:${entry()}|(?=\\${close}))`),
    rest: pattern(() => ended),
  };
}
