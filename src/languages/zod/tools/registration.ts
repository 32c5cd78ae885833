import type { Probe } from '../evaluate/machine.js';
import type { Members, Value } from '../evaluate/values.js';
import type { TS } from '../syntax.js';

/** What turns a zod schema into the JSON Schema that is listed. */
export type Dialect = 'sdk2' | 'sdk1' | 'fastmcp';

/** A tool as the program gives it. */
export interface Registration {
  /**
   * `registered`: by a call on a server. `described`: by an object with an `inputSchema`.
   * `inferred`: an annotated schema that stands beside a name, or is exported for no use in sight.
   */
  readonly kind: 'registered' | 'described' | 'inferred';
  /** Undefined if it cannot be read. */
  readonly name: string | undefined;
  readonly node: TS.Node;
  readonly input: Value;
  /** The expressions that give the input, from the registration back to the description. */
  readonly inputNodes: readonly TS.Node[];
  readonly output?: Value;
  readonly dialect?: Dialect | undefined;
  /** The object that describes it. */
  readonly record?: Members;
  /** What it is registered with. */
  readonly server?: Value;
  /** What the registering call returns. */
  readonly handle?: Value;
  /** The forms of the tool that this one was made from. */
  readonly earlier?: readonly Registration[];
  readonly probe: Probe | undefined;
}
