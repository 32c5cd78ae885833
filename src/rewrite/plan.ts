import { analyze, type Analysis } from '../analyze/analyze.js';
import { buildGraph, type Graph } from '../analyze/graph.js';
import { LimitError } from '../analyze/limits.js';
import { checkListable } from '../analyze/rules/listable.js';
import type { Schema } from '../analyze/schema.js';
import { rootArgument } from './arguments.js';
import { carryOut } from './carry-out.js';
import type { Context } from './context.js';
import { decideTool } from './decide-tool.js';
import { createSearch } from './search.js';
import type { FixOptions, Host, Plan } from './types.js';
import { demandsOn } from './wanted.js';

export const JSON_HOST: Host = { generated: false, validates: false };

/**
 * Decides the fix for one input schema, all or nothing. This is the only place that does. A schema
 * that conforms has one only if it lacks what the options `wanted` and `listed` ask of it.
 */
export function plan(
  schema: Schema,
  options: FixOptions = {},
  host: Host = JSON_HOST,
  analysis: Analysis = analyze(schema),
): Plan {
  const { wanted = [], listed = false } = options;
  const conforms = analysis.verdict === 'conforms';
  const isSound = conforms && !(listed && checkListable(schema));
  if (isSound && wanted.length === 0) return { kind: 'conforms' };
  try {
    const graph = analysis.graph ?? buildGraph(schema);
    const context = createContext(graph, options, host, conforms);
    const demands = demandsOn(graph, context.root, wanted);
    if (isSound && demands.length === 0) return { kind: 'conforms' };
    const { targets, removals, refusals } = decideTool(context, demands);
    if (refusals.length > 0) return { kind: 'refused', refusals };
    return carryOut(context, targets, removals);
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    const reason = `The input schema is, or would become, ${error.message}.`;
    const remedy = 'Move the annotation nearer to the root.';
    return { kind: 'refused', refusals: [{ kind: 'limit', pointer: '', reason, remedy }] };
  }
}

export function createContext(
  graph: Graph,
  options: FixOptions,
  host: Host,
  conforms = false,
): Context {
  const routes = graph.routes();
  const root = rootArgument(graph);
  return { graph, routes, root, search: createSearch(graph, root), options, host, conforms };
}
