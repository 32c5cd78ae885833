import { finding, quote, type Finding } from '../analyze/finding.js';
import { isObject } from '../analyze/schema.js';
import { least } from '../collections.js';
import { formatOf } from '../languages/foreign/formats.js';
import { languageByName } from '../languages/names.js';
import type { Place } from '../languages/language.js';
import { keyOf, type Write } from '../run/ledger.js';
import type { Placed, RunResult, ToolResult } from '../run/results.js';
import { allHeadersOf, annotationsOf, headersOf, namesIn } from './annotations.js';
import type { WriteIndex } from './writes.js';

const LEAVE_OUT = 'If it belongs to another server or to a test, leave it out with --exclude.';

function lostAt(place: Place, message: string): Placed<Finding> {
  return { ...finding('lost-annotation', message, ''), place };
}

/** The annotations that the source gives a tool, and that the server's own list lacks. */
export function lostFrom(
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

/** The writes that no tool which was read accounts for, and that only the server can settle. */
export function writesInDoubt(source: RunResult, unlisted: readonly ToolResult[]): Write[] {
  const unaccounted = source.findings.filter(({ rule }) => rule === 'unaccounted');
  const open = new Set(unaccounted.map(({ place }) => keyOf(place)));
  const isUnknown = ({ tool }: ToolResult): boolean => tool.kind === 'unknown';
  const written = new Set(source.writes.map(({ place }) => keyOf(place)));
  // An unknown tool or an escape settles a write without showing where it went.
  const mayHaveStrayed =
    !unlisted.some(isUnknown) &&
    (source.tools.some(isUnknown) || [...open].some((key) => !written.has(key)));
  const read = new Set(source.tools.flatMap(({ tool }) => allHeadersOf(tool)));
  const lost = source.tools.flatMap(({ tool }) => tool.lost ?? []);
  return source.writes.filter(({ place, header }) => {
    if (open.has(keyOf(place))) return true;
    if (!mayHaveStrayed || (header !== undefined && read.has(header))) return false;
    return !lost.some((one) => overlap(one.place, place));
  });
}

/** The writes in doubt that the list does not bear out. `unread` are its tools that no reader saw. */
export function lostWrites(
  inDoubt: readonly Write[],
  listed: readonly ToolResult[],
  unread: readonly ToolResult[],
  writes: WriteIndex,
): Placed<Finding>[] {
  if (inDoubt.length === 0) return [];
  const arrivals = listed.flatMap(({ tool }) => allHeadersOf(tool));
  const arrived = new Set(arrivals);
  const annotations = listed.flatMap(({ tool }) =>
    annotationsOf(tool).map((one) => ({ ...one, origin: writes.origin(tool.name, one) })),
  );
  const origins = new Set(annotations.map(({ origin }) => origin));

  /** Other writes explain all that arrived. This one is lost if its own tool has the argument bare. */
  function bareOwner(write: Write): string | undefined {
    const owner = least(listed, ({ tool }) => writes.distance(write, tool.name));
    if (owner?.tool.kind !== 'read' || !unread.includes(owner)) return undefined;
    const { name, schema } = owner.tool;
    if (writes.distance(write, name) === Infinity || !isObject(schema.properties)) return undefined;
    const [fields, headers] = [Object.keys(schema.properties), allHeadersOf(owner.tool)];
    const { header } = write;
    const isBare =
      header === undefined
        ? headers.length === 0 && fields.some((field) => writes.isOn(write, field))
        : !headers.includes(header) &&
          annotations.some(
            (one) => one.header === header && fields.includes(namesIn(one.pointer).property ?? ''),
          );
    return isBare ? name : undefined;
  }

  /** Each write that is in use arrives at least once. A file of another kind may be its generator's input. */
  function isSurplus(write: Write): boolean {
    const { header, place } = write;
    if (header === undefined || languageByName(place.file) || writes.isInTest(write)) return false;
    const rivals = inDoubt.filter(
      (one) =>
        one.header === header &&
        formatOf(one.place.file) === formatOf(place.file) &&
        !writes.isInTest(one),
    );
    return rivals.length > arrivals.filter((one) => one === header).length;
  }

  return inDoubt.flatMap((write) => {
    const { header, place } = write;
    const what = header === undefined ? 'an annotation' : quote(header);
    if (header === undefined ? arrived.size === 0 : !arrived.has(header)) {
      return lostAt(
        place,
        `The server lists no tool with ${what}, so no header is sent for this one. ${LEAVE_OUT}`,
      );
    }
    if (origins.has(write)) return [];
    const owner = bareOwner(write);
    if (owner !== undefined) {
      return lostAt(
        place,
        `The server lists ${quote(owner)} without ${what}, so this header is never sent.`,
      );
    }
    if (!isSurplus(write)) return [];
    const message = `The source writes ${what} more often than the server lists it, and no listed tool was traced to this place. ${LEAVE_OUT}`;
    return { ...finding('unaccounted', message, ''), place };
  });
}
