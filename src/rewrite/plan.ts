import { analyze, type Analysis } from '../analyze/analyze.js';
import { quote } from '../analyze/finding.js';
import { buildGraph, type Graph } from '../analyze/graph.js';
import { append, isFilled } from '../collections.js';
import { countAnnotationKeys, LimitError } from '../analyze/limits.js';
import type { Position } from '../analyze/positions.js';
import { findRoutes, formatPath, type Routes } from '../analyze/routes.js';
import { headerKey } from '../analyze/rules/unique.js';
import { ANNOTATION, type Schema } from '../analyze/schema.js';
import { rootArgument, type Argument } from './arguments.js';
import { hasStep, Refused, unfixable, type Context, type Target } from './context.js';
import { decide, isSettled } from './decide.js';
import { createDraft } from './draft.js';
import type { Rebuilding } from './link.js';
import { rebuild } from './rebuild.js';
import { redirectReferences } from './redirect.js';
import { relaxCompositions } from './relax.js';
import { createSearch } from './search.js';
import { sweep } from './sweep.js';
import type { Fix, FixOptions, Host, Plan, Refusal, Step } from './types.js';
import { decideUnused } from './unused.js';

export const JSON_HOST: Host = { generated: false, validates: false };

/** Decides the fix for one input schema, all or nothing. This is the only place that does. */
export function plan(
  schema: Schema,
  options: FixOptions = {},
  host: Host = JSON_HOST,
  analysis: Analysis = analyze(schema),
): Plan {
  if (analysis.verdict === 'conforms') return { kind: 'conforms' };
  try {
    const { graph = buildGraph(schema), routes } = analysis;
    return planFix(createContext(graph, options, host, routes));
  } catch (error) {
    if (error instanceof Refused) return { kind: 'refused', refusals: [error.refusal] };
    if (!(error instanceof LimitError)) throw error;
    const reason = `The input schema is, or would become, ${error.message}.`;
    return {
      kind: 'refused',
      refusals: [{ pointer: '', reason, remedy: 'Move the annotation nearer to the root.' }],
    };
  }
}

export function createContext(
  graph: Graph,
  options: FixOptions,
  host: Host,
  routes: Routes = findRoutes(graph),
): Context {
  const root = rootArgument(graph);
  return {
    graph,
    routes,
    root,
    search: createSearch(graph, root),
    options,
    host,
  };
}

function planFix(context: Context): Plan {
  const targets = new Map<Argument, Target>();
  const refusals: Refusal[] = [];
  const removals: Step[] = [];

  sitesByHeader(context.graph).forEach((sites) => {
    const used = sites.filter(context.routes.isUsed);
    const unused =
      used.length < sites.length ? sites.filter((site) => !context.routes.isUsed(site)) : [];
    let decision = isFilled(used) ? decide(context, used) : decideUnused(context, unused);
    if (used[0] && decision?.kind === 'target' && targets.has(decision.target.argument)) {
      const reason = `${formatPath(decision.target.header.path)} has two annotations, and an argument has one header.`;
      decision = unfixable(used[0], reason, 'Delete one of the two');
    }

    if (decision?.kind === 'target') targets.set(decision.target.argument, decision.target);
    else if (decision?.kind === 'unfixable' && context.options.stripUnfixable)
      used.forEach((site) => removals.push(strip(site)));
    else if (decision) refusals.push(decision.refusal);
    unused.forEach((site) => removals.push(removeUnused(site)));
  });
  if (refusals.length > 0) return { kind: 'refused', refusals };
  return carryOutOrStrip(context, [...targets.values()], removals);
}

/** That a header has no fix can also show only while its path is rebuilt. */
function carryOutOrStrip(
  context: Context,
  targets: readonly Target[],
  removals: readonly Step[],
): Fix {
  try {
    return carryOut(context, targets, removals);
  } catch (error) {
    const blocked =
      error instanceof Refused && context.options.stripUnfixable ? error.path : undefined;
    const lost = targets.filter(({ header }) =>
      blocked?.every((name, at) => header.path[at] === name),
    );
    if (lost.length === 0) throw error;
    const keys = new Set<unknown>(lost.map(({ header }) => header.name.toLowerCase()));
    const sites = context.graph.sites.filter(
      (site) => keys.has(headerKey(site)) && context.routes.isUsed(site),
    );
    const rest = targets.filter((target) => !lost.includes(target));
    return carryOutOrStrip(context, rest, [...removals, ...sites.map(strip)]);
  }
}

/** A header that already works comes first, so that it keeps its argument. */
function sitesByHeader(graph: Graph): (readonly Position[])[] {
  if (graph.sites.length === 1) return [graph.sites];
  const groups = new Map<unknown, Position[]>();
  for (const site of graph.sites) append(groups, headerKey(site), site);
  return [...groups.values()].sort((a, b) => Number(b.some(isSettled)) - Number(a.some(isSettled)));
}

function strip({ schema, pointer }: Position): Step {
  const name = quote(schema[ANNOTATION]);
  const message = `remove ${name} from #${pointer}`;
  return {
    kind: 'strip',
    level: 'default',
    pointer,
    message,
    cost: `The header ${name} is never sent.`,
  };
}

function removeUnused({ schema, pointer }: Position): Step {
  const message = `remove ${quote(schema[ANNOTATION])} from #${pointer}, which nothing uses`;
  return { kind: 'remove-unused', level: 'exact', pointer, message };
}

function carryOut(context: Context, targets: readonly Target[], removals: readonly Step[]): Fix {
  const { graph, routes, root, options, host } = context;
  const draft = createDraft(graph.root.schema);
  const rebuilding: Rebuilding = {
    graph,
    routes,
    root,
    options,
    host,
    draft,
    steps: [],
    narrowed: new Set(),
  };
  const leaves = rebuild(rebuilding, targets);
  // Counting also holds the result to the limits, before anything is spelled.
  const keys = countAnnotationKeys(draft.root);
  // Without references, a fix that has left no annotation behind has nothing to tidy.
  if (graph.references.size > 0 || keys > leaves.size) {
    sweep(rebuilding, redirectReferences(rebuilding), targets, leaves);
  }
  const relaxed = targets.filter((target) => hasStep(target, 'make-optional'));
  // A generator's speller can also reach a `required` inside a composition.
  if (relaxed.length > 0 && !host.generated) relaxCompositions(draft, relaxed);

  return {
    kind: 'fix',
    steps: distinct([...rebuilding.steps, ...removals]),
    headers: targets.map(({ header }) => header),
    schema: draft.root,
    origins: draft,
  };
}

/** A schema that was copied goes through the same step in each copy. */
function distinct(steps: readonly Step[]): readonly Step[] {
  if (steps.length < 2) return steps;
  return [...new Map(steps.map((step) => [`${step.pointer} ${step.message}`, step])).values()];
}
