import { quote } from '../analyze/finding.js';
import type { Graph } from '../analyze/graph.js';
import { isSettled, type Position } from '../analyze/positions.js';
import { formatPath } from '../analyze/routes.js';
import { headerKey, keyOfName } from '../analyze/rules/unique.js';
import { ANNOTATION } from '../analyze/schema.js';
import { append, isFilled } from '../collections.js';
import type { Argument } from './arguments.js';
import { unfixable, type Context, type Decision, type Target } from './context.js';
import { decideDemand, takeFrom } from './decide-wanted.js';
import { argumentsWith, decide } from './decide.js';
import { isWanted, strippable, strip } from './strip.js';
import type { Refusal, Step } from './types.js';
import { decideUnused } from './unused.js';
import { TYPE, typesAt } from './value-types.js';
import type { Demand } from './wanted.js';

/** All that is decided for a tool, on its schema as read. */
export interface Decisions {
  readonly targets: readonly Target[];
  /** The annotations that go without a header taking their place. */
  readonly removals: readonly Step[];
  readonly refusals: readonly Refusal[];
}

/** Decides each header that the tool has, and each that `demands` add to it. */
export function decideTool(context: Context, demands: readonly Demand[]): Decisions {
  const { graph, routes, options } = context;
  const targets = new Map<Argument, Target>();
  const removals: Step[] = [];
  const refusals = options.listed ? refuseRoot(context) : [];
  const record = (key: unknown, decision: Decision, sites: readonly Position[]): void => {
    if (decision.kind === 'target') targets.set(decision.target.argument, decision.target);
    else if (decision.kind === 'locked' || isWanted(context, key)) refusals.push(decision.refusal);
    else if (options.stripUnfixable) for (const site of sites) removals.push(strip(site));
    else refusals.push(strippable(decision.refusal));
  };

  const additions = new Map<unknown, Decision>();
  for (const demand of demands)
    additions.set(keyOfName(demand.name), decideDemand(context, demand));
  // An argument that gets a wanted header gives up the one that it had.
  const taken = new Set([...additions.values()].map(argumentOf));

  for (const [key, sites] of sitesByHeader(graph)) {
    const used = sites.filter(routes.isUsed);
    const unused = sites.filter((site) => !routes.isUsed(site));
    const holders = argumentsWith(context, used);
    const rivals = holders.filter((argument) => !taken.has(argument));
    const addition = additions.get(key);
    if (addition) additions.set(key, takeFrom(context, rivals, addition));
    else if (!isFilled(used)) {
      const doubt = decideUnused(context, unused);
      if (doubt) record(key, doubt, used);
    } else if (rivals.length > 0 || holders.length === 0)
      record(key, alone(decide(context, used, rivals), targets), used);
    for (const site of unused) removals.push(removeUnused(site));
  }
  for (const [key, addition] of additions) record(key, alone(addition, targets), []);
  return { targets: [...targets.values()], removals, refusals };
}

function argumentOf(decision: Decision): Argument | undefined {
  if (decision.kind === 'unfixable') return undefined;
  return decision.kind === 'target' ? decision.target.argument : decision.argument;
}

/** A header that already works comes first, so that it keeps its argument. */
function sitesByHeader(graph: Graph): [unknown, Position[]][] {
  const groups = new Map<unknown, Position[]>();
  for (const site of graph.sites) append(groups, headerKey(site), site);
  if (groups.size < 2) return [...groups];
  return [...groups].sort(([, a], [, b]) => Number(b.some(isSettled)) - Number(a.some(isSettled)));
}

/** The decision, unless another header already has its argument. */
function alone(decision: Decision, targets: ReadonlyMap<Argument, Target>): Decision {
  if (decision.kind !== 'target' || !targets.has(decision.target.argument)) return decision;
  const { site, header } = decision.target;
  const reason = `${formatPath(header.path)} has two annotations, and an argument has one header.`;
  return unfixable(site, reason, 'Delete one of the two.');
}

/** Declaring the root an object mends a list only where a call could have matched that root. */
function refuseRoot({ graph, root }: Context): Refusal[] {
  const { $schema: dialect = '' } = graph.root.schema;
  if (typeof dialect !== 'string') {
    const reason = `${quote(dialect)} names no dialect, and a fix does not guess at one.`;
    return [{ kind: 'schema', pointer: '/$schema', reason, remedy: 'Delete "$schema".' }];
  }
  if (!root.loop && typesAt(graph, graph.root) & TYPE.object) return [];
  const reason = 'The arguments of a call are an object, which this input schema does not accept.';
  const remedy = 'Make the root an object, with this schema as one of its properties.';
  return [{ kind: 'schema', pointer: '', reason, remedy }];
}

function removeUnused({ schema, pointer }: Position): Step {
  const message = `remove ${quote(schema[ANNOTATION])} from #${pointer}, which nothing uses`;
  return { kind: 'remove-unused', level: 'exact', pointer, message };
}
