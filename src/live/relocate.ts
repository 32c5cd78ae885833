import { isError, type Finding } from '../analyze/finding.js';
import type { Pointer } from '../analyze/schema.js';
import { formatOf } from '../languages/foreign/formats.js';
import { foreign } from '../languages/foreign/index.js';
import { languageByName } from '../languages/names.js';
import type { Place, ReadTool } from '../languages/language.js';
import type { Refusal } from '../rewrite/types.js';
import { isMendable, type Outcome, type Placed, type ToolResult } from '../run/results.js';
import { annotationAt, annotationsOf, headersOf } from './annotations.js';
import { SERVER } from './listed.js';
import type { WriteIndex } from './writes.js';

/** A listed tool with its verdict as it is, and its places and its fix taken from the source. */
export function relocate(
  listed: ToolResult,
  source: ToolResult | undefined,
  writes: WriteIndex,
): ToolResult {
  const { tool } = listed;
  if (tool.kind !== 'read') return listed;

  const locate = (pointer: Pointer): Place | undefined => {
    const annotation = annotationAt(tool, pointer);
    if (source?.tool.kind === 'read') {
      if (!annotation) return source.tool.locate(pointer);
      const twins = annotationsOf(source.tool).filter(({ header }) => header === annotation.header);
      const twin = twins.find((one) => one.pointer === annotation.pointer) ?? twins[0];
      if (twin) return source.tool.locate(twin.pointer);
    }
    const write = annotation && writes.origin(tool.name, annotation);
    if (write) return write.place;
    return annotation && source?.tool.kind === 'unknown' ? source.tool.cause : source?.tool.place;
  };

  const findings = listed.findings.map((finding) => ({
    ...finding,
    place: twinOf(finding, listed, source)?.place ?? locate(finding.pointer) ?? finding.place,
  }));
  const [first] = annotationsOf(tool);
  const place = source?.tool.place ?? (first && locate(first.pointer)) ?? tool.place;
  const moved: ReadTool = {
    kind: 'read',
    name: tool.name,
    place,
    list: SERVER,
    host: source?.tool.kind === 'read' ? source.tool.host : tool.host,
    schema: tool.schema,
    outputSchema: tool.outputSchema,
    locate: (pointer) => locate(pointer) ?? tool.locate(pointer),
    spell: (fix, scope) => tool.spell(fix, scope),
  };
  const result = { ...listed, tool: moved, findings };
  return { ...result, outcome: agrees(listed, source) ? source?.outcome : byHand(result, source) };
}

/** The same finding in the source. A framework may have inlined a reference, so pointers can differ. */
function twinOf(
  finding: Finding,
  listed: ToolResult,
  source: ToolResult | undefined,
): Placed<Finding> | undefined {
  const headerOf = ({ header, pointer }: Finding, { tool }: ToolResult): string | undefined =>
    header ?? annotationAt(tool, pointer)?.header;
  const twins = source?.findings.filter(
    (one) => one.rule === finding.rule && headerOf(one, source) === headerOf(finding, listed),
  );
  return twins?.find(({ pointer }) => pointer === finding.pointer) ?? twins?.[0];
}

function faultsOf<T extends Finding>(
  result: Pick<ToolResult, 'tool'> & { findings: readonly T[] },
): T[] {
  return result.findings.filter((one) => isError(one) && isMendable(one, result.tool));
}

/** The fix that was proved on the source mends the server's tool only if it has each of its faults. */
function agrees(listed: ToolResult, source: ToolResult | undefined): boolean {
  const faults = faultsOf(listed);
  return faults.length > 0 && faults.every((fault) => twinOf(fault, listed, source));
}

/** What to do where `fix` cannot: the language's own remedy, or else the change that the schema needs. */
function byHand(result: ToolResult, source: ToolResult | undefined): Outcome | undefined {
  const { tool, outcome } = result;
  if (!outcome || tool.kind !== 'read') return undefined;
  const refusal = (pointer: Pointer, place: Place, remedy: string): Placed<Refusal> => {
    const header = annotationAt(tool, pointer)?.header;
    const isStale = source && header !== undefined && headersOf(source.tool).includes(header);
    const reason = isStale ? STALE : whyNotEdited(place.file);
    return { kind: 'source', pointer, reason, remedy, place };
  };

  const refusals = new Map<string, Placed<Refusal>>();
  for (const { rule, pointer, place } of faultsOf(result)) {
    const remedy = foreign.remedy?.(place.file, rule);
    const found =
      remedy === undefined && outcome.kind === 'refused'
        ? outcome.refusals.map((one) =>
            refusal(one.pointer, tool.locate(one.pointer), `${one.reason} ${one.remedy}`),
          )
        : [refusal(pointer, place, remedy ?? describePlan(outcome))];
    for (const one of found) if (!refusals.has(one.remedy)) refusals.set(one.remedy, one);
  }
  return { kind: 'refused', refusals: [...refusals.values()] };
}

const STALE =
  'The source, as it was read, does not have this fault. If the server runs a build, rebuild it.';

function describePlan(outcome: Outcome): string {
  const steps = 'fix' in outcome ? outcome.fix.steps : [];
  return `Have it advertise this change: ${steps.map(({ message }) => message).join('; ')}.`;
}

function whyNotEdited(file: string): string {
  if (file === SERVER) return 'No file that was given was seen to write this.';
  return (languageByName(file) ?? 'foreign') === 'foreign'
    ? `${formatOf(file).name} is not edited.`
    : 'Only the running server shows this schema, so its source is not edited.';
}
