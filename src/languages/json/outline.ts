import { MAX_DEPTH } from '../../analyze/limits.js';
import { ARRAY, OBJECT } from './grammar.js';

/** A schema may be as deep as the limit, and so may what is around it. */
const DEEPEST = 2 * MAX_DEPTH;

const COMMA = 0x2c;
const BRACKET = 0x5b;
const BRACE = 0x7b;
/** Files that were joined may each have brought a byte-order mark. */
const BETWEEN_ROOTS = /\s*/y;

/** The numbers that are kept for each container. */
const START = 0;
const END = 1;
const NEXT = 2;
const WIDTH = 3;

/**
 * Where the objects and arrays of a JSON text are, by their number in the order of the text. Most
 * of a catalogue has no annotation, and this checks its syntax without building its values.
 */
export class Outline {
  readonly json: string;
  /** The containers that are inside no other. */
  readonly roots: number[] = [];
  private table = new Int32Array(256 * WIDTH);
  private count = 0;

  private constructor(json: string) {
    this.json = json;
  }

  /** Undefined unless `json` is strict JSON: one or more objects or arrays, none too deep. */
  static of(json: string): Outline | undefined {
    const outline = new Outline(json);
    let at = past(BETWEEN_ROOTS, json, 0);
    do {
      outline.roots.push(outline.count);
      at = outline.scan(at, 1);
      if (at < 0) return undefined;
    } while ((at = past(BETWEEN_ROOTS, json, at)) < json.length);
    return outline;
  }

  isObject(container: number): boolean {
    return this.json.charCodeAt(this.start(container)) === BRACE;
  }

  start(container: number): number {
    return this.table[container * WIDTH + START] as number;
  }

  end(container: number): number {
    return this.table[container * WIDTH + END] as number;
  }

  /** The first container after it that is not inside it. Its first child is `container + 1`. */
  next(container: number): number {
    return this.table[container * WIDTH + NEXT] as number;
  }

  /** The number of containers in it, itself included. */
  size(container: number): number {
    return this.next(container) - container;
  }

  text(container: number): string {
    return this.json.slice(this.start(container), this.end(container));
  }

  isDeeperThan(container: number, levels: number): boolean {
    if (this.size(container) <= levels) return false;
    for (let child = container + 1; child < this.next(container); child = this.next(child))
      if (this.isDeeperThan(child, levels - 1)) return true;
    return levels === 0;
  }

  /** Records the container at `start` and gives its end, or -1 if there is no valid one. */
  private scan(start: number, depth: number): number {
    const { json } = this;
    const open = json.charCodeAt(start);
    const grammar = open === BRACE ? OBJECT : open === BRACKET ? ARRAY : undefined;
    if (!grammar || depth > DEEPEST) return -1;
    const row = this.addRow();

    let at = past(grammar.first, json, start + 1);
    while (at >= 0 && json.charCodeAt(at) !== grammar.close) {
      const from = json.charCodeAt(at) === COMMA ? at : this.scan(at, depth + 1);
      const to = from < 0 ? -1 : past(grammar.rest, json, from);
      at = to > at ? to : -1;
    }
    if (at < 0) return -1;
    this.table[row + START] = start;
    this.table[row + END] = at + 1;
    this.table[row + NEXT] = this.count;
    return at + 1;
  }

  private addRow(): number {
    const row = this.count++ * WIDTH;
    if (row === this.table.length) {
      const full = this.table;
      (this.table = new Int32Array(row * 4)).set(full);
    }
    return row;
  }
}

/** Where a match that begins at `from` ends, or -1. */
export function past(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : -1;
}
