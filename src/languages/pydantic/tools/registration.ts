import type { Escape } from '../evaluate/machine.js';
import type { StatedParameter } from '../evaluate/signatures.js';
import type { Dict, Entry, Unknown, UserFunction, UserObject, Value } from '../evaluate/values.js';
import type { Span } from '../python/ast.js';
import type { Shape } from './rebuilt.js';

/** A tool as it was met in the source, before its schema is made. */
export type Registration = {
  readonly name: string;
  readonly span: Span;
  /** The file that registers it, which need not be the one that defines it. */
  readonly registeredIn: string;
  /** What it was added to. */
  readonly server: Value | undefined;
  /** It only looks like a tool, as a dict with an `inputSchema` does. */
  readonly isLookalike?: boolean;
} & (
  | {
      readonly kind: 'function';
      readonly handler: UserFunction;
      /** Its parameters, if a wrapper states them. */
      readonly stated?: readonly StatedParameter[] | undefined;
      /** The `__annotations__` of that wrapper. */
      readonly annotations?: Value | undefined;
      readonly excluded: readonly Value[];
      /** The arguments that are advertised under other names. */
      readonly renamed?: ReadonlyMap<Value, string>;
      /** The arguments that are advertised with other types. */
      readonly retyped?: ReadonlyMap<Value, Entry>;
      /** An output schema that is stated. */
      readonly output: Value | undefined;
      /** The metadata that it is registered with. */
      readonly options: readonly Value[];
      /** What a wrapper put in the place of its signature. */
      readonly replacements: readonly Value[];
    }
  | {
      readonly kind: 'schema';
      readonly schema: Dict;
      /** The `input_schema=…` that hands it over. */
      readonly given?: Span;
      readonly output: Value | undefined;
    }
  | { readonly kind: 'unknown'; readonly cause: Unknown }
);

export type FunctionRegistration = Extract<Registration, { kind: 'function' }>;

/** One server's tools, as another lists them. */
export interface Mount {
  readonly parent: Value;
  readonly child: Value;
  readonly rename: (name: string) => string;
}

/** What a server does to its tools before it lists them. */
export interface Transform {
  readonly server: Value;
  readonly apply: (tool: Registration) => Registration;
}

/** What running the modules showed. */
export interface Observations {
  readonly registrations: Registration[];
  /** Tools that were made and have not been added to a server, by the values that stand for them. */
  readonly made: Map<object, Registration>;
  /** The tools that are not listed as they are: added under another name, say, or derived from. */
  readonly taken: Set<Registration>;
  /** The dicts that were given an input schema. */
  readonly lookalikes: Set<Dict>;
  /** Those input schemas, and the dicts that were given `properties`. */
  readonly schemas: Set<Dict>;
  /** The schemas that Pydantic was asked for, as they were then. */
  readonly generated: Shape[];
  /** What dicts have as their output schemas. */
  readonly outputs: Value[];
  readonly mounts: Mount[];
  readonly transforms: Transform[];
  /** The files that call a method of each server. */
  readonly users: Map<Value, Set<string>>;
  /** Where a dict was given the annotation. */
  readonly writes: Set<Span>;
  readonly escapes: Escape[];
  /** What stands for the schema of a listed tool, or for the fields of an annotated model. */
  readonly listings: WeakSet<object>;
  /** Where the routes of a web application are made into tools. */
  readonly conversions: Span[];
  /** The functions that a `Field` has as its extra. */
  readonly hooks: Set<Span>;
  /** The objects whose methods a framework calls. */
  readonly plugins: UserObject[];
  /** The files that validate calls against the advertised schemas. */
  readonly validating: Set<string>;
}

export function noObservations(): Observations {
  return {
    registrations: [],
    made: new Map(),
    taken: new Set(),
    lookalikes: new Set(),
    schemas: new Set(),
    generated: [],
    outputs: [],
    mounts: [],
    transforms: [],
    users: new Map(),
    writes: new Set(),
    escapes: [],
    listings: new WeakSet(),
    conversions: [],
    hooks: new Set(),
    plugins: [],
    validating: new Set(),
  };
}
