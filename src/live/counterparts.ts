import { append } from '../collections.js';
import { memoize } from '../memo.js';
import type { ToolResult } from '../run/results.js';
import { headersOf } from './annotations.js';

/** For each listed tool, the source's tools that stand for it, the likeliest first. */
export type Counterparts = ReadonlyMap<ToolResult, readonly ToolResult[]>;

/**
 * Pairs a server's tools with those of its source. A server may list a tool under a prefix, or under
 * a name that the source only computes, so what the names leave over is paired by its annotations.
 */
export function findCounterparts(
  listed: readonly ToolResult[],
  source: readonly ToolResult[],
): Counterparts {
  const shapeOf = memoize(({ tool, verdict }: ToolResult) => {
    const headers = [...new Set(headersOf(tool))].sort();
    return headers.length > 0 ? JSON.stringify([verdict, headers]) : undefined;
  });
  const isAlike = (a: ToolResult, b: ToolResult): boolean =>
    shapeOf(a) !== undefined && shapeOf(a) === shapeOf(b);
  /** A second candidate that was read and differs is another server's, and keeps its own verdict. */
  const choose = (result: ToolResult, candidates: readonly ToolResult[]): ToolResult[] => {
    const fitting = candidates.filter((one) => one.tool.kind === 'unknown' || isAlike(result, one));
    return fitting.length > 0 ? fitting : candidates.slice(0, 1);
  };

  const byName = new Map<string, ToolResult[]>();
  for (const result of source) append(byName, result.tool.name, result);
  const counterparts = new Map<ToolResult, ToolResult[]>();
  for (const result of listed) {
    const namesakes = byName.get(result.tool.name);
    if (namesakes) counterparts.set(result, choose(result, namesakes));
  }

  const names = new Set(listed.map(({ tool }) => tool.name));
  const unlisted = source.filter(({ tool }) => !names.has(tool.name));
  for (const result of unlisted.length > 0 ? listed : []) {
    if (counterparts.has(result)) continue;
    const prefixed = unlisted.filter(({ tool }) => hasPrefix(result.tool.name, tool.name));
    const alike = prefixed.length > 0 ? prefixed : unlisted.filter((one) => isAlike(result, one));
    if (alike.length > 0) counterparts.set(result, choose(result, alike));
  }
  return counterparts;
}

function hasPrefix(listed: string, name: string): boolean {
  return listed.endsWith(name) && /[_.:/-]$/.test(listed.slice(0, -name.length));
}
