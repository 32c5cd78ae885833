import type { Literal, Member, Source } from '../literal/tree.js';

// The text has already been parsed, so these only have to find their way through valid JSON.
// Their repeats are bounded because each one takes a slot on the regular expression's stack.
const TRIVIA = /(?:[\s,:]+|\/\/[^\r\n]*|\/\*[^]*?\*\/){0,256}/y;
const STRING_PART = /[^"\\]*(?:\\.[^"\\]*){0,256}/y;
const SCALAR = /[\w.+-]+/y;
const UP_TO_BRACKET =
  /(?:[^"{}[\]/]+|"[^"\\]*(?:\\.[^"\\]*){0,256}"|\/\/[^\r\n]*|\/\*[^]*?\*\/){0,256}/y;

/** Shorter containers are quicker to skip again than to remember. */
const WORTH_REMEMBERING = 400;

/**
 * The value that begins at or after `offset`. A container finds its entries only when asked, since
 * a full tree of a large catalogue costs ten times what parsing it does.
 */
export function jsonLiteral(source: Source, offset: number): Literal {
  const { text } = source;
  const ends = new Map<number, number>();

  const past = (pattern: RegExp, from: number): number => {
    pattern.lastIndex = from;
    return pattern.test(text) ? pattern.lastIndex : text.length;
  };
  const tokenFrom = (offset: number): number => {
    let at = past(TRIVIA, offset);
    for (let from = offset; at > from && /[\s,:/]/.test(text.charAt(at)); at = past(TRIVIA, at))
      from = at;
    return at;
  };
  const stringEnd = (start: number): number => {
    let at = start + 1;
    while (at < text.length && text[at] !== '"') at = past(STRING_PART, at);
    return at + 1;
  };
  const containerEnd = (start: number): number => {
    const open: number[] = [];
    for (let at = start; at < text.length; at = past(UP_TO_BRACKET, at)) {
      const character = text[at];
      if (character === '{' || character === '[') open.push(at++);
      else if (character === '"') at = stringEnd(at);
      else if (character === '}' || character === ']') {
        const opened = open.pop() ?? start;
        if (++at - opened > WORTH_REMEMBERING) ends.set(opened, at);
        if (open.length === 0) return at;
      }
    }
    return text.length;
  };

  const entries = <T extends { end: number }>(
    start: number,
    end: number,
    read: (at: number) => T,
  ): T[] => {
    const found: T[] = [];
    for (let at = tokenFrom(start + 1); at < end - 1;) {
      const entry = read(at);
      found.push(entry);
      at = tokenFrom(entry.end);
    }
    return found;
  };
  const member = (start: number): Member => {
    const keyEnd = stringEnd(start);
    const raw = text.slice(start + 1, keyEnd - 1);
    const key = raw.includes('\\') ? (JSON.parse(`"${raw}"`) as string) : raw;
    const value = literal(tokenFrom(keyEnd));
    return { key, start, end: value.end, value };
  };
  const literal = (start: number): Literal => {
    const first = text[start];
    if (first !== '{' && first !== '[') {
      return {
        kind: 'value',
        source,
        start,
        end: first === '"' ? stringEnd(start) : past(SCALAR, start),
      };
    }
    const end = ends.get(start) ?? containerEnd(start);
    return first === '{'
      ? new LazyObject(source, start, end, () => entries(start, end, member))
      : new LazyArray(source, start, end, () => entries(start, end, literal));
  };

  return literal(tokenFrom(offset));
}

class Lazy<T> {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
  #entries: T[] | (() => T[]);

  constructor(source: Source, start: number, end: number, read: () => T[]) {
    this.source = source;
    this.start = start;
    this.end = end;
    this.#entries = read;
  }

  protected entries(): T[] {
    return Array.isArray(this.#entries) ? this.#entries : (this.#entries = this.#entries());
  }
}

class LazyObject extends Lazy<Member> {
  readonly kind = 'object';
  get members(): Member[] {
    return this.entries();
  }
}

class LazyArray extends Lazy<Literal> {
  readonly kind = 'array';
  get items(): Literal[] {
    return this.entries();
  }
}
