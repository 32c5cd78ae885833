import { finding, verdictOf, type Finding, type Verdict } from './finding.js';
import { buildGraph, graphOf, type Graph } from './graph.js';
import { countAnnotationKeys } from './limits.js';
import { portability } from './portability.js';
import { directPath, type Position } from './positions.js';
import { findRoutes, type Routes } from './routes.js';
import { checkName } from './rules/name.js';
import { checkReachable } from './rules/reachable.js';
import { checkSafeInteger, type Spelled } from './rules/safe-integer.js';
import { checkSensitive } from './rules/sensitive.js';
import { checkType } from './rules/type.js';
import { checkUnique, headerKey } from './rules/unique.js';
import { ANNOTATION, isObject, type Header, type HeaderType, type Schema } from './schema.js';
import { walkSchema } from './walk.js';

export interface Analysis {
  readonly verdict: Verdict;
  readonly findings: readonly Finding[];
  /** What clients send. A tool that does not conform sends nothing. */
  readonly headers: readonly Header[];
  /** These two are there if the analysis had need of them. */
  readonly graph?: Graph;
  readonly routes?: Routes;
}

const UNANNOTATED: Analysis = { verdict: 'conforms', findings: [], headers: [] };

/** Holds an input schema to the seven clauses. Throws a `LimitError` for one past the limits. */
export function analyze(schema: Schema, source?: Spelled, warns = true): Analysis {
  const keys = countAnnotationKeys(schema);
  if (keys === 0) return UNANNOTATED;
  const { sites, graph } = findSites(schema, keys);

  let routes: Routes | undefined;
  const getRoutes = (): Routes => (routes ??= findRoutes(graph ?? buildGraph(schema)));
  const firsts = new Map<unknown, Position>();
  const findings: Finding[] = [];
  const add = (found: Finding | undefined): unknown => found && findings.push(found);
  sites.forEach((site) => {
    const key = headerKey(site);
    const first = firsts.get(key) ?? site;
    firsts.set(key, first);
    add(checkReachable(site, getRoutes));
    add(checkName(site));
    add(checkUnique(site, first));
    add(checkType(site));
    add(checkSafeInteger(site, source));
    if (warns) add(checkSensitive(site));
  });

  const verdict = verdictOf(findings);
  if (verdict !== 'conforms') return { verdict, findings, headers: [], graph, routes };
  const headers = sites.map((site) => ({
    name: site.schema[ANNOTATION] as string,
    path: directPath(site),
    type: site.schema.type as HeaderType,
  }));
  for (const { pointer, message } of warns ? portability(schema, headers, keys) : []) {
    findings.push(finding('portability', message, pointer));
  }
  return { verdict, findings, headers, graph };
}

/** The annotations in an output schema, where they mean nothing and break nothing. */
export function countOutOfScope(outputSchema: unknown): number {
  const keys = countAnnotationKeys(outputSchema);
  return keys > 0 && isObject(outputSchema) ? findSites(outputSchema, keys).sites.length : 0;
}

/** References are resolved only if the key stands somewhere other than on direct properties. */
function findSites(schema: Schema, keys: number): { sites: readonly Position[]; graph?: Graph } {
  const walk = walkSchema(schema);
  const { sites } = walk;
  if (sites.length === keys && sites.every((site) => site.direct && site.parent)) return { sites };
  const graph = graphOf(walk);
  return { sites: graph.sites, graph };
}
