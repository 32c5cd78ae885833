import { append } from '../collections.js';
import { catalogOf, type Catalog, type Reference } from './catalog.js';
import { findCompositions, type Composed, type Subschema } from './compositions.js';
import { countAnnotationKeys } from './limits.js';
import { isSite, Position } from './positions.js';
import { mayIgnoreRefSiblings } from './references.js';
import { findRoutes, type Routes } from './routes.js';
import { isObject, own, type Path, type Pointer, type Schema } from './schema.js';

/** One schema applies another: to the same value, or to a part of it. */
export interface Edge {
  readonly from: Position;
  readonly to: Position;
  readonly keyword: string;
  readonly key: string | number | undefined;
}

/** A schema with its references resolved. */
export interface Graph extends Catalog {
  /** Its draft lets validators ignore what stands beside a `$ref`. */
  readonly legacy: boolean;
  /**
   * The positions at or above either end of a reference, with the edges among them. Any other
   * position is reached from its parent alone, so a question of what is used need go no further.
   */
  readonly skeleton: ReadonlyMap<Position, readonly Edge[]>;
  readonly edgesFrom: (position: Position) => readonly Edge[];
  readonly edgesTo: (position: Position) => readonly Edge[];
  readonly compositionsOf: (position: Position) => Composed;
  readonly routes: () => Routes;
}

/** All that the clauses ask of a graph. */
export type Sites = Pick<Graph, 'sites' | 'routes'>;

const NO_EDGES: readonly Edge[] = [];

/** `seeds` are pointers to read as schemas even if no keyword or reference leads to them. */
export function buildGraph(schema: Schema, seeds: readonly Pointer[] = []): Graph {
  const { root, positions, sites, references, resources, definitions } = catalogOf(schema, seeds);
  const edgeFromParent = (to: Position): Edge | undefined => {
    const { parent: from, keyword = '', key } = to;
    return from && !definitions.has(to) ? { from, to, keyword, key } : undefined;
  };

  const skeleton = new Map<Position, Edge[]>().set(root, []);
  const include = (position: Position): Edge[] => {
    let edges = skeleton.get(position);
    if (edges) return edges;
    skeleton.set(position, (edges = []));
    const edge = edgeFromParent(position);
    const above = include(position.parent ?? root);
    if (edge) above.push(edge);
    return edges;
  };
  const referrers = new Map<Position, Edge[]>();
  for (const reference of references.values()) {
    const { from, keyword, uri } = reference;
    const edges = include(from);
    for (const to of possibleTargets(reference, positions)) {
      const edge = { from, to, keyword, key: uri };
      include(to);
      edges.push(edge);
      append(referrers, to, edge);
    }
  }

  const edgesTo = (position: Position): readonly Edge[] => {
    const edge = edgeFromParent(position);
    const others = referrers.get(position);
    return edge ? (others ? [edge, ...others] : [edge]) : (others ?? NO_EDGES);
  };
  let outgoing: Map<Position, Edge[]> | undefined;
  const edgesFrom = (position: Position): readonly Edge[] => {
    if (!outgoing) {
      outgoing = new Map();
      for (const to of positions.values())
        for (const edge of edgesTo(to)) append(outgoing, edge.from, edge);
    }
    return outgoing.get(position) ?? NO_EDGES;
  };

  let routes: Routes | undefined;

  return {
    root,
    positions,
    sites,
    references,
    resources,
    definitions,
    legacy: mayIgnoreRefSiblings(root.schema),
    skeleton,
    edgesFrom,
    edgesTo,
    compositionsOf: findCompositions({ positions, references }),
    routes: () => (routes ??= findRoutes({ root, skeleton, edgesTo })),
  };
}

/**
 * The sites of a schema that is expected to have them at `paths`. If they are there, and it has the
 * annotation's key nowhere else, no graph is built to look for more.
 */
export function findSites(schema: Schema, paths: readonly Path[]): Sites {
  if (countAnnotationKeys(schema) !== paths.length) return buildGraph(schema);
  const root = new Position(schema);
  const sites = new Set<Position>();
  for (const path of paths) {
    let at = root;
    for (const name of path) {
      const { properties } = at.schema;
      const property = isObject(properties) && own(properties, name);
      if (!isObject(property)) return buildGraph(schema);
      at = at.child('properties', name) ?? at.addChild(property, 'properties', name);
    }
    if (at === root || !isSite(at) || sites.has(at)) return buildGraph(schema);
    sites.add(at);
  }
  // Nothing asks for the route to a direct property.
  return { sites: [...sites], routes: () => buildGraph(schema).routes() };
}

export function propertyOf(graph: Graph, position: Position, name: string): Subschema {
  const value = own(position.schema.properties, name);
  if (value === undefined || typeof value === 'boolean') return value;
  return graph.positions.child(position, 'properties', name);
}

/** A dynamic reference may end up at any schema that has the same dynamic anchor. */
function possibleTargets(reference: Reference, positions: Graph['positions']): Position[] {
  const { keyword, target } = reference;
  if (typeof target !== 'object') return [];
  if (keyword !== '$dynamicRef' && keyword !== '$recursiveRef') return [target];
  const anchor = keyword === '$dynamicRef' ? '$dynamicAnchor' : '$recursiveAnchor';
  const name = target.schema[anchor];
  return name ? positions.values().filter(({ schema }) => schema[anchor] === name) : [target];
}
