import { buildGraph } from '../../../analyze/graph.js';
import { closure } from '../../../collections.js';
import { appendPointer, valueAt } from '../../../analyze/pointer.js';
import {
  ANNOTATION,
  own,
  sameJson,
  type Header,
  type Path,
  type Pointer,
  type Schema,
} from '../../../analyze/schema.js';
import type { Fix, StepKind } from '../../../rewrite/types.js';
import type { Marking } from '../schema/marked.js';

/** An annotation that the fix takes away. */
export interface Removal {
  readonly name: unknown;
  readonly pointer: Pointer;
  /** The parameters that lead to it. */
  readonly parameters: readonly string[];
  /** The parameter that goes on sending a header of that name. */
  readonly keeper: string | undefined;
}

const REMOVING = new Set<StepKind>(['remove-shared', 'remove-unused', 'remove-unkept', 'strip']);

export function removalsOf(schema: Schema, fix: Fix): Removal[] {
  const steps = fix.steps.filter(({ kind }) => REMOVING.has(kind));
  if (steps.length === 0) return [];
  const graph = buildGraph(schema);
  const keepers = new Map<unknown, string | undefined>(
    fix.headers.map(({ name, path }) => [name, path[0]]),
  );
  return steps.map(({ pointer }) => {
    const name = own(valueAt(schema, pointer), ANNOTATION);
    const site = graph.positions.get(pointer);
    const above = closure(site ? [site] : [], (at) => graph.edgesTo(at).map(({ from }) => from));
    const parameters = [...above]
      .filter((at) => at.parent === graph.root && at.keyword === 'properties')
      .map(({ key }) => String(key));
    return { name, pointer, parameters, keeper: keepers.get(name) };
  });
}

export function parameterPointer(name: string): Pointer {
  return appendPointer('/properties', name);
}

/**
 * What the marker must say for `headers`, whose paths start where the marker stands. `added` are
 * those that no declaration annotates. What an earlier marker said stays, while it still applies.
 */
export function markingFor(
  headers: readonly Pick<Header, 'name' | 'path'>[],
  old: Marking | undefined,
  change: Omit<Marking, 'paths' | 'add'> & { readonly added: readonly Path[] },
): Marking {
  const isIn = (paths: readonly Path[], path: Path): boolean =>
    paths.some((each) => sameJson(each, path));
  const added = [...change.added, ...(old?.add ?? []).map(({ path }) => path)];
  const all = headers.map(({ path }) => path);
  return {
    paths: all.filter((path) => !isIn(added, path)),
    add: headers.filter(({ path }) => isIn(added, path)),
    drop: [...(old?.drop ?? []), ...change.drop],
    optional: [...(old?.optional ?? []), ...change.optional].filter((path) => isIn(all, path)),
  };
}

/** Whether the first release's marker would fall short. */
export function needsCurrent({ add, optional }: Marking): boolean {
  return add.length + optional.length > 0;
}

/** The marker's arguments. A lone empty path, the parameter itself, goes without saying. */
export function formatMarking(
  { paths, add, drop, optional }: Marking,
  quote: (text: string) => string,
): string {
  const list = (items: readonly string[]): string => `[${[...new Set(items)].join(', ')}]`;
  const format = (path: Path): string =>
    path.length === 0 || path.some((name) => name.includes('.'))
      ? `[${path.map((name) => quote(name)).join(', ')}]`
      : quote(path.join('.'));
  return [
    ...paths.filter((path) => path.length + drop.length + add.length > 0).map(format),
    ...(add.length > 0
      ? [`add={${add.map(({ name, path }) => `${quote(name)}: ${format(path)}`).join(', ')}}`]
      : []),
    ...(drop.length > 0 ? [`drop=${list(drop.map((name) => scalar(name, quote)))}`] : []),
    ...(optional.length > 0 ? [`optional=${list(optional.map(format))}`] : []),
  ].join(', ');
}

export function scalar(value: unknown, quote: (text: string) => string): string {
  if (typeof value === 'string') return quote(value);
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  return typeof value === 'number' || typeof value === 'bigint' ? String(value) : 'None';
}
