import type { Edge, Graph } from './graph.js';
import type { Position } from './positions.js';
import type { Path } from './schema.js';

/** The edges that lead from the root to a position. */
export type Route = readonly Edge[];

export interface Routes {
  /** Undefined for a position in a definition that nothing uses. */
  to(position: Position): Route | undefined;
  isUsed(position: Position): boolean;
}

/** Whether an edge applies its schema to the very same value, unconditionally or as a branch. */
export function isInPlace({ keyword }: Edge): boolean {
  return keyword === '$ref' || keyword === 'allOf' || keyword === 'anyOf' || keyword === 'oneOf';
}

/** Whether an edge leads to one argument that has a name, so that a fix can get past it. */
export function isNamed(edge: Edge): boolean {
  return edge.keyword === 'properties' || isInPlace(edge);
}

/** Finds one short route to each position: by named edges if there is such a route. */
export function findRoutes(graph: Graph): Routes {
  const arrivals = new Map<Position, Edge | undefined>([[graph.root, undefined]]);
  for (const follows of [isNamed, () => true]) {
    for (const position of arrivals.keys()) {
      for (const edge of graph.edgesFrom(position)) {
        if (!arrivals.has(edge.to) && follows(edge)) arrivals.set(edge.to, edge);
      }
    }
  }
  return {
    isUsed: (position) => arrivals.has(position),
    to(position) {
      if (!arrivals.has(position)) return undefined;
      const route: Edge[] = [];
      for (let edge = arrivals.get(position); edge; edge = arrivals.get(edge.from))
        route.push(edge);
      return route.reverse();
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
