import { quote } from '../analyze/finding.js';
import { directPath, type Position } from '../analyze/positions.js';
import { breakIn, formatEdge, formatPath, formatRoute, isNamed } from '../analyze/routes.js';
import { checkName } from '../analyze/rules/name.js';
import { headerKey } from '../analyze/rules/unique.js';
import { ANNOTATION, isHeaderType } from '../analyze/schema.js';
import { descend, sitesOn, type Argument } from './arguments.js';
import { unfixable, type Context, type Decision } from './context.js';
import { coverageOf } from './coverage.js';
import { decideLeaf } from './decide-leaf.js';

/** How many rival arguments a refusal names. */
const SHOWN = 3;

export function isSettled(site: Position): boolean {
  return site.direct && site.parent !== undefined && isHeaderType(site.schema.type);
}

/** Decides which argument carries the header that `sites` name. All of them are in use. */
export function decide(context: Context, sites: readonly [Position, ...Position[]]): Decision {
  const { graph } = context;
  const first = sites[0];
  const name = first.schema[ANNOTATION];
  if (typeof name !== 'string' || checkName(first)) {
    const reason = `${quote(name)} cannot name a header, and names are a contract with the gateway.`;
    return unfixable(first, reason, 'Choose a valid name');
  }

  const key = headerKey(first);
  const rivals = findArguments(context, sites);
  const only = rivals[0];
  if (!only) return refuseIndirect(context, first);
  const choice = rivals.length > 1 ? choiceFor(context, key) : undefined;
  const argument = rivals.length === 1 ? only : choice && context.search.named(choice, key);
  if (!argument) return refuseRivals(first, name, rivals, choice);

  const where = formatPath(argument.path);
  if (argument.loop) {
    const reason = `The references on the way to ${where} only lead back to each other.`;
    return unfixable(argument.loop, reason, 'Break the loop');
  }
  const carriers = sitesOn(graph, argument, key);
  const { leads, gap } = coverageOf(graph, argument.path, carriers);
  if (gap) {
    const union = gap.keyword === 'anyOf' || gap.keyword === 'oneOf' ? gap.keyword : 'a union';
    const reason = `${quote(name)} is on ${where} in only some branches of ${union}, and clients cannot tell branches apart.`;
    return unfixable(gap, reason, `Declare ${where} with the same annotation in every branch`);
  }
  return decideLeaf(context, {
    argument,
    leads,
    sites: carriers,
    site: carriers.find(isSettled) ?? carriers[0] ?? first,
    settled: carriers.some(isSettled),
    chosen: rivals.length > 1,
  });
}

/** Clients follow no reference, so one to a site that already works makes no second use of it. */
function findArguments({ root, search }: Context, sites: readonly Position[]): Argument[] {
  const others = sites.filter((site) => !isSettled(site));
  const found = others.length > 0 ? search.argumentsOf(others, SHOWN + 1) : [];
  if (others.length === sites.length) return found;
  const settled = sites.filter(isSettled).slice(0, SHOWN + 1);
  return [...new Set([...settled.map((site) => descend(root, directPath(site))), ...found])];
}

function choiceFor({ options }: Context, key: unknown): string | undefined {
  return Object.entries(options.keep ?? {}).find(([header]) => header.toLowerCase() === key)?.[1];
}

function refuseIndirect({ routes }: Context, site: Position): Decision {
  const name = quote(site.schema[ANNOTATION]);
  const route = routes.to(site) ?? [];
  const edge = breakIn(route);
  if (edge && !isNamed(edge)) {
    const reason = `${name} is only on ${formatRoute(route)}, under ${formatEdge(edge)}, where clients find no single argument to copy.`;
    return unfixable(
      site,
      reason,
      'Move the annotation to an argument that properties alone lead to',
    );
  }
  if (route.some(({ keyword }) => keyword === 'properties')) {
    const reason = `${name} is overridden by another annotation on ${formatRoute(route)}, and an argument has one header.`;
    return unfixable(site, reason, 'Delete one of the two');
  }
  const reason = `${name} is on the arguments as a whole, which are not a property.`;
  return unfixable(site, reason, 'Move the annotation to one argument');
}

function refuseRivals(
  site: Position,
  name: string,
  rivals: readonly Argument[],
  choice: string | undefined,
): Decision {
  const paths = rivals.map(({ path }) => formatPath(path));
  const last = paths.length > SHOWN ? 'more' : paths.at(-1);
  const list = `${paths.slice(0, Math.min(SHOWN, paths.length - 1)).join(', ')} and ${last}`;
  const miss = choice === undefined ? '' : ` It is not on ${choice}, which --keep names.`;
  const refusal = {
    pointer: site.pointer,
    reason: `${quote(name)} is on ${list}, and a header carries one argument.${miss}`,
    remedy: `Choose one, as in --keep ${name}=${paths[0]}. The others then send no header.`,
  };
  return { kind: 'locked', refusal };
}
