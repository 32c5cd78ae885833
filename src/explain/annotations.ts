import type { Edge, Graph } from '../analyze/graph.js';
import type { Position } from '../analyze/positions.js';
import { formatEdge, formatRoute, type Routes } from '../analyze/routes.js';
import { ANNOTATION, type Pointer } from '../analyze/schema.js';

export interface Hop {
  readonly keyword: string;
  /** A property's name, or a keyword with its index or address: `anyOf[0]`, `$ref #/$defs/Site`. */
  readonly label: string;
}

export interface Annotation {
  /** The annotation's value, which may be anything. */
  readonly name: unknown;
  readonly pointer: Pointer;
  /** The argument at the end of `route`: `site.zone`, or `sites[].zone` in a list. */
  readonly argument: string | undefined;
  /** The way from the root. Undefined in a definition that nothing uses. */
  readonly route: readonly Hop[] | undefined;
  /** How many routes there are, up to `MANY_ROUTES`, which recursion always reaches. */
  readonly routes: number;
}

export const MANY_ROUTES = 1_000_000;

export function listAnnotations(graph: Graph): Annotation[] {
  if (graph.sites.length === 0) return [];
  const routes = graph.routes();
  const counts = countRoutes(graph, routes);
  return graph.sites.map((site) => {
    const route = routes.to(site);
    return {
      name: site.schema[ANNOTATION],
      pointer: site.pointer,
      argument: route && formatRoute(route),
      route: route?.map(hopOf),
      routes: route ? (counts.get(site) ?? MANY_ROUTES) : 0,
    };
  });
}

/** What to say beside a route that is not the only one. */
export function otherRoutes({ routes }: Annotation): string | undefined {
  if (routes <= 1) return undefined;
  return routes < MANY_ROUTES ? `one of ${routes} routes` : 'one of a million routes or more';
}

function hopOf(edge: Edge): Hop {
  const { keyword, key } = edge;
  if (keyword === 'properties') return { keyword, label: String(key) };
  const keyed = key !== undefined && !keyword.startsWith('$');
  return { keyword, label: keyed ? `${keyword}[${key}]` : formatEdge(edge) };
}

/** A position is counted once all that lead to it are, so none in or after a loop ever is. */
function countRoutes(graph: Graph, routes: Routes): Map<Position, number> {
  const arrivals = (position: Position): Edge[] =>
    graph.edgesTo(position).filter(({ from }) => routes.isUsed(from));
  const counts = new Map<Position, number>();
  const waiting = new Map<Position, { edges: number; routes: number }>();
  if (arrivals(graph.root).length === 0) counts.set(graph.root, 1);

  for (const [position, count] of counts) {
    for (const { to } of graph.edgesFrom(position)) {
      const state = waiting.get(to) ?? { edges: arrivals(to).length, routes: 0 };
      waiting.set(to, state);
      state.routes = Math.min(state.routes + count, MANY_ROUTES);
      if (--state.edges === 0) counts.set(to, state.routes);
    }
  }
  return counts;
}
