import { buildGraph, type Graph } from '../analyze/graph.js';
import type { Position } from '../analyze/positions.js';
import { headerKey, keyOfName } from '../analyze/rules/unique.js';
import { ANNOTATION, type Path, type Pointer, type Schema } from '../analyze/schema.js';
import { append } from '../collections.js';
import { argumentsNamed, ownSites, rootArgument, type Argument } from './arguments.js';
import type { WantedHeader } from './types.js';

/** An argument that a tool has, and that does not send the header that is wanted of it. */
export type Unmet = {
  /** The header that is wanted. */
  readonly name: string;
  readonly path: Path;
  /** The argument's schema, or the one that has the wrong annotation. */
  readonly pointer: Pointer;
} & ({ readonly kind: 'missing' } | { readonly kind: 'wrong'; readonly sent: unknown });

/** A wanted header that none of its arguments has. */
export interface Demand {
  readonly name: string;
  /** Those of its arguments that the tool has. */
  readonly candidates: readonly [Argument, ...Argument[]];
}

/**
 * Holds a schema to the headers that are wanted of it. A header has one argument, so a tool that
 * has two of those listed needs it on one. Whether clients can reach it is for `analyze` to say.
 *
 *     unmet({ properties: { zone: { type: 'string' } } }, [{ name: 'Zone', path: ['zone'] }])
 *     // [{ kind: 'missing', name: 'Zone', path: ['zone'], pointer: '/properties/zone' }]
 */
export function unmet(schema: Schema, wanted: readonly WantedHeader[]): Unmet[] {
  if (wanted.length === 0) return [];
  const graph = buildGraph(schema);
  return demandsOn(graph, rootArgument(graph), wanted).flatMap(({ name, candidates }) =>
    candidates.map((argument): Unmet => {
      const { path } = argument;
      const [site] = ownSites(graph, argument);
      return site
        ? { kind: 'wrong', name, path, pointer: site.pointer, sent: site.schema[ANNOTATION] }
        : { kind: 'missing', name, path, pointer: declarationOf(graph, argument).pointer };
    }),
  );
}

export function demandsOn(graph: Graph, root: Argument, wanted: readonly WantedHeader[]): Demand[] {
  if (wanted.length === 0) return [];
  const byKey = new Map<string, WantedHeader[]>();
  for (const header of wanted) append(byKey, keyOfName(header.name), header);

  const demands: Demand[] = [];
  for (const [key, headers] of byKey) {
    const listed = new Set(headers.flatMap(({ path }) => argumentsNamed(root, path.join('.'))));
    const sites = [...listed].flatMap((argument) => ownSites(graph, argument));
    const [first, ...rest] = listed;
    if (!first || sites.some((site) => headerKey(site) === key)) continue;
    demands.push({ name: headers[0]?.name ?? key, candidates: [first, ...rest] });
  }
  return demands;
}

/** The schema that an author would annotate. An argument that is only `true` has its parent's. */
export function declarationOf(graph: Graph, { entries, parent }: Argument): Position {
  return entries[0] ?? (parent ? declarationOf(graph, parent) : graph.root);
}
