import { analyze, countOutOfScope, type Analysis } from '../analyze/analyze.js';
import { finding, RULES, type Finding } from '../analyze/finding.js';
import { appendPointer } from '../analyze/pointer.js';
import { checkListable } from '../analyze/rules/listable.js';
import type { Path, Pointer } from '../analyze/schema.js';
import { checkWanted } from '../contract/rules.js';
import type { WantedHeader } from '../rewrite/types.js';
import type { ReadTool, Stack, Tool } from '../languages/language.js';
import type { Placed, ToolResult } from './results.js';

export interface Diagnosis {
  readonly result: ToolResult;
  /** Only for a tool whose schema had to be looked at. */
  readonly analysis?: Analysis;
}

const NONE = [] as const;

/** Diagnoses one tool by itself. Throws a `LimitError` for a schema past the limits. */
export function diagnose(tool: Tool, wanted: readonly WantedHeader[] = []): Diagnosis {
  // Most tools of a catalogue end here.
  if (tool.kind === 'read' && tool.plain && wanted.length === 0 && !tool.lost?.length)
    return { result: { tool, verdict: 'conforms', findings: NONE, headers: NONE, outOfScope: 0 } };

  const lost = (tool.lost ?? []).map(({ message, place }) => ({
    ...finding('lost-annotation', message, ''),
    place,
  }));
  if (tool.kind === 'unknown') {
    const cause = { ...finding('unreadable-source', tool.reason, ''), place: tool.cause };
    const findings = [cause, ...lost];
    return { result: { tool, verdict: 'unknown', findings, headers: [], outOfScope: 0 } };
  }
  const unmet = wanted.length > 0 ? checkWanted(tool.schema, wanted) : [];
  const others = [...unmet.map((one) => placed(tool, one)), ...lost];
  if (tool.plain)
    return { result: { tool, verdict: 'conforms', findings: others, headers: [], outOfScope: 0 } };

  const outOfScope = countOutOfScope(tool.outputSchema);
  const analysis = analyze(tool.schema, tool);
  const { verdict, headers } = analysis;
  const own = analysis.findings.map((one) => placed(tool, onStack(one, tool.stack)));
  return {
    result: { tool, verdict, findings: [...own, ...others], headers, outOfScope },
    analysis,
  };
}

/** What makes clients reject any list that has this tool. */
export function listFault(tool: Tool): Placed<Finding> | undefined {
  const { unlistable } = tool;
  if (unlistable)
    return { ...finding('list-rejected', unlistable.message, ''), place: unlistable.place };
  if (tool.kind === 'unknown' || tool.plain) return undefined;
  const fault = checkListable(tool.schema);
  return fault && placed(tool, fault);
}

/** Whether the tool's author wants a header from it, whether or not one is sent. */
export function isAnnotated({ headers, verdict, findings }: ToolResult): boolean {
  return (
    headers.length > 0 ||
    verdict !== 'conforms' ||
    findings.some(({ rule }) => rule === 'lost-annotation' || rule === 'missing-header')
  );
}

/** A broken clause does not end in a dropped tool on every stack. */
function onStack(found: Finding, stack: Stack | undefined): Finding {
  if (!stack?.refusesInvalid || RULES[found.rule].clause === undefined) return found;
  const effect = `${stack.name} raises when it registers this tool, so the server does not start.`;
  return { ...found, message: `${found.message} ${effect}` };
}

export function placed<T extends Pick<Finding, 'pointer' | 'keyword'>>(
  tool: ReadTool,
  item: T,
): Placed<T> {
  const { pointer, keyword } = item;
  const place = tool.locate(keyword ? appendPointer(pointer, keyword) : pointer);
  return Object.assign({}, item, { place });
}

/** The pointer to an argument that `properties` alone lead to. */
export function pointerTo(path: Path): Pointer {
  return path.reduce((pointer, name) => appendPointer(`${pointer}/properties`, name), '');
}
