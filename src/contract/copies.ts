import { isObject } from '../analyze/schema.js';
import { languageByName } from '../languages/names.js';
import { isListed } from '../live/listed.js';
import type { ToolResult } from '../run/results.js';

/**
 * The tools without the JSON that a build generates from their source. A copy has the name, the
 * arguments and the headers of its original, so one that has fallen behind stays.
 */
export function withoutCopies(results: readonly ToolResult[]): readonly ToolResult[] {
  const originals = results.filter((result) => !isSavedJson(result));
  if (originals.length === results.length || originals.length === 0) return results;
  const shapes = new Set(originals.flatMap((result) => shapeOf(result) ?? []));
  return results.filter((result) => !isSavedJson(result) || !shapes.has(shapeOf(result) ?? ''));
}

function isSavedJson({ tool }: ToolResult): boolean {
  return !isListed(tool) && (languageByName(tool.place.file) ?? 'json') === 'json';
}

function shapeOf({ tool, verdict, headers }: ToolResult): string | undefined {
  if (tool.kind === 'unknown') return undefined;
  const { properties } = tool.schema;
  const names = isObject(properties) ? Object.keys(properties).sort() : [];
  const sent = headers.map(({ name, path, type }) => JSON.stringify([name, path, type])).sort();
  return JSON.stringify([tool.name, verdict, names, sent]);
}
