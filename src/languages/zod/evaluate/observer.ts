import type { Target } from '../project/resolve.js';
import type { TS } from '../syntax.js';
import type { Call, Closure, Deferred, Members, Unknown, Value } from './values.js';

/** A call of a function that is out of sight, such as `server.registerTool`. */
export interface OutsideCall extends Call {
  readonly callee: Unknown;
  readonly result: Unknown;
}

/**
 * What the evaluator reports to, and asks what is worth following. The evaluator knows JavaScript.
 * Only the observer knows zod and MCP.
 */
export interface Observer {
  /** Counts what has been found. Code that runs long without adding to it is abandoned. */
  progress(): number;
  /** Whether any of the values is, holds or leads to something that the observer looks for. */
  matters(values: readonly Value[]): boolean;
  /** Whether there is syntax in `node` that the observer looks for. */
  seeks(node: TS.Node): boolean;
  /** Whether to probe a function that nothing is seen to call. */
  needsProbe(closure: Closure): boolean;
  /** Whether a call must be followed into a file that has been put off. */
  needsFile(callee: Deferred, call: Call): boolean;
  /** Whether a file that is imported for its effects alone has to run. */
  needsEffects(file: string): boolean;
  /** Whether a package is to be read like the project's own source. */
  adopts(target: Target): boolean;
  /** Whether a class must get the base that lies `behind` an unknown one. */
  needsBase(base: Unknown, type: Closure): boolean;
  /** Whether a call must be followed to what lies `behind` its unknown callee. */
  needsCallee(callee: Unknown, call: Call): boolean;

  /** What a library exports. `outside` stands for one that the observer does not know. */
  library(specifier: string, node: TS.Node, outside: Unknown): Value;
  /** Whether a value came out of such a library, so that `member` answers for it. */
  owns(value: Value): boolean;
  member(owner: Value, key: string, node: TS.Node): Value;

  /** A string literal was evaluated. */
  text(node: TS.StringLiteralLike): void;
  /** An object literal or an instance is complete. */
  record(record: Members): void;
  /** A value was taken from a variable or a member. */
  read(value: Value): void;
  /** The program asks for a member by its key. */
  lookUp(owner: Value, key: string): void;
  /** `owner[key] = value`, in a literal or an assignment. The owner and the key may be unknown. */
  store(owner: Value, key: string | undefined, value: Value, node: TS.Node): void;
  call(call: OutsideCall): void;
  /** Code that had `values` in reach was given up, for the time that it took. */
  abandon(node: TS.Node, values: readonly Value[]): void;
}
