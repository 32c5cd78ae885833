import { ANNOTATION } from '../../../analyze/schema.js';
import { is, valueIn, type Compound, type Value } from '../evaluate/values.js';
import type { Span } from '../python/ast.js';
import { reachableNodes, splitDefinitions } from '../schema/node.js';
import type { Described } from './describe.js';
import type { Holding } from './holdings.js';
import type { Reach } from './reach.js';

/** Which annotated values are in a tool, or are known to serve as something else. */
export interface Tally {
  /** The writes that are in some tool. */
  readonly placed: ReadonlySet<Span>;
  /** The headers that tools got from code that copies any key, such as a comprehension. */
  readonly copied: ReadonlySet<Value | undefined>;
  /** The tools that have an annotation. */
  readonly annotated: ReadonlySet<Described>;
  add(value: Compound): void;
  has(value: Compound): boolean;
  covers(holding: Holding): boolean;
}

export function createTally(
  tools: readonly Described[],
  outputs: readonly Value[],
  reach: Reach,
): Tally {
  const accounted = new Set<object>();
  const placed = new Set<Span>();
  const copied = new Set<Value | undefined>();
  const written = new Set(reach.writes.map(({ span }) => span));
  const annotated = new Set<Described>();
  // A bound method is a copy of its function, with the same slots.
  const identityOf = (value: Compound): object => (is(value, 'function') ? value.slots : value);
  const add = (value: Compound): void => void accounted.add(identityOf(value));

  for (const output of outputs) reachableNodes(output, new Map()).forEach(add);
  for (const tool of tools) {
    const { registration } = tool;
    if (registration.kind === 'function') add(registration.handler);
    if (tool.kind === 'unknown') continue;
    tool.classes.forEach(add);
    reachableNodes(tool.output ?? null, new Map()).forEach(add);
    for (const { span } of tool.lost) placed.add(span);
    const given = registration.kind === 'schema' ? registration.schema : tool.schema;
    for (const node of reachableNodes(given, splitDefinitions(given).definitions)) {
      add(node);
      const write = node.entries.get(ANNOTATION);
      if (!write) continue;
      placed.add(write.span);
      if (!written.has(write.span)) copied.add(write.value);
      annotated.add(tool);
    }
  }

  const has = (value: Compound): boolean => accounted.has(identityOf(value));
  return {
    placed,
    copied,
    annotated,
    add,
    has,
    covers({ holder, writes }) {
      if (has(holder)) return true;
      if (is(holder, 'function')) return reach.called.has(holder.definition.name);
      // A model, or the schema of a property, may differ from a tool's with the same annotation.
      if (is(holder, 'class') || (valueIn(holder, 'type') ?? valueIn(holder, 'properties')))
        return false;
      return writes.every((write) => placed.has(write));
    },
  };
}
