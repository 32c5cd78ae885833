import { finding, quote, type Finding } from '../analyze/finding.js';
import { formatPath } from '../analyze/routes.js';
import { keyOfName } from '../analyze/rules/unique.js';
import { ANNOTATION, sameJson, type Header } from '../analyze/schema.js';
import { append, least } from '../collections.js';
import type { Place } from '../languages/language.js';
import { isListed } from '../live/listed.js';
import { memoize } from '../memo.js';
import { placed, pointerTo } from '../run/diagnose.js';
import type { Placed, RunResult, ToolResult } from '../run/results.js';

/** A tool as it was released. */
export interface EarlierTool {
  readonly name: string;
  readonly headers: readonly Header[];
  readonly place: Place;
  /** The file that it was read from. A tool of a server's list has none. */
  readonly origin?: string;
}

/** Adds `changed-header` and `new-header`, by holding each tool against its earlier self. */
export function withDrift(result: RunResult, earlier: readonly EarlierTool[]): RunResult {
  const byName = new Map<string, EarlierTool[]>();
  for (const tool of earlier) append(byName, tool.name, tool);
  const present = new Map<string, ToolResult[]>();
  for (const now of result.tools) append(present, now.tool.name, now);
  const heirOf = memoize((was: EarlierTool) =>
    least(present.get(was.name) ?? [], (now) => distance(now, was)),
  );
  const tools = result.tools.map((now) => {
    const namesakes = byName.get(now.tool.name) ?? [];
    // Both ways round, or a tool that lost its header would pass for a namesake that never had one.
    const likeliest = least(namesakes, (was) => distance(now, was));
    const selves = namesakes.filter((was) => was === likeliest || heirOf(was) === now);
    const drifts = selves.map(({ headers }) => driftOf(now, headers));
    const drift = least(drifts, ({ length }) => -length) ?? [];
    return drift.length > 0 ? { ...now, findings: [...now.findings, ...drift] } : now;
  });

  // What a server once listed is gone when it no longer does, whatever its source still holds.
  const isThere = ({ name, origin }: EarlierTool): boolean =>
    (present.get(name) ?? []).some(
      ({ tool }) => !result.server || origin !== undefined || isListed(tool),
    );
  const gone = earlier
    .filter((was) => was.headers.length > 0 && !isThere(was))
    .map(({ name, headers, place }) => {
      const sent = headers.map((header) => quote(header.name)).join(' and ');
      const message = `The tool ${name} sent ${sent}, and is gone.`;
      return { ...finding('changed-header', message, ''), place, tool: name };
    });
  return { ...result, tools, findings: [...result.findings, ...gone] };
}

/** Two servers may each have a tool of one name. Its file tells them apart, and then its headers. */
function distance({ tool, headers }: ToolResult, was: EarlierTool): number {
  const alike = was.headers.filter((one) => headers.some((now) => !describeChange(one, now)));
  const differing = was.headers.length + headers.length - 2 * alike.length;
  return was.origin === tool.place.file ? -1 / (differing + 1) : differing;
}

function driftOf({ tool, headers }: ToolResult, earlier: readonly Header[]): Placed<Finding>[] {
  if (tool.kind === 'unknown') return [];
  const added = new Set(headers);
  const findings: Finding[] = [];
  for (const was of earlier) {
    const now =
      headers.find(({ name }) => keyOfName(name) === keyOfName(was.name)) ??
      headers.find(({ path }) => sameJson(path, was.path));
    if (now) added.delete(now);
    const change = describeChange(was, now);
    if (change === undefined) continue;
    const keyword = now && ANNOTATION;
    findings.push(finding('changed-header', change, pointerTo((now ?? was).path), keyword));
  }
  for (const { name, path } of added) {
    const message = `${quote(name)} on ${formatPath(path)} is new. Callers with a cached list get error -32020 until they list again.`;
    findings.push(finding('new-header', message, pointerTo(path), ANNOTATION));
  }
  return findings.map((one) => placed(tool, one));
}

function describeChange(was: Header, now: Header | undefined): string | undefined {
  const [name, path] = [quote(was.name), formatPath(was.path)];
  if (!now) return `${path} sent ${name}, and no longer does.`;
  if (keyOfName(now.name) !== keyOfName(was.name))
    return `${path} sent ${name}, and now sends ${quote(now.name)}.`;
  if (!sameJson(now.path, was.path))
    return `${name} came from ${path}, and now comes from ${formatPath(now.path)}.`;
  return now.type === was.type
    ? undefined
    : `${name} on ${path} had the type ${was.type}, and now has ${now.type}.`;
}
