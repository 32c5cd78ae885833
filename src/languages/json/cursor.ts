import { past, type Outline } from './outline.js';

const WORD = /[\w.+-]*/y;
const SPACE = 0x20;
const COMMA = 0x2c;
const COLON = 0x3a;

/** Steps through the entries of one container, and over whatever is inside them. */
export class Cursor {
  /** Undefined in an array. */
  key: string | undefined = undefined;
  /** Where the entry begins, where its value does, and where both end. */
  start = 0;
  valueStart = 0;
  end: number;
  /** The value's number in the outline, unless it is a scalar. */
  container: number | undefined = undefined;
  private readonly outline: Outline;
  private readonly hasKeys: boolean;
  private readonly close: number;
  private nextContainer: number;

  constructor(outline: Outline, container: number) {
    this.outline = outline;
    this.hasKeys = outline.isObject(container);
    this.end = outline.start(container) + 1;
    this.close = outline.end(container) - 1;
    this.nextContainer = container + 1;
  }

  /** Goes to the next entry, if there is one. */
  next(): boolean {
    const { outline } = this;
    const { json } = outline;
    let at = (this.start = tokenFrom(json, this.end));
    if (at === this.close) return false;
    if (this.hasKeys) {
      const keyEnd = stringEnd(json, at);
      this.key = stringIn(json, at, keyEnd);
      at = tokenFrom(json, keyEnd);
    }
    this.valueStart = at;
    const first = json[at];
    if (first === '{' || first === '[') {
      this.container = this.nextContainer;
      this.end = outline.end(this.container);
      this.nextContainer = outline.next(this.container);
    } else {
      this.container = undefined;
      this.end = first === '"' ? stringEnd(json, at) : past(WORD, json, at);
    }
    return true;
  }

  /** The value, if it is a string. */
  string(): string | undefined {
    const { json } = this.outline;
    return json[this.valueStart] === '"' ? stringIn(json, this.valueStart, this.end) : undefined;
  }
}

/** A quote ends a string unless an odd number of backslashes stands before it. */
function stringEnd(json: string, start: number): number {
  for (let quote = json.indexOf('"', start + 1); ; quote = json.indexOf('"', quote + 1)) {
    let at = quote;
    while (json[at - 1] === '\\') at--;
    if ((quote - at) % 2 === 0) return quote + 1;
  }
}

function stringIn(json: string, start: number, end: number): string {
  const raw = json.slice(start + 1, end - 1);
  return raw.includes('\\') ? (JSON.parse(`"${raw}"`) as string) : raw;
}

function tokenFrom(json: string, from: number): number {
  for (let at = from; ; at++) {
    const code = json.charCodeAt(at);
    if (code > SPACE && code !== COMMA && code !== COLON) return at;
  }
}

/** The text of an object's member. As in `JSON.parse`, the last with that key counts. */
export function memberText(outline: Outline, object: number, key: string): string | undefined {
  let text: string | undefined;
  for (const entry = new Cursor(outline, object); entry.next();)
    if (entry.key === key) text = outline.json.slice(entry.valueStart, entry.end);
  return text;
}
