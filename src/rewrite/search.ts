import type { Edge, Graph } from '../analyze/graph.js';
import { append, closure } from '../collections.js';
import { LimitError } from '../analyze/limits.js';
import type { Position } from '../analyze/positions.js';
import { isInPlace, isNamed } from '../analyze/routes.js';
import { headerKey } from '../analyze/rules/unique.js';
import { descend, sitesOn, type Argument } from './arguments.js';

/** Positions that the searches in one schema may visit between them. */
const MAX_VISITS = 3_000_000;

export interface Search {
  /**
   * Up to `limit` of the arguments that `sites`, which name one header, are on. There can be
   * exponentially many. A schema's uses inside itself do not count. If `from` and `to` are both
   * `{ "$ref": "#/$defs/Site" }`, a site on that definition's `zone` gives `from.zone` and `to.zone`.
   */
  argumentsOf(sites: readonly Position[], limit: number): Argument[];
}

export function createSearch(graph: Graph, root: Argument): Search {
  let visits = 0;

  /** What leads to `sites` without passing `blocked`, with the edges that it leads by. */
  const leadingTo = (sites: readonly Position[], blocked: Set<Position>): Map<Position, Edge[]> => {
    const leads = new Map<Position, Edge[]>();
    for (const site of sites) if (!blocked.has(site)) leads.set(site, []);
    for (const position of leads.keys()) {
      for (const edge of graph.edgesTo(position)) {
        if (++visits > MAX_VISITS) {
          throw new LimitError(`too tangled to follow in ${MAX_VISITS} steps, which is the limit`);
        }
        if (isNamed(edge) && !blocked.has(edge.from)) append(leads, edge.from, edge);
      }
    }
    return leads;
  };

  const argumentsOf: Search['argumentsOf'] = (sites, limit) => {
    const only = sites.length === 1 && sites[0] && soleArgument(graph, root, sites[0]);
    if (only) return [only];

    const found: Argument[] = [];
    const visit = (argument: Argument, entries: Position[], open: Set<Position>): void => {
      const leads = leadingTo(sites, open);
      const edges = (position: Position): Edge[] => leads.get(position) ?? [];
      const here = closure(
        entries.filter((entry) => leads.has(entry)),
        (position) => edges(position).flatMap((edge) => (isInPlace(edge) ? edge.to : [])),
      );
      const site = sites.find((each) => here.has(each));
      if (site && argument.parent && sitesOn(graph, argument, headerKey(site)).length > 0) {
        found.push(argument);
      }

      const byName = new Map<string, Edge[]>();
      for (const edge of [...here].flatMap(edges)) {
        if (!isInPlace(edge)) append(byName, String(edge.key), edge);
      }
      for (const [name, properties] of byName) {
        if (found.length >= limit) return;
        const entered = closure(
          properties.map(({ from }) => from),
          (position) =>
            graph
              .edgesTo(position)
              .flatMap((edge) => (isInPlace(edge) && here.has(edge.from) ? edge.from : [])),
        );
        visit(
          argument.child(name),
          properties.map(({ to }) => to),
          new Set([...open, ...entered]),
        );
      }
    };
    visit(root, [graph.root], new Set());
    return found;
  };

  return { argumentsOf };
}

/** The argument of a site that has one route, as nearly every site has. That needs no search. */
function soleArgument(graph: Graph, root: Argument, site: Position): Argument | undefined {
  const route = graph.routes().to(site);
  if (!route?.every((edge) => isNamed(edge) && graph.edgesTo(edge.to).length === 1))
    return undefined;
  const names = route.filter((edge) => !isInPlace(edge)).map(({ key }) => String(key));
  const argument = descend(root, names);
  return argument.parent && sitesOn(graph, argument, headerKey(site)).length > 0
    ? argument
    : undefined;
}
