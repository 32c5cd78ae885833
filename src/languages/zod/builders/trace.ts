import { memoizeWeakly } from '../../../memo.js';
import type { Machine } from '../evaluate/machine.js';
import type { Members } from '../evaluate/values.js';
import type { TS } from '../syntax.js';
import type { Zod } from './model.js';

/** What a program has done with zod. */
export interface Trace {
  readonly schemas: Zod[];
  /** The results of `z.toJSONSchema` and `zodToJsonSchema`. */
  readonly converted: Members[];
  /** Schemas that the program validates with by itself. */
  readonly parsed: Map<Zod, TS.Node[]>;
}

export const traceOf = memoizeWeakly((_machine: Machine): Trace => ({
  schemas: [],
  converted: [],
  parsed: new Map(),
}));
