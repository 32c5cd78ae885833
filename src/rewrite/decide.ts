import { quote } from '../analyze/finding.js';
import { directPath, isSettled, type Position } from '../analyze/positions.js';
import { formatEdge, formatPath, formatRoute, isNamed, type Route } from '../analyze/routes.js';
import { checkName } from '../analyze/rules/name.js';
import { headerKey } from '../analyze/rules/unique.js';
import { ANNOTATION } from '../analyze/schema.js';
import { isFilled } from '../collections.js';
import { argumentsNamed, descend, sitesOn, type Argument } from './arguments.js';
import { choiceFor, chooseAmong, MAX_CHOICES } from './choose.js';
import { unfixable, type Context, type Decision } from './context.js';
import { decideLeaf } from './decide-leaf.js';

/** Decides which of `rivals` carries the header that `sites` name. All the sites are in use. */
export function decide(
  context: Context,
  sites: readonly [Position, ...Position[]],
  rivals: readonly Argument[] = argumentsWith(context, sites),
): Decision {
  const { graph, root } = context;
  const [first] = sites;
  const name = first.schema[ANNOTATION];
  if (typeof name !== 'string' || checkName(first)) {
    const reason = `${quote(name)} cannot name a header, and names are a contract with the gateway.`;
    return unfixable(first, reason, 'Choose a valid name.');
  }
  if (!isFilled(rivals)) return refuseIndirect(context, first);

  const key = headerKey(first);
  const decideOn = (argument: Argument): Decision => {
    const carriers = sitesOn(graph, argument, key);
    const site = carriers.find(isSettled) ?? carriers[0] ?? first;
    return decideLeaf(context, {
      argument,
      name: String(site.schema[ANNOTATION]),
      site,
      sites: carriers,
      chosen: rivals.length > 1,
    });
  };
  if (rivals.length === 1) return decideOn(rivals[0]);

  const named = (dotted: string): Argument[] =>
    argumentsNamed(root, dotted).filter((argument) => sitesOn(graph, argument, key).length > 0);
  const listed = (context.options.wanted ?? [])
    .filter((header) => header.name.toLowerCase() === key)
    .flatMap(({ path }) => named(path.join('.')));
  const choice = choiceFor(context, name);
  // A contract that lists only one of the rivals has made the choice.
  const [chosen] = choice === undefined ? (listed.length === 1 ? listed : []) : named(choice);
  const reason = `${quote(name)} is on ${formatArguments(rivals)}, and a header carries one argument.`;
  return chooseAmong(context, { name, rivals, chosen, site: first, reason, decideOn });
}

/**
 * The arguments that `sites`, which name one header, are on. Clients follow no reference, so one to
 * a site that already works makes no second use of it.
 */
export function argumentsWith({ root, search }: Context, sites: readonly Position[]): Argument[] {
  const settled = sites.filter(isSettled).slice(0, MAX_CHOICES);
  const others = sites.filter((site) => !isSettled(site));
  const found = others.length > 0 ? search.argumentsOf(others, MAX_CHOICES) : [];
  return [...new Set([...settled.map((site) => descend(root, directPath(site))), ...found])];
}

/** "a and b", or "a, b, c and more". */
export function formatArguments(list: readonly Argument[]): string {
  const paths = list.map(({ path }) => formatPath(path));
  const shown = paths.length > 3 ? [...paths.slice(0, 3), 'more'] : paths;
  return [shown.slice(0, -1).join(', '), shown.at(-1)].filter(Boolean).join(' and ');
}

/** Where a route ends, if it passes something that no fix gets past, as a list's `items`. */
export function describeOutOfReach(route: Route): string | undefined {
  const edge = route.find((each) => !isNamed(each));
  if (!edge) return undefined;
  return `only on ${formatRoute(route)}, under ${formatEdge(edge)}, where clients find no single argument to copy`;
}

function refuseIndirect({ routes }: Context, site: Position): Decision {
  const name = quote(site.schema[ANNOTATION]);
  const route = routes.to(site) ?? [];
  const outOfReach = describeOutOfReach(route);
  if (outOfReach) {
    const reason = `${name} is ${outOfReach}.`;
    const remedy = 'Move the annotation to an argument that properties alone lead to.';
    return unfixable(site, reason, remedy);
  }
  if (route.some(({ keyword }) => keyword === 'properties')) {
    const reason = `${name} is overridden by another annotation on ${formatRoute(route)}, and an argument has one header.`;
    return unfixable(site, reason, 'Delete one of the two.');
  }
  const reason = `${name} is on the arguments as a whole, which are not a property.`;
  return unfixable(site, reason, 'Move the annotation to one argument.');
}
