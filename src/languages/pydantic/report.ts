import type { InputError, LedgerEntry, Tool } from '../language.js';
import { is, type Unknown } from './evaluate/values.js';
import type { Project } from './patch/project.js';
import { spell } from './patch/spell.js';
import { placeOf, textOf, type Span } from './python/ast.js';
import { follow, toJson } from './schema/json.js';
import type { Open } from './tools/accounts.js';
import type { Described } from './tools/describe.js';
import type { Converted } from './tools/distinct.js';
import type { Write } from './tools/keys.js';
import { listOf } from './tools/servers.js';

/** Each write, settled unless it is open, and then whatever else is open. */
export function toLedger(
  writes: readonly Write[],
  open: readonly Open[],
  tools: ReadonlyMap<Described, Tool>,
): LedgerEntry[] {
  const causes = [...tools.values()].flatMap((tool) => (tool.kind === 'unknown' ? tool.cause : []));
  const isCause = ({ source, start, end }: Span): boolean =>
    causes.some(({ file, offset }) => file === source.file && start <= offset && offset < end);
  // What has made a tool unknown is not reported twice.
  const news = open.filter(({ span }) => !isCause(span));
  const unsettled = new Set(news.flatMap(({ kind, span }) => (kind === 'write' ? span : [])));
  const headers = new Map(writes.map(({ span, header }) => [span, header]));

  const entries: LedgerEntry[] = [];
  for (const [span, header] of headers) {
    const place = placeOf(span);
    if (!unsettled.has(span))
      entries.push({ kind: 'write', place, header }, { kind: 'settled', place });
  }
  for (const { kind, span, why, tools: doubted } of news) {
    const common = { place: placeOf(span), reason: `${quote(span)} ${why}.` };
    const reported = (doubted ?? []).flatMap((tool) => tools.get(tool) ?? []);
    if (kind === 'write') entries.push({ ...common, kind, header: headers.get(span) });
    else if (kind === 'registration') entries.push({ ...common, kind });
    else if (!doubted || reported.length > 0) entries.push({ ...common, kind, tools: reported });
  }
  return entries;
}

/** A file that was not given cannot end the run, and may not pass either. */
export function unreadEntry({ file, offset = 0, message }: InputError): LedgerEntry {
  const reason = `This file may hold the annotation, and cannot be read. ${message}`;
  return { kind: 'write', place: { file, offset, end: offset }, reason };
}

export function toTool({ described: tool, json }: Converted, project: Project): Tool {
  const { name, span, top, stack } = tool;
  const common = { name, place: placeOf(span), list: listOf(top), stack };
  const unreadable = ({ span: at, why = 'is only known at run time' }: Unknown): Tool => ({
    ...common,
    kind: 'unknown',
    reason: `${quote(at)} ${why}, and could affect an annotation. Check the running server with --stdio or --url.`,
    cause: placeOf(at),
  });
  if (tool.kind === 'unknown') return unreadable(tool.cause);

  const { schema, doubt, lost } = json!;
  if (doubt) return unreadable(doubt);
  const { output, origin, validates, unlistable } = tool;
  return {
    ...common,
    kind: 'read',
    schema,
    outputSchema: is(output, 'dict') ? toJson(project.machine, output).schema : undefined,
    host: { generated: origin.kind !== 'literal', validates },
    lost: [...tool.lost, ...lost].map(({ message, span: at }) => ({ message, place: placeOf(at) })),
    unlistable: unlistable && { message: unlistable.message, place: placeOf(unlistable.span) },
    locate: (pointer) => placeOf(follow(tool.schema, span, pointer).span),
    literal(pointer) {
      const { value } = follow(tool.schema, span, pointer);
      return typeof value === 'bigint' ? String(value) : undefined;
    },
    spell: (fix, scope) => spell(project, tool, schema, fix, scope),
  };
}

function quote(span: Span): string {
  const line = textOf(span).slice(0, 400).replace(/\s+/g, ' ');
  return `\`${line.length > 60 ? `${line.slice(0, 59)}…` : line}\``;
}
