import type { Position } from '../analyze/positions.js';
import { formatPath } from '../analyze/routes.js';
import type { HeaderType, Pointer, Schema } from '../analyze/schema.js';
import type { Argument } from './arguments.js';
import { Refused, type Context } from './context.js';
import type { Draft } from './draft.js';
import { flatten, type Flat, type Flattening } from './flatten.js';
import type { Step, StepKind } from './types.js';
import { namedTypes, TYPE, typesAt, type Types } from './value-types.js';

/** One schema on the chain of `properties` that is being made. */
export interface Link {
  readonly argument: Argument;
  /** Its pointer in the draft. */
  readonly pointer: Pointer;
  /** The schema, as read, that it starts from. A restated property has none. */
  readonly position: Position | undefined;
  /** The resource that it stands in. */
  readonly resource: Position;
  readonly above: Link | undefined;
}

export interface Rebuilding extends Pick<
  Context,
  'graph' | 'routes' | 'root' | 'options' | 'host'
> {
  readonly draft: Draft;
  readonly steps: Step[];
  /** The pointers, in the draft, of the schemas that no longer mean what they did on their own. */
  readonly narrowed: Set<Pointer>;
}

/**
 * Records that `link` now holds only `types` or, without them, that its meaning changed otherwise.
 * A step can be exact for the tool and still narrow one schema, which a reference may name.
 */
export function narrow({ graph, narrowed }: Rebuilding, link: Link, types?: Types): void {
  if (graph.references.size === 0) return;
  for (let at: Link | undefined = link; at; at = at.above) {
    if (narrowed.has(at.pointer)) continue;
    const rest = link.argument.path.slice(at.argument.path.length);
    if (types === undefined || typesAt(graph, at.position, rest) & ~types) narrowed.add(at.pointer);
  }
}

export function flattenLink(
  { graph, draft }: Rebuilding,
  { argument, position, resource }: Link,
  wants: Flattening['wants'],
  nulls: Flattening['nulls'],
): Flat {
  if (!position) return { members: new Map(), steps: [], collapsed: false, left: [] };
  return flatten({ graph, draft, path: argument.path, resource, wants, nulls }, position);
}

export function exactStep({ argument, position }: Link, kind: StepKind, message: string): Step {
  const pointer = (position ?? argument.entries[0])?.pointer ?? '';
  return { kind, level: 'exact', pointer, path: argument.path, message };
}

/** Narrows the `type` of `schema`, the draft of `link`, to the one that the whole tool implies. */
export function declareType(
  rebuilding: Rebuilding,
  link: Link,
  schema: Schema,
  type: HeaderType | 'object',
): void {
  // Only where a draft lets validators ignore what stands beside `$ref` can the two disagree.
  if (TYPE[type] & ~namedTypes(schema.type)) {
    throw new Refused({
      pointer: link.position?.pointer ?? '',
      reason: `The type of ${formatPath(link.argument.path)} contradicts that of its $ref, and validators disagree on which counts.`,
      remedy: 'Delete the type that is wrong.',
    });
  }
  rebuilding.draft.set(schema, 'type', type);
  narrow(rebuilding, link, TYPE[type]);
}
