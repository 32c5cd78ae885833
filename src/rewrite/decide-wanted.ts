import { quote } from '../analyze/finding.js';
import { isSettled } from '../analyze/positions.js';
import { formatPath } from '../analyze/routes.js';
import { isToken } from '../analyze/rules/name.js';
import { ownSites, type Argument } from './arguments.js';
import { choiceFor, chooseAmong } from './choose.js';
import { unfixable, type Context, type Decision } from './context.js';
import { decideLeaf } from './decide-leaf.js';
import { formatArguments } from './decide.js';
import { declarationOf, type Demand } from './wanted.js';

/** Decides how an argument comes to send the header `name`, which it does not have. */
export function decideAddition(context: Context, name: string, argument: Argument): Decision {
  const { graph } = context;
  const sites = ownSites(graph, argument);
  const site = sites.find(isSettled) ?? sites[0] ?? declarationOf(graph, argument);
  if (!isToken(name))
    return unfixable(site, `${quote(name)} cannot name a header.`, 'Choose a valid name.');
  return decideLeaf(context, { argument, name, site, sites, chosen: false });
}

/** Decides which of its listed arguments gets a wanted header. */
export function decideDemand(context: Context, { name, candidates }: Demand): Decision {
  const decideOn = (argument: Argument): Decision => decideAddition(context, name, argument);
  if (candidates.length === 1) return decideOn(candidates[0]);

  const choice = choiceFor(context, name);
  const able = candidates.filter((argument) => decideOn(argument).kind !== 'unfixable');
  const chosen =
    able.length === 1 ? able[0] : candidates.find(({ path }) => formatPath(path) === choice);
  return chooseAmong(context, {
    name,
    rivals: candidates,
    chosen,
    site: declarationOf(context.graph, candidates[0]),
    reason: `${quote(name)} is wanted of ${formatArguments(candidates)}, and a header carries one argument.`,
    decideOn,
  });
}

/** A wanted header that arguments outside the contract have is taken from them only by choice. */
export function takeFrom(
  context: Context,
  holders: readonly Argument[],
  decision: Decision,
): Decision {
  if (decision.kind !== 'target' || holders.length === 0) return decision;
  const { target } = decision;
  const { argument, header, site } = target;
  const where = formatPath(argument.path);
  return chooseAmong(context, {
    name: header.name,
    rivals: [argument],
    chosen: choiceFor(context, header.name) === where ? argument : undefined,
    site,
    reason: `${quote(header.name)} is wanted of ${where} but is on ${formatArguments(holders)}, and a header carries one argument.`,
    decideOn: () => ({ kind: 'target', target: { ...target, chosen: true } }),
  });
}
