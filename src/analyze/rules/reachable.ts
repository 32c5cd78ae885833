import { finding, quote, type Finding } from '../finding.js';
import type { Sites } from '../graph.js';
import type { Position } from '../positions.js';
import { breakIn, formatEdge, formatRoute, type Routes } from '../routes.js';
import { ANNOTATION } from '../schema.js';

/** Clause 7. Clients find an argument by its name alone: they resolve and evaluate nothing. */
export function checkReachable(site: Position, { routes }: Sites): Finding | undefined {
  if (site.direct && site.parent) return undefined;
  const message = `${quote(site.schema[ANNOTATION])} is ${whereIs(site, routes())}`;
  return finding('unreachable', message, site.pointer, ANNOTATION);
}

function whereIs(site: Position, routes: Routes): string {
  const route = routes.to(site);
  if (!route) {
    let top = site;
    while (top.parent && !routes.isUsed(top.parent)) top = top.parent;
    return `under ${top.keyword}, in #${top.pointer}, which nothing uses. Clients count it all the same.`;
  }
  const edge = breakIn(route);
  if (!edge) return 'on the root, which is not a property. It must be on one argument.';
  return `on ${formatRoute(route)}, behind ${formatEdge(edge)}. Only a chain of properties may lead to it.`;
}
