import { RULES, type Clause, type Finding } from '../analyze/finding.js';
import type { Graph } from '../analyze/graph.js';
import { closure } from '../collections.js';
import { memoize } from '../memo.js';
import type { Position } from '../analyze/positions.js';
import { isInPlace } from '../analyze/routes.js';
import type { Pointer, Schema } from '../analyze/schema.js';

export type ClauseStatus =
  'pass' | 'violated' | 'ambiguous' | 'not determinable' | 'not applicable';

export interface ClauseRow {
  readonly clause: Clause;
  readonly requirement: string;
  readonly status: ClauseStatus;
  /** The sites that keep it from passing. */
  readonly sites: readonly Pointer[];
}

const REQUIREMENTS: readonly (readonly [Clause, string])[] = [
  [1, 'The name is not empty'],
  [2, 'The name is an HTTP token'],
  [3, 'The name has no control characters'],
  [4, 'The name is unique, ignoring case'],
  [5, 'The type is string, integer or boolean'],
  [6, 'Integers stay within ±(2^53−1)'],
  [7, 'Only properties lead to it'],
];

type Judgement = Pick<ClauseRow, 'status' | 'sites'>;

/** The table for a tool on which every clause has the same standing. */
export const uniformClauses = memoize((status: ClauseStatus): readonly ClauseRow[] =>
  table(() => ({ status, sites: [] })),
);

export function judgeClauses(graph: Graph, findings: readonly Finding[]): readonly ClauseRow[] {
  if (graph.sites.length === 0) return uniformClauses('not applicable');
  return table((clause) => {
    const against = findings.filter((finding) => isAgainst(clause, finding));
    if (against.length === 0)
      return clause === 6 ? judgeIntegers(graph) : { status: 'pass', sites: [] };
    const violations = against.filter(({ rule }) => RULES[rule].verdict === 'dropped');
    return violations.length > 0
      ? { status: 'violated', sites: violations.map(({ pointer }) => pointer) }
      : { status: 'ambiguous', sites: against.map(({ pointer }) => pointer) };
  });
}

function table(judge: (clause: Clause) => Judgement): ClauseRow[] {
  return REQUIREMENTS.map(([clause, requirement]) => ({ clause, requirement, ...judge(clause) }));
}

/** A name has one finding, but an empty name and one with a control character are no tokens either. */
function isAgainst(clause: Clause, { rule }: Finding): boolean {
  const own = RULES[rule].clause;
  return own === clause || (clause === 2 && (own === 1 || own === 3));
}

/** No literal is out of range, which settles the clause only where the schema closes the range. */
function judgeIntegers(graph: Graph): Judgement {
  const integers = closure(
    graph.positions.values().filter(({ schema }) => declaresInteger(schema)),
    (position: Position) =>
      graph
        .edgesTo(position)
        .flatMap((edge) =>
          isInPlace(edge) && edge.from.schema.type === undefined ? edge.from : [],
        ),
  );
  const sites = graph.sites.filter((site) => integers.has(site));
  if (sites.length === 0) return { status: 'not applicable', sites: [] };
  const open = sites.filter(({ schema }) => !declaresInteger(schema) || !isBounded(schema));
  return {
    status: open.length > 0 ? 'not determinable' : 'pass',
    sites: open.map(({ pointer }) => pointer),
  };
}

function declaresInteger({ type }: Schema): boolean {
  return [type].flat().includes('integer');
}

function isBounded(schema: Schema): boolean {
  const isSafe = (bound: unknown): boolean =>
    typeof bound === 'number' && Math.abs(bound) <= Number.MAX_SAFE_INTEGER;
  return (
    schema.const !== undefined ||
    Array.isArray(schema.enum) ||
    ([schema.minimum, schema.exclusiveMinimum].some(isSafe) &&
      [schema.maximum, schema.exclusiveMaximum].some(isSafe))
  );
}
