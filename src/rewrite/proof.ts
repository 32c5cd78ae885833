import { clauseChecker, headersOf } from '../analyze/analyze.js';
import { buildGraph, findSites, type Graph } from '../analyze/graph.js';
import { LimitError } from '../analyze/limits.js';
import type { Position } from '../analyze/positions.js';
import { formatPath } from '../analyze/routes.js';
import { keyOfName } from '../analyze/rules/unique.js';
import {
  ANNOTATION,
  isObject,
  listOf,
  sameJson,
  setOwn,
  type Header,
  type Schema,
} from '../analyze/schema.js';
import { declaredNames, rootArgument, type Argument } from './arguments.js';
import type { Fix, Host } from './types.js';
import { TYPE, typesAt } from './value-types.js';

/**
 * Holds the schema that an edit really left against the fix that it was to carry out, and says
 * what is wrong, if anything. A conforming schema is never planned for, so a second fix is idle.
 */
export function disprove(before: Schema, fix: Fix, after: unknown, host: Host): string | undefined {
  if (!isObject(after)) return 'its input schema could no longer be read';
  try {
    return differenceFromPlan(before, fix, after, host);
  } catch (error) {
    if (error instanceof LimitError) return `its schema would be ${error.message}`;
    throw error;
  }
}

function differenceFromPlan(
  before: Schema,
  fix: Fix,
  after: Schema,
  host: Host,
): string | undefined {
  // A generator has its own way to say a thing. Data must come out exactly as planned.
  if (!host.generated && !sameJson(after, fix.schema))
    return 'its schema would not be the planned one';
  const found = findSites(
    after,
    fix.headers.map(({ path }) => path),
  );
  const checkClauses = clauseChecker(found);
  for (const site of found.sites) {
    const error = checkClauses(site)[0];
    if (error) return `it would still not conform (${error.message})`;
  }
  const headers = headersOf(found);
  if (!sameHeaders(headers, fix.headers)) {
    return `it would send ${formatHeaders(headers)} instead of ${formatHeaders(fix.headers)}`;
  }
  if (fix.steps.some(({ kind, path }) => kind === 'declare-type' && path?.length === 0)) {
    if (after.type !== 'object') return 'its root would still not be declared an object';
  }
  return host.generated ? changedArguments(before, fix, after) : undefined;
}

export function sameHeaders(a: readonly Header[], b: readonly Header[]): boolean {
  const byName = new Map(b.map((header) => [keyOfName(header.name), header]));
  const isInBoth = ({ name, path, type }: Header): boolean => {
    const other = byName.get(keyOfName(name));
    return other?.type === type && sameJson(other.path, path);
  };
  return a.length === b.length && a.every(isInBoth);
}

export function formatHeaders(headers: readonly Header[]): string {
  const each = headers.map(({ name, path, type }) => `${name} (${type} ${formatPath(path)})`);
  return each.join(', ') || 'no header';
}

/** The objects along the annotated paths must declare and require what they did. */
function changedArguments(before: Schema, fix: Fix, after: Schema): string | undefined {
  const relaxed = fix.steps.flatMap(({ kind, path }) =>
    path && (kind === 'default-null' || kind === 'make-optional') ? [path] : [],
  );
  const graph = buildGraph(after);
  const roots = [rootArgument(buildGraph(before)), rootArgument(graph)] as const;
  const seen = new Set<Argument>();
  for (const { path } of fix.headers) {
    let [old, now] = roots;
    for (const name of path) {
      const names = relaxed.filter((each) => sameJson(each.slice(0, -1), old.path));
      const change = seen.has(old)
        ? undefined
        : changeOf(
            graph,
            old,
            now,
            names.map((each) => each.at(-1) ?? ''),
          );
      if (change) return `${formatPath(old.path)} would ${change}`;
      seen.add(old);
      [old, now] = [old.child(name), now.child(name)];
    }
  }
  return undefined;
}

/** A `relaxed` member may stay required only in a branch of a union that takes no null for it. */
function changeOf(
  graph: Graph,
  old: Argument,
  now: Argument,
  relaxed: readonly string[],
): string | undefined {
  if (!sameSet([...declaredNames(old)], declaredNames(now))) return 'advertise other properties';
  const requirers = ({ positions }: Argument, name: string): Position[] =>
    positions.filter(({ schema }) => listOf(schema.required).includes(name));
  const isRelaxed = (name: string): boolean => {
    const left = requirers(now, name);
    const takesNull = left.some((at) => typesAt(graph, at, [name]) & TYPE.null);
    return left.length < requirers(old, name).length && !takesNull;
  };
  const others = (argument: Argument): unknown[] =>
    [...argument.required()].filter((name) => !relaxed.includes(name as string));
  const isAsPlanned = relaxed.every(isRelaxed) && sameSet(others(old), new Set(others(now)));
  return isAsPlanned ? undefined : 'require other properties';
}

function sameSet(items: readonly unknown[], set: ReadonlySet<unknown>): boolean {
  return items.length === set.size && items.every((item) => set.has(item));
}

/** For comparing output schemas, in which an annotation means nothing. */
export function withoutAnnotations(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutAnnotations);
  if (!isObject(value)) return value;
  const rest: Schema = {};
  for (const [key, member] of Object.entries(value)) {
    if (key !== ANNOTATION && member !== undefined) setOwn(rest, key, withoutAnnotations(member));
  }
  return rest;
}
