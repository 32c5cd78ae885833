import { COMPOSITIONS } from './compositions.js';
import type { Edge, Graph } from './graph.js';
import { MAX_DEPTH, tooFar } from './limits.js';
import type { Position } from './positions.js';
import type { Path } from './schema.js';

/** The edges that lead from the root to a position. */
export type Route = readonly Edge[];

export interface Routes {
  /** Undefined for a position in a definition that nothing uses. */
  to(position: Position): Route | undefined;
  readonly isUsed: (position: Position) => boolean;
}

/** Whether an edge applies its schema to the very same value, unconditionally or as a branch. */
export function isInPlace({ keyword }: Edge): boolean {
  return (COMPOSITIONS as readonly string[]).includes(keyword);
}

/** Whether an edge leads to one argument that has a name, so that a fix can get past it. */
export function isNamed(edge: Edge): boolean {
  return edge.keyword === 'properties' || isInPlace(edge);
}

/** Finds one short route to each position: by named edges if there is such a route. */
export function findRoutes(graph: Pick<Graph, 'root' | 'skeleton' | 'edgesTo'>): Routes {
  const { root, skeleton, edgesTo } = graph;
  const arrivals = new Map<Position, Edge | undefined>().set(root, undefined);
  const spread = (follows: (edge: Edge) => boolean): void => {
    for (const position of arrivals.keys()) {
      for (const edge of skeleton.get(position) ?? [])
        if (!arrivals.has(edge.to) && follows(edge)) arrivals.set(edge.to, edge);
    }
  };
  if (skeleton.size > 1) {
    spread(isNamed);
    spread(() => true);
  }

  const arrival = (at: Position): Edge | undefined =>
    skeleton.has(at) ? arrivals.get(at) : edgesTo(at)[0];
  const isUsed = (at: Position): boolean => {
    if (skeleton.has(at)) return arrivals.has(at);
    const edge = arrival(at);
    return edge !== undefined && isUsed(edge.from);
  };
  return {
    isUsed,
    to(position) {
      const route: Edge[] = [];
      for (let edge = arrival(position); edge; edge = arrival(edge.from)) {
        if (route.push(edge) > MAX_DEPTH) throw tooFar();
      }
      return (route.at(-1)?.from ?? position) === root ? route.reverse() : undefined;
    },
  };
}

export function formatPath(path: Path): string {
  return path.length === 0 ? 'the root' : path.join('.');
}

const ITEM = new Set(['items', 'prefixItems', 'additionalItems', 'unevaluatedItems', 'contains']);
const ENTRY = new Set(['additionalProperties', 'patternProperties', 'unevaluatedProperties']);

/** The arguments that a route describes: `sites[].zone` in a list, `sites.*.zone` in a map. */
export function formatRoute(route: Route): string {
  const parts: string[] = [];
  for (const { keyword, key } of route) {
    if (keyword === 'properties') parts.push(String(key));
    else if (ENTRY.has(keyword)) parts.push('*');
    else if (ITEM.has(keyword)) parts.push(`${parts.pop() ?? ''}[${key ?? ''}]`);
  }
  return formatPath(parts);
}

/** The edge that keeps clients from the route's end. One that no fix gets past comes first. */
export function breakIn(route: Route): Edge | undefined {
  return route.find((edge) => !isNamed(edge)) ?? route.find(isInPlace);
}

export function formatEdge({ keyword, key }: Edge): string {
  return keyword.startsWith('$') ? `${keyword} ${key}` : keyword;
}
