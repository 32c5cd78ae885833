import { finding, verdictOf, type Finding, type Verdict } from './finding.js';
import { buildGraph, type Graph, type Sites } from './graph.js';
import { countAnnotationKeys } from './limits.js';
import { portability } from './portability.js';
import { directPath, type Position } from './positions.js';
import { checkLost } from './rules/lost.js';
import { checkName } from './rules/name.js';
import { checkReachable } from './rules/reachable.js';
import { checkRiskyName } from './rules/risky-name.js';
import { checkSafeInteger, type Spelled } from './rules/safe-integer.js';
import { checkSensitive } from './rules/sensitive.js';
import { checkType } from './rules/type.js';
import { checkUnique, headerKey } from './rules/unique.js';
import { ANNOTATION, isObject, type Header, type HeaderType, type Schema } from './schema.js';

export interface Analysis {
  readonly verdict: Verdict;
  readonly findings: readonly Finding[];
  /** What clients send. A tool that does not conform sends nothing. */
  readonly headers: readonly Header[];
  /** The planner goes on from here. A schema with nothing like the annotation has none. */
  readonly graph?: Graph;
}

const UNANNOTATED: Analysis = { verdict: 'conforms', findings: [], headers: [] };

/** Holds an input schema to the seven clauses. Throws a `LimitError` for one past the limits. */
export function analyze(schema: Schema, source?: Spelled): Analysis {
  const keys = countAnnotationKeys(schema);
  if (keys === 0) return UNANNOTATED;
  const graph = buildGraph(schema);
  const { sites } = graph;
  const checkClauses = clauseChecker(graph, source);
  const findings: Finding[] = [];
  for (const site of sites) {
    findings.push(...checkClauses(site));
    const sensitive = checkSensitive(site);
    if (sensitive) findings.push(sensitive);
    const risky = checkRiskyName(site);
    if (risky) findings.push(risky);
  }
  if (keys > sites.length) for (const lost of checkLost(graph)) findings.push(lost);

  const verdict = verdictOf(findings);
  if (verdict !== 'conforms') return { verdict, findings, headers: [], graph };
  const headers = headersOf(graph);
  for (const { pointer, message } of portability(schema, headers))
    findings.push(finding('portability', message, pointer));
  return { verdict, findings, headers, graph };
}

/** Gives the findings that cost a tool its verdict, for each of its sites in their order. */
export function clauseChecker(graph: Sites, source?: Spelled): (site: Position) => Finding[] {
  const firsts = new Map<unknown, Position>();
  return (site) => {
    const key = headerKey(site);
    const first = firsts.get(key) ?? site;
    firsts.set(key, first);
    return [
      checkReachable(site, graph),
      checkName(site),
      checkUnique(site, first),
      checkType(site),
      checkSafeInteger(site, source),
    ].filter((found) => found !== undefined);
  };
}

/** The headers of a schema that conforms. */
export function headersOf({ sites }: Sites): Header[] {
  return sites.map((site) => ({
    name: site.schema[ANNOTATION] as string,
    path: directPath(site),
    type: site.schema.type as HeaderType,
  }));
}

/** The annotations in an output schema, where they mean nothing and break nothing. */
export function countOutOfScope(outputSchema: unknown): number {
  if (countAnnotationKeys(outputSchema) === 0 || !isObject(outputSchema)) return 0;
  return buildGraph(outputSchema).sites.length;
}
