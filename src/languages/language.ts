import type { Pointer, Schema } from '../analyze/schema.js';
import type { Fix, Host } from '../rewrite/types.js';

/** A position in a file: an index into the string that `Workspace.read` gives. */
export interface Place {
  readonly file: string;
  readonly offset: number;
}

/** Replaces `[start, end)`. An insertion at 0 in a file that does not exist creates the file. */
export interface Edit {
  readonly file: string;
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** The files of a run, named by absolute paths, as they are with the edits made so far. */
export interface Workspace {
  /** The working folder. */
  readonly root: string;
  /**
   * A file's text with its byte-order mark and line ends, or undefined if there is no such file.
   * Throws an `InputError` if it cannot be read or decoded.
   */
  read(file: string): string | undefined;
  /** Text that is only good for deciding whether a file matters. Never throws. */
  peek(file: string): string;
}

export interface Input {
  readonly file: string;
  /** A named file is always read. One found by a walk may be passed over as unrelated. */
  readonly named: boolean;
}

/** Input that cannot be read. The run exits with 2, and the other files go on. */
export class InputError extends Error {
  readonly file: string;
  readonly offset: number | undefined;

  constructor(message: string, file: string, offset?: number) {
    super(message);
    this.file = file;
    this.offset = offset;
  }
}

/** An annotation that is in the source and never reaches the advertised schema. */
export interface LostAnnotation {
  readonly message: string;
  readonly place: Place;
}

export type Spelling =
  | {
      readonly kind: 'edits';
      /**
       * Ways to carry out the fix, the best first. The first that passes the proof is kept, so an
       * edit of a shared definition can be followed by one at the place of use.
       */
      readonly candidates: readonly (readonly Edit[])[];
    }
  | {
      readonly kind: 'declined';
      readonly reason: string;
      readonly remedy: string;
      readonly place?: Place;
    };

interface ToolBase {
  /** With the file and the order among namesakes, this identifies the tool after an edit. */
  readonly name: string;
  /** Where the tool is registered or defined. */
  readonly place: Place;
  readonly lost?: readonly LostAnnotation[];
}

export interface ReadTool extends ToolBase {
  readonly kind: 'read';
  /**
   * The advertised input schema. Where a left-out argument gets a value that the schema does not
   * show (a default factory, say), the reader states any non-null `default` for it, since leaving
   * that argument out does not say what null says.
   */
  readonly schema: Schema;
  readonly outputSchema?: unknown;
  readonly host: Host;
  /** The reader has seen that its schemas have no annotation key, and nothing nested too deep. */
  readonly plain?: boolean;
  /** The nearest place that a user can edit, for any pointer into `schema`, keywords included. */
  locate(pointer: Pointer): Place;
  /** How the number at `pointer` is written, since JavaScript rounds large integers. */
  literal?(pointer: Pointer): string | undefined;
  spell(fix: Fix): Spelling | Promise<Spelling>;
  /**
   * The schema that `edits` leave, parsed from the edited text; undefined if it does not parse or
   * an edit reaches outside the schema. Only for a tool that shares no text with another: the proof
   * then has no need to read whole files again.
   */
  reread?(edits: readonly Edit[]): unknown;
  /** Lets go of what it has parsed. Asked for that again, it parses anew. */
  release?(): void;
}

/** A tool with a part that cannot be read statically and could affect an annotation. */
export interface UnknownTool extends ToolBase {
  readonly kind: 'unknown';
  /** The cause and the way out. */
  readonly reason: string;
  /** The part that cannot be read. */
  readonly cause: Place;
}

export type Tool = ReadTool | UnknownTool;

export interface Reading {
  readonly tools: readonly Tool[];
  readonly errors: readonly InputError[];
}

export interface Language {
  /**
   * Finds the tools in all of a run's files of this language. It may follow imports to other files,
   * and a fix may edit those. The proof calls it again on the edited workspace.
   */
  read(inputs: readonly Input[], workspace: Workspace): Promise<Reading>;
  /** Formats an edited file before the proof reads it. `before` is undefined for a new file. */
  polish?(file: string, before: string | undefined, after: string): Promise<string>;
}
