import { quote } from '../analyze/finding.js';
import type { Position } from '../analyze/positions.js';
import { ANNOTATION } from '../analyze/schema.js';
import { unfixable, type Context, type Decision } from './context.js';

/** A definition may look unused only because the reference that was meant for it leads nowhere. */
export function decideUnused(
  { graph, routes }: Context,
  sites: readonly Position[],
): Decision | undefined {
  for (const { from, uri, target } of graph.references.values()) {
    if (target !== undefined || !routes.isUsed(from)) continue;
    const site = sites.find((each) => uri.startsWith('#') || mayName(uri, each));
    if (!site) continue;
    const reason = `Nothing uses the definition that has ${quote(site.schema[ANNOTATION])}, but ${uri} leads nowhere and may be meant for it.`;
    return unfixable(from, reason, 'Correct that reference.');
  }
  return undefined;
}

/** Whether a URI has, as one of its words, the name of a definition at or around `position`. */
function mayName(uri: string, { keyword, key, parent }: Position): boolean {
  if (!parent) return false;
  const words = uri.toLowerCase().split(/[/#.:]/);
  return (
    (keyword !== 'properties' && words.includes(String(key).toLowerCase())) || mayName(uri, parent)
  );
}
