import type { Header, Path, Pointer, Schema } from '../analyze/schema.js';

/** `exact` changes no verdict on any arguments; `unsafe` is applied only on request. */
export type Level = 'exact' | 'default' | 'unsafe';

export interface FixOptions {
  /** Apply exact steps only. */
  readonly exact?: boolean;
  /** Also apply the steps that can change what a caller may send, or expose a secret. */
  readonly unsafe?: boolean;
  /** For a header that several arguments claim, the one that keeps it: `{ Zone: 'to.zone' }`. */
  readonly keep?: Readonly<Record<string, string>>;
  /** Give up the headers that cannot be fixed, to get the tool back. */
  readonly stripUnfixable?: boolean;
  /** The headers that these arguments of the tool must send. Those that do not are annotated. */
  readonly wanted?: readonly WantedHeader[];
  /** The tool is in a list that clients must accept, so its root must be declared an object. */
  readonly listed?: boolean;
}

export type WantedHeader = Pick<Header, 'name' | 'path'>;

/** What is known about the code behind a schema. All are false for a JSON file. */
export interface Host {
  /**
   * The schema is generated from zod or Pydantic source, so a required nullable leaf can be given a
   * null default, and a nullable parent keeps its null.
   */
  readonly generated: boolean;
  /** The server validates calls against the advertised schema, so narrowing it rejects calls. */
  readonly validates: boolean;
  /** Calls are validated by something that the fix cannot change, so nothing can become optional. */
  readonly keepsRequired?: boolean;
}

export type StepKind =
  /**
   * Write the annotation `header` on the argument at `path`, which has none. `pointer` is that
   * argument's own schema, outside any null branch. Steps that make it reachable go with this one.
   */
  | 'annotate'
  /** Change the annotation at `pointer` to `header`. */
  | 'rename'
  /** Replace the `$ref` at `path` with what it points at. */
  | 'inline'
  /** Replace a composition that has one member with that member. */
  | 'unwrap'
  /** Leave the composition at `path`, and declare what leads to the annotation beside it. */
  | 'restate'
  /** State the one permitted type that the leaf's other keywords imply. */
  | 'declare-type'
  /** Spell a parent's type array as `anyOf`. */
  | 'split-types'
  /** Stop advertising null at `path`. */
  | 'collapse-null'
  /** Take `path` out of `required`. */
  | 'make-optional'
  /** Give the required leaf at `path` a null default. Only for a generated schema. */
  | 'default-null'
  /** Narrow the leaf's bounds to the safe integers. */
  | 'clamp'
  /** Changes nothing by itself: records that the fix starts sending a credential. */
  | 'send-credential'
  /** The annotation at `pointer` has moved to its direct use, and the remaining copy loses it. */
  | 'remove-shared'
  /** The annotation at `pointer` is in a definition that nothing uses. */
  | 'remove-unused'
  /** The annotation at `pointer` lost to another path under `keep`. */
  | 'remove-unkept'
  /** The annotation at `pointer` is given up under `stripUnfixable`. */
  | 'strip'
  /** Delete the definition at `pointer`, which the other steps left without a use. */
  | 'remove-definition'
  /** Point the reference at `pointer` to where its old meaning now lives. */
  | 'redirect-reference';

export interface Step {
  readonly kind: StepKind;
  readonly level: Level;
  /** The position in the schema as it was read. */
  readonly pointer: Pointer;
  /** The argument that the step is about. Absent where it concerns no annotated path. */
  readonly path?: Path;
  /** The name that `annotate` and `rename` write. */
  readonly header?: string;
  /** What the step does: "inline Site at site". */
  readonly message: string;
  /** What callers or operators will notice. Every step that is not exact has one. */
  readonly cost?: string;
}

export type RefusalKind =
  /** No step gives the header and keeps the schema's meaning. */
  | 'schema'
  /** There is a fix, with steps that the options do not allow. */
  | 'level'
  /** One header has several arguments. */
  | 'choice'
  /** The schema is, or would become, too large or too deep. */
  | 'limit'
  /** There is a plan, and the source cannot be edited to carry it out. */
  | 'source'
  /** The edit is in a file that may not be written. */
  | 'forbidden'
  /** The edit did not pass the proof. */
  | 'proof';

/** The change of options that would lift a refusal. */
export type Lift =
  | {
      readonly option: 'level';
      /** `unsafe` must be set. */
      readonly unsafe: boolean;
      /** `exact` must not be set. */
      readonly inexact: boolean;
      /** What the fix then does and costs: "clamp id to …. The schema no longer offers …." */
      readonly effect: string;
    }
  | {
      readonly option: 'keep';
      readonly header: string;
      /** The dotted paths of the first few arguments that can carry it. */
      readonly choices: readonly string[];
    }
  | { readonly option: 'stripUnfixable' };

export interface Refusal {
  readonly kind: RefusalKind;
  /** The position in the schema as it was read. */
  readonly pointer: Pointer;
  /** Why there is no fix. */
  readonly reason: string;
  /** What the user can do. It names no control: `wordRemedy` adds those of a front end. */
  readonly remedy: string;
  readonly liftedBy?: Lift;
}

export interface PlannedHeader extends Header {
  /** The annotated schemas, as read, whose annotation this header comes from. None if it is added. */
  readonly sites: readonly Pointer[];
}

/** Where the parts of a rewritten schema came from, so that moved text can be copied. */
export interface Origins {
  /** The position, as read, of the object or array that `container` is an edited copy of. */
  of(container: object): Pointer | undefined;
  /** The position, as read, of the member that now stands at `key` in `container`. */
  ofMember(container: object, key: string): Pointer | undefined;
}

export interface Fix {
  readonly kind: 'fix';
  /** Along each annotated path from the root down, then the removals. */
  readonly steps: readonly Step[];
  /** Every header that the tool sends afterwards, those that already worked included. */
  readonly headers: readonly PlannedHeader[];
  /** The schema after the steps. It shares the parts that did not change with the one read. */
  readonly schema: Schema;
  readonly origins: Origins;
}

export type Plan =
  | { readonly kind: 'conforms' }
  | { readonly kind: 'refused'; readonly refusals: readonly Refusal[] }
  | Fix;
