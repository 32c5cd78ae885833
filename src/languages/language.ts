import type { Rule } from '../analyze/finding.js';
import type { Pointer, Schema } from '../analyze/schema.js';
import type { Fix, Host } from '../rewrite/types.js';

/** The range `[offset, end)` of a file, as indexes into the string that `Workspace.read` gives. */
export interface Place {
  readonly file: string;
  readonly offset: number;
  readonly end: number;
}

/** Replaces `[start, end)`. An insertion at 0 in a file that does not exist creates the file. */
export interface Edit {
  readonly file: string;
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/**
 * The only way to files. They are named by absolute paths, and read as they are with an editor's
 * unsaved text and the edits made so far.
 */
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
  /** Why `peek` gave no text, for a file that is there and may hold the annotation. */
  fault(file: string): string | undefined;
  /** What is at a path, behind any links. */
  kind(path: string): 'file' | 'folder' | undefined;
  /** The names in a folder, sorted. None if it is not a folder. */
  list(folder: string): readonly string[];
  /** The path behind any links, or the path itself if nothing is there. */
  real(path: string): string;
  /** An environment variable, such as `VIRTUAL_ENV`. */
  variable(name: string): string | undefined;
  /**
   * Every file that a walk finds in the repository or monorepo that `file` belongs to, whatever the
   * run was given or told to leave out. A fix looks here for the other users of what it edits.
   */
  projectFiles(file: string): readonly string[];
  /**
   * What `make` gave when it was last asked for this `purpose`, file and text, as for a syntax tree.
   * It serves the proof and an editor's next run too, so it must depend on that text alone.
   */
  readonly cached: <T>(purpose: string, file: string, text: string, make: () => T) => T;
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

/** What a fix may touch. A candidate that edits a forbidden file is passed over. */
export interface EditScope {
  /** Why a file may not be edited or created, if it may not. */
  readonly forbids: (file: string) => string | undefined;
}

interface ToolBase {
  /** With the file and the order among namesakes, this identifies the tool after an edit. */
  readonly name: string;
  /** Where the tool is registered or defined. */
  readonly place: Place;
  readonly lost?: readonly LostAnnotation[];
  /** The same for the tools that one `tools/list` reply holds. Without it, the file stands for it. */
  readonly list?: string;
  /** Why the framework cannot advertise this tool, which makes the whole `tools/list` fail. */
  readonly unlistable?: { readonly message: string; readonly place: Place };
  readonly stack?: Stack;
}

/** The framework that serves a tool, as far as the source and the installed versions show it. */
export interface Stack {
  /** With its version where that is known: "mcp 2.4.1". */
  readonly name: string;
  /** It raises on an invalid annotation, so the server does not start. */
  readonly refusesInvalid?: boolean;
  /** Why no client sends it a header, and what to upgrade, in whole sentences. */
  readonly sendsNoHeaders?: string;
  /** A library that shapes the schema is newer than any that is known here, in whole sentences. */
  readonly untested?: string;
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
  spell(fix: Fix, scope: EditScope): Spelling | Promise<Spelling>;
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

/**
 * What a reader enters in the ledger. It reports what it saw, and `src/run/ledger.ts` decides what
 * is left open. A place stands for itself by its file and offset.
 */
export type LedgerEntry =
  /** Code or data that writes the annotation. Reading or stripping the key is no entry. */
  | {
      readonly kind: 'write';
      readonly place: Place;
      /** The header's name, if it is written out there. */
      readonly header?: string;
      /** Why it may stay open, as a whole sentence: "Go source is not read." */
      readonly reason?: string;
    }
  /**
   * Settles the write at `place`. Its value is in a tool that is reported (read, unknown, or as a
   * lost annotation), or is seen to serve only an output, a prompt or a private parser, or nothing.
   */
  | { readonly kind: 'settled'; readonly place: Place }
  /**
   * An annotated value reaches code at `place` that was not followed, and that may change or
   * register it. The `tools` that hold the value become unknown. With none, it is unaccounted.
   */
  | {
      readonly kind: 'escape';
      readonly place: Place;
      /** A whole sentence, without the way out. */
      readonly reason: string;
      readonly tools: readonly Tool[];
    }
  /** A registration that an annotated value can reach, not evaluated for every caller and closure. */
  | {
      readonly kind: 'registration';
      readonly place: Place;
      /** The tool's name, if it is written out there. */
      readonly name?: string;
      /** A whole sentence, without the way out. */
      readonly reason: string;
    };

export interface Reading {
  readonly tools: readonly Tool[];
  readonly errors: readonly InputError[];
  readonly ledger?: readonly LedgerEntry[];
  /** Files that seem to register tools, and were not read since no annotation can reach them. */
  readonly passedOver?: readonly string[];
}

export interface ReadOptions {
  /** Read every tool, and not only those that an annotation can reach. */
  readonly every?: boolean;
}

export interface Language {
  /**
   * Finds the tools in all of a run's files of this language. It may follow imports to other files,
   * and a fix may edit those. The proof calls it again on the edited workspace.
   */
  read(inputs: readonly Input[], workspace: Workspace, options?: ReadOptions): Promise<Reading>;
  /** Formats an edited file that is to be written or shown. `before` is undefined for a new file. */
  polish?(
    file: string,
    before: string | undefined,
    after: string,
    workspace: Workspace,
  ): Promise<string>;
  /**
   * What the language's compiler newly objects to once the `edited` files are as in `after`, in
   * words that follow "the edit was not made:". Only a run that will write or print edits asks.
   */
  compile?(
    edited: readonly string[],
    before: Workspace,
    after: Workspace,
  ): Promise<string | undefined>;
  /** For a language that is not read: what its authors do about a finding of this rule. */
  remedy?(file: string, rule: Rule): string | undefined;
}
