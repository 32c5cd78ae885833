import type { Graph } from '../analyze/graph.js';
import { countAnnotationKeys } from '../analyze/limits.js';
import { headerKey, keyOfName } from '../analyze/rules/unique.js';
import { hasStep, isNew, Refused, type Context, type Target } from './context.js';
import { createDraft } from './draft.js';
import type { Rebuilding } from './link.js';
import { rebuild } from './rebuild.js';
import { redirectReferences } from './redirect.js';
import { relaxCompositions } from './relax.js';
import { isWanted, strip, strippable } from './strip.js';
import { removeLeftovers } from './leftovers.js';
import type { Fix, Plan, Step } from './types.js';

const SHAPING = ['properties', 'additionalProperties', 'unevaluatedProperties'];

/** Rewrites the schema as decided. That a header has no fix can also show only now. */
export function carryOut(
  context: Context,
  targets: readonly Target[],
  removals: readonly Step[],
): Plan {
  try {
    return rewrite(context, targets, removals);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    const { refusal, path } = error;
    const lost = targets.filter(({ header }) =>
      path?.every((name, at) => header.path[at] === name),
    );
    const keys = new Set<unknown>(lost.map(({ header }) => keyOfName(header.name)));
    if (lost.length === 0 || [...keys].some((key) => isWanted(context, key)))
      return { kind: 'refused', refusals: [refusal] };
    if (!context.options.stripUnfixable)
      return { kind: 'refused', refusals: [strippable(refusal)] };

    const sites = context.graph.sites.filter(
      (site) => keys.has(headerKey(site)) && context.routes.isUsed(site),
    );
    const rest = targets.filter((target) => !lost.includes(target));
    return carryOut(context, rest, [...removals, ...sites.map(strip)]);
  }
}

/**
 * Whether `carryOut` could refuse a target. It cannot where references are plain pointers, and
 * each object on the way has its members from one schema.
 */
export function mayYetRefuse(graph: Graph, target: Target): boolean {
  if (!graph.resources.isPlain() || (graph.legacy && graph.references.size > 0)) return true;
  for (let above = target.argument.parent; above; above = above.parent) {
    if (above.positions.length === 1) continue;
    const shaping = above.positions.filter(({ schema }) => SHAPING.some((key) => key in schema));
    if (shaping.length > 1 || hasStep(target, 'make-optional')) return true;
  }
  return false;
}

function rewrite(context: Context, targets: readonly Target[], removals: readonly Step[]): Fix {
  const { graph, routes, root, options, host, conforms } = context;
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
  // In a tool that conforms, the way to a header that works is left as it is.
  const working = targets.filter((target) => conforms && !isNew(target));
  const leaves = rebuild(rebuilding, conforms ? targets.filter(isNew) : targets);
  for (const { site } of working) leaves.add(site.pointer);

  // Counting also holds the result to the limits, before anything is spelled.
  const keys = countAnnotationKeys(draft.root);
  // Without references, a fix that has left no annotation behind has nothing to tidy.
  if (graph.references.size > 0 || keys > leaves.size)
    removeLeftovers(rebuilding, redirectReferences(rebuilding), targets, leaves);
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
function distinct(steps: readonly Step[]): Step[] {
  if (steps.length < 2) return [...steps];
  const byText = new Map<string, Step>();
  for (const step of steps) byText.set(`${step.pointer} ${step.message}`, step);
  return [...byText.values()];
}
