import type { Pointer, Schema } from '../../analyze/schema.js';
import type { Origins } from '../../rewrite/types.js';
import type { Place } from '../language.js';
import type { Literal, Member, Syntax } from './tree.js';

/** What the spelling of one fix reads, and what it learns on the way. */
export interface Writer {
  readonly root: Literal;
  readonly before: Schema;
  readonly origins: Origins;
  readonly syntax: Syntax;
  /** Whether a constant's initializer, known by its offset and file, may be edited. */
  readonly mayEdit: (constant: string) => boolean;
  /** For the offset of each comment that has been copied, that of the innermost copy it went with. */
  readonly copied: Map<number, number>;
  /** The constants that were edited, and whether a comment stood in removed text. */
  readonly seen: { readonly constants: Set<string>; comment: boolean };
}

/** Something that is written in the source, with its value and its position in the schema as read. */
export interface Written {
  readonly entry: Member;
  readonly value: unknown;
  readonly pointer: Pointer;
}

/** A member that a new value has, and where it comes from. */
export interface Wanted {
  readonly key: string;
  readonly value: unknown;
  readonly origin: Pointer | undefined;
}

/** Ends the spelling of a fix at a part of the source that no edit can safely change. */
export class Unspellable extends Error {
  readonly remedy: string;
  readonly place: Place;

  constructor(reason: string, remedy: string, { start, value }: Member) {
    super(reason);
    this.remedy = remedy;
    this.place = { file: value.source.file, offset: start, end: value.end };
  }
}
