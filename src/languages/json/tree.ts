import type { ArrayLiteral, Literal, Member, ObjectLiteral, Source } from '../literal/tree.js';
import { Cursor } from './cursor.js';
import type { Outline } from './outline.js';

/** A stretch of a file that holds JSON values. */
export interface Passage {
  readonly source: Source;
  /** Where it begins in the file. The outline's offsets count from there. */
  readonly offset: number;
  /** Its text has spaces where the file has comments and trailing commas. */
  readonly outline: Outline;
}

/** A container of the outline. It finds its entries only when it is asked for them. */
export function literalOf(passage: Passage, container: number): ObjectLiteral | ArrayLiteral {
  return passage.outline.isObject(container)
    ? new LazyLiteral('object', passage, container)
    : new LazyLiteral('array', passage, container);
}

export function valueOf({ outline, offset }: Passage, { start, end }: Literal): unknown {
  return JSON.parse(outline.json.slice(start - offset, end - offset));
}

class LazyLiteral<Kind> {
  readonly kind: Kind;
  readonly source: Source;
  readonly start: number;
  readonly end: number;
  private readonly passage: Passage;
  private readonly container: number;
  private entries: Member[] | undefined = undefined;
  private values: Literal[] | undefined = undefined;

  constructor(kind: Kind, passage: Passage, container: number) {
    this.kind = kind;
    this.source = passage.source;
    this.start = passage.offset + passage.outline.start(container);
    this.end = passage.offset + passage.outline.end(container);
    this.passage = passage;
    this.container = container;
  }

  get members(): readonly Member[] {
    return (this.entries ??= entriesOf(this.passage, this.container));
  }

  get items(): readonly Literal[] {
    return (this.values ??= this.members.map(({ value }) => value));
  }
}

function entriesOf(passage: Passage, container: number): Member[] {
  const { source, offset, outline } = passage;
  const entries: Member[] = [];
  for (const entry = new Cursor(outline, container); entry.next();) {
    const end = offset + entry.end;
    const value: Literal =
      entry.container === undefined
        ? { kind: 'value', source, start: offset + entry.valueStart, end }
        : literalOf(passage, entry.container);
    entries.push({ key: entry.key, start: offset + entry.start, end, value });
  }
  return entries;
}
