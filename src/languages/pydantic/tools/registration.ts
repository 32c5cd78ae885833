import type { Class, Dict, Unknown, UserFunction, Value } from '../evaluate/values.js';
import type { Span } from '../python/ast.js';

/** A tool as it was met in the source, before its schema is made. */
export type Registration = {
  readonly name: string;
  readonly span: Span;
  /** The file that registers it, which need not be the one that defines it. */
  readonly registeredIn: string;
} & (
  | {
      readonly kind: 'function';
      readonly handler: UserFunction;
      /** What `.tool` was called on. */
      readonly server: Value | undefined;
      readonly excluded: readonly Value[];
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

/** What running the modules showed. */
export interface Observations {
  readonly registrations: Registration[];
  /** Classes that are something other than a tool's input: a response, say. */
  readonly otherwiseUsed: Set<Class>;
  /** Functions that a framework is given for something other than a tool. */
  readonly routes: Set<UserFunction>;
  /** The files that validate calls against the advertised schemas. */
  readonly validating: Set<string>;
  /** Where an annotation is written into something that could not be followed. */
  readonly strayWrites: Span[];
}
