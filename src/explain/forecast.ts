import { quote } from '../analyze/finding.js';
import { buildGraph, type Graph } from '../analyze/graph.js';
import { LimitError } from '../analyze/limits.js';
import type { Position } from '../analyze/positions.js';
import { formatPath } from '../analyze/routes.js';
import { isToken } from '../analyze/rules/name.js';
import { ANNOTATION, type Schema } from '../analyze/schema.js';
import type { Context, Decision } from '../rewrite/context.js';
import { decide, describeOutOfReach } from '../rewrite/decide.js';
import { mayYetRefuse } from '../rewrite/carry-out.js';
import { createContext, plan } from '../rewrite/plan.js';
import { createSearch } from '../rewrite/search.js';
import type { Host } from '../rewrite/types.js';

/** Whether `fix` could make an annotation at some position legal. */
export type Forecast =
  | {
      readonly status: 'possible';
      /** The argument that would carry the header, or the first few to choose from. */
      readonly arguments: readonly string[];
      readonly flags: readonly ('--keep' | '--unsafe')[];
    }
  /** There is no `reason` where the position's type says it all. */
  | { readonly status: 'impossible'; readonly reason?: string }
  | { readonly status: 'undetermined' };

const TRIAL_NAME = 'Trial';
const CHOICES = 3;
/** The most positions of a schema that is rewritten once for each. */
const LARGEST_REWRITTEN = 200;

/**
 * One forecast can visit much of a schema, as in a union of thousands of models. The forecasts of
 * a schema share this many visits, and so many more for each position, which keeps the map linear.
 */
const VISITS = 500_000;
const VISITS_EACH = 30;

/** Asks the rewriter what it would decide, on a copy of the schema with one annotation at a time. */
export function createForecaster(original: Graph, host: Host): (position: Position) => Forecast {
  let bench: Bench | undefined;
  return (position) => {
    const { type } = position.schema;
    if (type === 'object' || type === 'array') return { status: 'impossible' };

    const routes = original.routes();
    if (!routes.isUsed(position))
      return { status: 'impossible', reason: 'nothing uses this definition' };
    try {
      const outOfReach = describeOutOfReach(routes.to(position) ?? []);
      if (outOfReach) return { status: 'impossible', reason: `it would be ${outOfReach}` };
      return tryOn((bench ??= createBench(original, host)), position);
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      return { status: 'impossible', reason: `it would be ${error.message}` };
    }
  };
}

function tryOn({ context, isSpent }: Bench, position: Position): Forecast {
  const site = context.graph.positions.get(position.pointer);
  if (!site || isSpent()) return { status: 'undetermined' };
  // A header's name can show that it is a credential.
  const own = position.schema[ANNOTATION];
  const name = typeof own === 'string' && isToken(own) ? own : TRIAL_NAME;
  site.schema[ANNOTATION] = name;
  try {
    // A search has a limit of its own, which is meant for one plan.
    return tryOut({ ...context, search: createSearch(context.graph, context.root) }, site, name);
  } finally {
    delete site.schema[ANNOTATION];
  }
}

function tryOut(context: Context, site: Position, name: string): Forecast {
  const first = decideFully(context, site);
  // With `unsafe` on, only a choice between arguments is left to unlock.
  const lift = first.kind === 'locked' ? first.refusal.liftedBy : undefined;
  const choosing = lift?.option === 'keep';
  const decisions = choosing
    ? lift.choices.slice(0, CHOICES).map((path) => {
        const keep = { [name]: path };
        return decideFully({ ...context, options: { ...context.options, keep } }, site);
      })
    : [first];

  const targets = decisions.flatMap((each) => (each.kind === 'target' ? each.target : []));
  const [refused] = decisions.filter((each) => each.kind !== 'target');
  if (refused && targets.length === 0)
    return { status: 'impossible', reason: forCell(refused.refusal.reason, name) };
  const safe = targets.filter(({ steps }) => steps.every(({ level }) => level !== 'unsafe'));
  return {
    status: 'possible',
    arguments: (safe.length > 0 ? safe : targets).map(({ header }) => formatPath(header.path)),
    flags: [
      ...(choosing ? ['--keep' as const] : []),
      ...(safe.length > 0 ? [] : ['--unsafe' as const]),
    ],
  };
}

/** A few refusals show only while the schema is rewritten, which takes a pass over all of it. */
function decideFully(context: Context, site: Position): Decision {
  const { graph, options, host } = context;
  const decision = decide(context, [site]);
  if (decision.kind !== 'target' || !mayYetRefuse(graph, decision.target)) return decision;
  if (graph.positions.values().length > LARGEST_REWRITTEN) return decision;
  const planned = plan(graph.root.schema, options, host, {
    verdict: 'dropped',
    findings: [],
    headers: [],
    graph: { ...graph, sites: [site] },
  });
  const refusal = planned.kind === 'refused' && planned.refusals[0];
  return refusal ? { kind: 'unfixable', refusal } : decision;
}

/** A refusal without the trial's name, and without the advice that every row would repeat. */
function forCell(reason: string, name: string): string {
  return reason
    .replace(`${quote(name)} is `, 'it would be ')
    .replace(/(\. A header needs [^.]*)?\.$/, '');
}

interface Bench {
  readonly context: Context;
  readonly isSpent: () => boolean;
}

/** A context for the schema without its annotations, which counts the visits that it is asked for. */
function createBench(original: Graph, host: Host): Bench {
  // Unlike a structured clone, this parts the places that share one object.
  const graph = buildGraph(JSON.parse(JSON.stringify(original.root.schema)) as Schema);
  for (const { schema } of graph.sites) delete schema[ANNOTATION];

  let visits = VISITS + VISITS_EACH * graph.positions.values().length;
  const counted = <List extends readonly unknown[] | undefined>(list: List): List => {
    visits -= list?.length ?? 0;
    return list;
  };
  const positions: Graph['positions'] = {
    values: () => graph.positions.values(),
    get(pointer) {
      visits--;
      return graph.positions.get(pointer);
    },
    child(parent, keyword, key) {
      visits--;
      return graph.positions.child(parent, keyword, key);
    },
  };
  const edgesTo: Graph['edgesTo'] = (position) => counted(graph.edgesTo(position));
  const compositionsOf: Graph['compositionsOf'] = (position) => {
    const composed = graph.compositionsOf(position);
    counted(composed.members);
    return composed;
  };
  const metered = { ...graph, positions, edgesTo, compositionsOf };
  return {
    context: createContext(metered, { unsafe: true }, host),
    isSpent: () => visits <= 0,
  };
}
