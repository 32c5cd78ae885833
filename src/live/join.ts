import { finding, quote, type Finding } from '../analyze/finding.js';
import { own } from '../analyze/schema.js';
import type { Place, Workspace } from '../languages/language.js';
import { keyOf, type Write } from '../run/ledger.js';
import type { Placed, RunResult, ToolResult } from '../run/results.js';
import { annotationsOf, headersOf, namesIn } from './annotations.js';
import { findCounterparts } from './counterparts.js';
import { relocate } from './relocate.js';
import { indexWrites, nearest, type WriteIndex } from './writes.js';

/**
 * One result from a server's list and its source. Verdicts are the server's and places the
 * source's. A tool that the server does not list keeps what the source says of it.
 */
export function join(listed: RunResult, source: RunResult, workspace: Workspace): RunResult {
  const writes = indexWrites(source.writes, workspace);
  const counterparts = findCounterparts(listed.tools, source.tools);
  const tools = listed.tools.map((result) => {
    const [counterpart] = counterparts.get(result) ?? [];
    const moved = relocate(result, counterpart, writes);
    const lost = counterpart ? lostFrom(counterpart, result, source.writes) : [];
    return { ...moved, findings: [...moved.findings, ...lost] };
  });

  const paired = new Set([...counterparts.values()].flat());
  const hasStrangers = listed.tools.some((result) => !counterparts.has(result));
  const unlisted = source.tools
    .filter((result) => !paired.has(result))
    .filter((result) => !(hasStrangers && isNameless(result, workspace)));

  const unread = listed.tools.filter((one) => counterparts.get(one)?.[0]?.tool.kind !== 'read');
  const inDoubt = writesInDoubt(source, unlisted);
  return {
    ...source,
    tools: [...tools, ...unlisted.map(asUnlisted)],
    findings: [
      ...listed.findings,
      // The server has answered these. With no tool it has answered nothing.
      ...source.findings.filter(
        ({ rule }) => tools.length === 0 || (rule !== 'unaccounted' && rule !== 'old-revision'),
      ),
      ...(tools.length === 0 ? [] : lostWrites(inDoubt, listed.tools, unread, writes)),
    ],
    errors: [...listed.errors, ...source.errors],
    patches: [],
    passedOver: [],
  };
}

function lostAt(place: Place, message: string): Placed<Finding> {
  return { ...finding('lost-annotation', message, ''), place };
}

/** The annotations that the source gives a tool, and that the server's own list lacks. */
function lostFrom(
  source: ToolResult,
  listed: ToolResult,
  writes: readonly Write[],
): Placed<Finding>[] {
  const arrived = new Set(headersOf(listed.tool));
  const seenLost = source.findings.filter(({ rule, place }) => {
    const header = writes.find((write) => overlap(write.place, place))?.header;
    return rule === 'lost-annotation' && (header === undefined || !arrived.has(header));
  });
  const { tool } = source;
  if (tool.kind !== 'read') return seenLost;
  const missing = annotationsOf(tool).filter(({ header }) => !arrived.has(header));
  return [
    ...seenLost,
    ...missing.map(({ header, pointer }) =>
      lostAt(
        tool.locate(pointer),
        `The source gives it ${quote(header)}, and the server lists it without, so that header is never sent. ` +
          'The server runs a stale build, or something between the two removes the annotation.',
      ),
    ),
  ];
}

function overlap(a: Place, b: Place): boolean {
  return a.file === b.file && a.offset < b.end && b.offset < a.end;
}

/** An unknown tool whose name the source computes goes by a stand-in, which no server lists. */
function isNameless({ tool }: ToolResult, workspace: Workspace): boolean {
  if (tool.kind !== 'unknown') return false;
  const text = workspace.peek(tool.place.file);
  const spellings = [`"${tool.name}"`, `'${tool.name}'`, `\`${tool.name}\``, `def ${tool.name}(`];
  return !/^[\w.:/-]+$/.test(tool.name) || !spellings.some((one) => text.includes(one));
}

function asUnlisted(result: ToolResult): ToolResult {
  const findings = result.findings.map((one) =>
    one.rule === 'unreadable-source'
      ? { ...one, message: `${one.message} The server that was checked does not list this tool.` }
      : one,
  );
  return { ...result, findings };
}

/** The writes that no tool which was read accounts for, and that only the server can settle. */
function writesInDoubt(source: RunResult, unlisted: readonly ToolResult[]): Write[] {
  const unaccounted = source.findings.filter(({ rule }) => rule === 'unaccounted');
  const open = new Set(unaccounted.map(({ place }) => keyOf(place)));
  const isUnknown = ({ tool }: ToolResult): boolean => tool.kind === 'unknown';
  const written = new Set(source.writes.map(({ place }) => keyOf(place)));
  // An unknown tool or an escape settles a write without showing where it went.
  const mayHaveStrayed =
    !unlisted.some(isUnknown) &&
    (source.tools.some(isUnknown) || [...open].some((key) => !written.has(key)));
  const read = new Set(source.tools.flatMap(bothSides));
  const lost = source.tools.flatMap(({ tool }) => tool.lost ?? []);
  return source.writes.filter(({ place, header }) => {
    if (open.has(keyOf(place))) return true;
    if (!mayHaveStrayed || header === undefined || read.has(header)) return false;
    return !lost.some((one) => overlap(one.place, place));
  });
}

function bothSides({ tool }: ToolResult): string[] {
  return [...annotationsOf(tool), ...annotationsOf(tool, 'outputSchema')].map(
    ({ header }) => header,
  );
}

/** `unread` are the listed tools that the source shows nothing of. */
function lostWrites(
  inDoubt: readonly Write[],
  listed: readonly ToolResult[],
  unread: readonly ToolResult[],
  writes: WriteIndex,
): Placed<Finding>[] {
  if (inDoubt.length === 0) return [];
  const arrived = new Set(listed.flatMap(bothSides));
  const annotations = listed.flatMap(({ tool }) =>
    annotationsOf(tool).map((one) => ({ ...one, origin: writes.origin(tool.name, one) })),
  );
  const origins = new Set(annotations.map(({ origin }) => origin));

  return inDoubt.flatMap((write) => {
    const { header, place } = write;
    if (header === undefined ? arrived.size === 0 : !arrived.has(header)) {
      const what = header === undefined ? 'an annotation' : quote(header);
      return lostAt(
        place,
        `The server lists no tool with ${what}, so no header is sent for this one. ` +
          'If it belongs to another server or to a test, leave it out with --exclude.',
      );
    }
    if (header === undefined || origins.has(write)) return [];

    // Another write explains the header. This one is lost if its own tool has the argument bare.
    const owner = nearest(listed, ({ tool }) => writes.distance(write, tool.name));
    if (owner?.tool.kind !== 'read' || !unread.includes(owner)) return [];
    const { name, schema } = owner.tool;
    const hasArgument = annotations.some(
      (one) => one.header === header && own(schema.properties, namesIn(one.pointer).property ?? ''),
    );
    if (!hasArgument || writes.distance(write, name) === Infinity) return [];
    if (headersOf(owner.tool).includes(header)) return [];
    return lostAt(
      place,
      `The server lists ${quote(name)} without ${quote(header)}, so that header is never sent.`,
    );
  });
}
