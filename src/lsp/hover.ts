import { MarkupKind, type Hover, type Position, type Range } from 'vscode-languageserver';
import { quote } from '../analyze/finding.js';
import { buildGraph } from '../analyze/graph.js';
import { appendPointer } from '../analyze/pointer.js';
import { formatPath } from '../analyze/routes.js';
import { ANNOTATION } from '../analyze/schema.js';
import { fieldName } from '../explain/headers.js';
import type { Place } from '../languages/language.js';
import { memoizeWeakly } from '../memo.js';
import { plural, printable } from '../report/printable.js';
import type { ToolResult } from '../run/results.js';
import { overlaps } from './files.js';
import { nameTools } from './problems.js';
import type { Snapshot } from './project.js';

/** How many tools are listed with their arguments. */
const LISTED = 15;

interface Site {
  readonly name: unknown;
  readonly place: Place;
  readonly result: ToolResult;
}

const sitesIn = memoizeWeakly(({ result }: Snapshot): Site[] => result.tools.flatMap(sitesOf));

/** For the annotation at a position: its header, the tools that send it, and those that fail to. */
export function hoverAt(snapshot: Snapshot, uri: string, position: Position): Hover | null {
  const { files, result } = snapshot;
  const point: Range = { start: position, end: position };
  const sites = sitesIn(snapshot);
  // A site is where a tool uses an annotation, and a shared one is written elsewhere.
  const writes = result.writes.flatMap(({ header, place }) =>
    header === undefined ? [] : { name: header, place },
  );
  const here = [...writes, ...sites].filter(
    ({ place }) => files.uriOf(place.file) === uri && overlaps(files.rangeOf(place), point),
  );
  if (!here[0]) return null;

  // A helper function can write several headers at one place.
  const sections = [...new Set(here.map(({ name }) => name))].map((name) => {
    const users = new Set(sites.filter((site) => site.name === name).map((site) => site.result));
    return describeHeader(name, result.tools, [...users]);
  });
  // Names are users' text, which Markdown would turn into links and images.
  const contents = { kind: MarkupKind.PlainText, value: sections.join('\n\n') };
  return { contents, range: files.rangeOf(here[0].place) };
}

function sitesOf(result: ToolResult): Site[] {
  const { tool } = result;
  if (tool.kind !== 'read' || tool.plain) return [];
  return buildGraph(tool.schema).sites.map(({ schema, pointer }) => ({
    name: schema[ANNOTATION],
    place: tool.locate(appendPointer(pointer, ANNOTATION)),
    result,
  }));
}

function describeHeader(
  name: unknown,
  tools: readonly ToolResult[],
  users: readonly ToolResult[],
): string {
  if (typeof name !== 'string' || name === '') return `${quote(name)} names no header.`;
  const senders = tools.flatMap(({ tool, verdict, headers }) =>
    headers
      .filter(
        (header) => verdict === 'conforms' && header.name.toLowerCase() === name.toLowerCase(),
      )
      .map(({ path, type }) => `  ${tool.name}: ${formatPath(path)} (${type})`),
  );
  const failing = users.filter(({ verdict }) => verdict !== 'conforms');
  const lines = [
    fieldName({ name }),
    senders.length > 0 ? `Sent by ${plural(senders.length, 'tool')}:` : 'No tool sends it.',
    ...senders.slice(0, LISTED),
    senders.length > LISTED && `  and ${senders.length - LISTED} more`,
    failing.length > 0 && `Clients drop ${nameTools(failing, LISTED)}.`,
  ];
  return lines.flatMap((line) => (line ? printable(line) : [])).join('\n');
}
