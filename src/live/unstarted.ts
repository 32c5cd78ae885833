import { quote, type Rule } from '../analyze/finding.js';
import { foreign } from '../languages/foreign/index.js';
import type { Workspace } from '../languages/language.js';
import { mayHoldAnnotation } from '../languages/mention.js';
import { keyOf } from '../run/ledger.js';
import type { RunResult } from '../run/results.js';
import { LOG_MARGIN } from './failure.js';
import { indexWrites } from './writes.js';

/** The words by which the SDKs name a fault. Any other is a bad name, which needs no remedy. */
const FAULTS: readonly (readonly [RegExp, Rule])[] = [
  [/reach/i, 'unreachable'],
  [/\bnull\b/i, 'ambiguous-type'],
  [/\btypes?\b/i, 'invalid-type'],
];

/**
 * Go's SDK panics on an invalid annotation, so its server never lists one. This takes what the
 * server said as it died to the line that it was about.
 *
 * @example
 * // panic: AddTool "find": … property "region": x-mcp-header can only be applied to primitive types …
 * // → the finding on the write of region in find quotes that, and gives Go's remedy.
 */
export function withLastWords(source: RunResult, failure: string, workspace: Workspace): RunResult {
  const complaint = failure.split(LOG_MARGIN).slice(1).findLast(mayHoldAnnotation);
  if (complaint === undefined) return source;
  const [tool = '', subject = ''] = Array.from(
    complaint.matchAll(/["']([^"']*)["']/g),
    ([, name]) => name,
  );
  const pointer = `/properties/${subject.split('.').at(-1)}`;
  const write = indexWrites(source.writes, workspace).origin(tool, {
    pointer,
    header: source.writes.some(({ header }) => header === subject) ? subject : undefined,
  });
  if (!write) return source;

  const rule = FAULTS.find(([words]) => words.test(complaint))?.[1];
  const remedy = (rule && foreign.remedy?.(write.place.file, rule)) ?? '';
  const message = `The server refuses to start over an annotation of ${quote(tool)}: ${complaint.replace(/\.?$/, '.')} ${remedy}`;
  const findings = source.findings.map((one) =>
    one.rule === 'unaccounted' && keyOf(one.place) === keyOf(write.place)
      ? { ...one, message: message.trim() }
      : one,
  );
  return { ...source, findings };
}
