import { append } from '../collections.js';
import { appendPointer } from './pointer.js';
import { ANNOTATION, isHeaderType, type Path, type Pointer, type Schema } from './schema.js';

/** Above so many children, a search for each would make a wide schema quadratic. */
const FEW = 32;

/** A schema object, and where it is written. */
export class Position {
  readonly schema: Schema;
  readonly parent: Position | undefined;
  /** The parent's keyword that holds it. */
  readonly keyword: string | undefined;
  /** Its name or index under that keyword, if the keyword holds several schemas. */
  readonly key: string | number | undefined;
  /** Only `properties` lead here from the root. */
  readonly direct: boolean;
  /** The subschemas that a walk has found directly inside it. */
  readonly children: Position[] = [];
  private byKey: Map<Position['key'], Position[]> | undefined = undefined;
  private known: Pointer | undefined;

  /** `pointer` is for a position that no walk from the root would reach. */
  constructor(
    schema: Schema,
    parent?: Position,
    keyword?: string,
    key?: string | number,
    pointer?: Pointer,
  ) {
    this.schema = schema;
    this.parent = parent;
    this.keyword = keyword;
    this.key = key;
    this.direct = !parent || (parent.direct && keyword === 'properties' && pointer === undefined);
    this.known = parent ? pointer : '';
  }

  /** Most positions are never asked for it. */
  get pointer(): Pointer {
    if (this.known !== undefined) return this.known;
    const holder = `${this.parent?.pointer}/${this.keyword}`;
    return (this.known = this.key === undefined ? holder : appendPointer(holder, this.key));
  }

  addChild(schema: Schema, keyword: string, key: Position['key']): Position {
    const child = new Position(schema, this, keyword, key);
    this.children.push(child);
    return child;
  }

  child(keyword: string, key: Position['key']): Position | undefined {
    if (this.children.length < FEW)
      return this.children.find((child) => child.key === key && child.keyword === keyword);
    if (!this.byKey) {
      this.byKey = new Map();
      for (const child of this.children) append(this.byKey, child.key, child);
    }
    return this.byKey.get(key)?.find((child) => child.keyword === keyword);
  }
}

/** An `undefined` value is not an annotation: it does not survive the way to a client. */
export function isSite(position: Position): boolean {
  return position.schema[ANNOTATION] !== undefined;
}

/** Whether clients would find an annotation here, and accept its type. */
export function isSettled(position: Position): boolean {
  return position.direct && position.parent !== undefined && isHeaderType(position.schema.type);
}

/** The argument that a direct position describes. */
export function directPath(position: Position): Path {
  const path: string[] = [];
  for (let at = position; at.parent; at = at.parent) path.push(String(at.key));
  return path.reverse();
}
