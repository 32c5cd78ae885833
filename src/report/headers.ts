import { isError } from '../analyze/finding.js';
import { formatPath } from '../analyze/routes.js';
import { VERDICT_MEANINGS } from '../explain/explain.js';
import { encodeArgument, fieldName } from '../explain/headers.js';
import type { ToolResult } from '../run/results.js';
import { printable } from './printable.js';

export interface HeadersReport {
  /** Header lines and nothing else, so that `curl -H @-` can read them. */
  readonly lines: string;
  readonly notes: string;
  /** The tool's findings. One that sends some headers may still have lost another. */
  readonly faults: string;
}

export function formatHeaders(result: ToolResult, args: unknown): HeadersReport {
  const lines: string[] = [];
  const notes = result.headers.length === 0 ? [whyNone(result)] : [];
  for (const header of result.headers) {
    const encoding = encodeArgument(header, args);
    const name = fieldName(header);
    if (encoding.kind === 'sent') lines.push(`${name}: ${encoding.value}\n`);
    if (encoding.notes.length > 0) {
      const left = encoding.kind === 'omitted' ? ' is left out' : '';
      notes.push(`${name} (${formatPath(header.path)})${left}: ${encoding.notes.join(' ')}`);
    }
  }
  const faults = result.findings
    .filter((one) => isError(one) || result.headers.length === 0)
    .map(({ message, rule }) => `  ${message}  [${rule}]`);
  if (faults.length > 0 && result.headers.length > 0)
    faults.unshift(`${result.tool.name} has an error.`);
  return { lines: lines.join(''), notes: asText(notes), faults: asText(faults) };
}

function asText(lines: readonly string[]): string {
  return lines.map((line) => `${printable(line)}\n`).join('');
}

/** The headers of a call, by their full names. */
export function headersFor({ headers }: ToolResult, args: unknown): Record<string, string> {
  return Object.fromEntries(
    headers.flatMap((header) => {
      const encoding = encodeArgument(header, args);
      return encoding.kind === 'sent' ? [[fieldName(header), encoding.value]] : [];
    }),
  );
}

function whyNone({ tool, verdict }: ToolResult): string {
  if (verdict === 'conforms') return `${tool.name} advertises no annotation, so no header is sent.`;
  const outcome = verdict === 'unknown' ? 'are not known' : 'are never sent';
  return `The headers of ${tool.name} ${outcome}. ${VERDICT_MEANINGS[verdict]}`;
}
