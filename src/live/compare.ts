import { analyze } from '../analyze/analyze.js';
import { quote } from '../analyze/finding.js';
import { append } from '../collections.js';
import { LimitError } from '../analyze/limits.js';
import { isObject, own, type Header, type Schema } from '../analyze/schema.js';
import { formatHeaders, sameHeaders } from '../rewrite/proof.js';
import { argumentChanges, firstChange, firstSchemaChange, hasArgument } from './changes.js';

/** A patched tool, as the static proof saw it. */
export interface Expected {
  readonly name: string;
  readonly headers: readonly Header[];
}

/** Tools by name. A server should not list namesakes, but it can. */
type Listing = ReadonlyMap<string, unknown[]>;

/**
 * How a server's tools after a patch contradict the static proof. `listedBefore` is undefined if
 * the server could not be listed before the patch.
 */
export function compareListings(
  expected: readonly Expected[],
  listedBefore: readonly unknown[] | undefined,
  listedAfter: readonly unknown[],
): string[] {
  const before = listedBefore && byName(listedBefore);
  const after = byName(listedAfter);
  const named = new Set(expected.map(({ name }) => name));
  const others = [...new Set([...(before?.keys() ?? []), ...after.keys()])].filter(
    (name) => !named.has(name),
  );
  const changed = before ? others.filter((name) => changeOf(name, before, after)) : [];

  const differences: string[] = [];
  const explained = new Set<string>();
  for (const { name, headers } of expected) {
    const faultsOf = (listed: string): string[] =>
      patchFaults(headers, before && (before.get(listed) ?? []), after.get(listed) ?? []);
    // A prefix, or a module of bare schemas, has the server list a tool under another name.
    const standIns =
      after.has(name) || before?.has(name)
        ? []
        : changed.filter((other) => faultsOf(other).length === 0);
    for (const other of standIns) explained.add(other);
    if (standIns.length > 0) continue;
    differences.push(...faultsOf(name).map((fault) => `${quote(name)} ${fault}`));
  }
  for (const name of changed) {
    if (!before || explained.has(name)) continue;
    differences.push(`${quote(name)} was not patched, yet ${changeOf(name, before, after)}.`);
  }
  return differences;
}

function byName(tools: readonly unknown[]): Listing {
  const listing = new Map<string, unknown[]>();
  for (const tool of tools) append(listing, String(own(tool, 'name')), tool);
  return listing;
}

function changeOf(name: string, before: Listing, after: Listing): string | undefined {
  const [was, is] = [before.get(name), after.get(name)];
  if (!was || !is) return was ? 'it is no longer listed' : 'it is newly listed';
  if (was.length !== is.length) return `it is listed ${is.length} times, not ${was.length}`;
  return was.map((tool, i) => firstChange(tool, is[i])).find(Boolean);
}

/** Each fault continues a sentence that starts with the tool's name. */
function patchFaults(
  headers: readonly Header[],
  before: readonly unknown[] | undefined,
  after: readonly unknown[],
): string[] {
  if (after.length === 0) {
    return before?.length
      ? ['is no longer listed.']
      : ['is not listed. If it belongs to another server, fix one server at a time.'];
  }
  if (before && before.length !== after.length) {
    return [`is listed ${after.length} times, and was listed ${before.length} times before.`];
  }
  try {
    return after.flatMap((tool, i) => toolFaults(headers, before?.[i], tool));
  } catch (error) {
    if (error instanceof LimitError) return [`is ${error.message}.`];
    throw error;
  }
}

function toolFaults(expected: readonly Header[], before: unknown, after: unknown): string[] {
  if (!isObject(after) || !isObject(after.inputSchema)) return ['has no input schema.'];
  const analysis = analyze(after.inputSchema);
  const headers = asAdvertised(expected, analysis.headers, own(before ?? after, 'inputSchema'));
  const fault =
    analysis.findings.find(({ severity }) => severity === 'error')?.message ??
    headerFault(headers, analysis.headers);
  if (fault === undefined) {
    if (!isObject(before)) return [];
    return sideEffects(headers, before, after).map((change) => `is fixed, but ${change}.`);
  }
  return firstChange(before, after) === undefined
    ? ['is listed exactly as before the patch. If the command runs a build, have it rebuild first.']
    : [`is not fixed on the server: ${fault}`];
}

/**
 * The expected headers, on the arguments as the server names them. A framework may advertise
 * `region` where the source has an alias for it, or be told to rename it. Then the server never had
 * the expected argument, and the one that carries the header stands for it.
 */
function asAdvertised(
  expected: readonly Header[],
  sent: readonly Header[],
  schema: unknown,
): Header[] {
  return expected.map((header) => {
    if (!isObject(schema) || hasArgument(schema, header.path)) return header;
    return { ...header, path: sent.find(({ name }) => name === header.name)?.path ?? header.path };
  });
}

function headerFault(expected: readonly Header[], sent: readonly Header[]): string | undefined {
  if (sameHeaders(expected, sent)) return undefined;
  return `it sends ${formatHeaders(sent)} instead of ${formatHeaders(expected)}.`;
}

function sideEffects(headers: readonly Header[], before: Schema, after: Schema): string[] {
  const { inputSchema: oldInput, outputSchema: oldOutput, ...oldRest } = before;
  const { inputSchema: input, outputSchema: output, ...rest } = after;
  const outputChange = firstSchemaChange(oldOutput, output);
  const paths = headers.map(({ path }) => path);
  return [
    firstChange(oldRest, rest),
    outputChange && `its output schema has changed: ${outputChange}`,
    ...(isObject(oldInput) && isObject(input) ? argumentChanges(oldInput, input, paths) : []),
  ].filter((change) => change !== undefined);
}
