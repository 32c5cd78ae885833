import type { Verdict } from '../analyze/finding.js';
import { buildGraph, type Graph } from '../analyze/graph.js';
import { isSite } from '../analyze/positions.js';
import { unsafeLiterals } from '../analyze/rules/safe-integer.js';
import type { Pointer } from '../analyze/schema.js';
import type { ReadTool } from '../languages/language.js';
import type { ToolResult } from '../run/results.js';
import { listAnnotations, type Annotation } from './annotations.js';
import { judgeClauses, uniformClauses, type ClauseRow } from './clauses.js';
import { mapEligibility, type Eligibility } from './eligibility.js';

export interface UnsafeInteger {
  readonly pointer: Pointer;
  /** As it is written, since JavaScript rounds it. */
  readonly literal: string;
  /** Its schema has an annotation. Elsewhere a large integer breaks no clause. */
  readonly annotated: boolean;
}

export interface Explanation {
  readonly clauses: readonly ClauseRow[];
  readonly annotations: readonly Annotation[];
  /** The number of annotations in the output schema, where they mean nothing. */
  readonly outOfScope: number;
  readonly unsafeIntegers: readonly UnsafeInteger[];
  readonly eligibility: readonly Eligibility[];
}

export const VERDICT_MEANINGS: Readonly<Record<Verdict, string>> = {
  conforms: 'Clients keep this tool.',
  dropped: 'A clause is violated, so Streamable HTTP clients must drop this tool.',
  ambiguous:
    'The specification is silent on this type, and the official TypeScript and Python clients drop the tool.',
  unknown: 'The source cannot be read without running it, so no clause can be decided.',
};

/** Sets out the reasons for a tool's verdict, which is the analysis's and is not judged again. */
export function explain({ tool, findings, outOfScope }: ToolResult): Explanation {
  if (tool.kind === 'unknown') {
    const clauses = uniformClauses('not determinable');
    return { clauses, annotations: [], outOfScope, unsafeIntegers: [], eligibility: [] };
  }
  const graph = buildGraph(tool.schema);
  const explanation = {
    clauses: judgeClauses(graph, findings),
    annotations: listAnnotations(graph),
    outOfScope,
    unsafeIntegers: listUnsafeIntegers(graph, tool),
    eligibility: mapEligibility(graph, tool.host),
  };
  tool.release?.();
  return explanation;
}

function listUnsafeIntegers(graph: Graph, tool: ReadTool): UnsafeInteger[] {
  // The bounds of a float, such as 1.8e308, are not integer literals.
  const positions = graph.positions.values().filter(({ schema }) => schema.type !== 'number');
  return positions.flatMap((position) =>
    unsafeLiterals(position.schema).map(({ pointer: inner, value }) => {
      const pointer = position.pointer + inner;
      const literal = tool.literal?.(pointer) ?? String(value);
      return { pointer, literal, annotated: isSite(position) };
    }),
  );
}
