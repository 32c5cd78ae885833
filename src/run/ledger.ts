import { finding, type Finding } from '../analyze/finding.js';
import type { LedgerEntry, Place, Reading, Tool, UnknownTool } from '../languages/language.js';
import type { Placed } from './results.js';

export type Write = Extract<LedgerEntry, { kind: 'write' }>;

export interface Settlement {
  /** The tools of each reading. One that an entry casts doubt on has become unknown. */
  readonly tools: readonly (readonly Tool[])[];
  /** What no tool accounts for. */
  readonly findings: readonly Placed<Finding>[];
  readonly writes: readonly Write[];
}

const WAY_OUT = 'Check the running server with --stdio or --url.';
const UNSEEN = 'This annotation was not seen to reach a tool.';

/**
 * Closes the books on a run. Whatever a reader entered and did not settle becomes an error, so that
 * no annotation goes unjudged in silence. One language may settle what another entered, as source
 * does for a JSON file that it imports.
 *
 * @example
 * // write at a.ts:3, settled at a.ts:3, write at tools.go:9, escape of tool "t" at a.ts:7
 * // → "t" is unknown, and tools.go:9 is unaccounted.
 */
export function settleLedger(readings: readonly Reading[]): Settlement {
  const entries = readings.flatMap(({ ledger = [] }) => ledger);
  const settled = new Set<string>();
  const writes = new Map<string, Write>();
  const open = new Map<string, Placed<Finding>>();
  const doubted = new Map<Tool, Tool>();

  for (const entry of entries) {
    const key = keyOf(entry.place);
    if (entry.kind === 'settled') settled.add(key);
    else if (entry.kind === 'write') writes.set(key, entry);
    else if (entry.kind === 'escape') {
      if (entry.tools.length === 0) open.set(key, unaccounted(entry.reason, entry.place));
      for (const tool of entry.tools) {
        if (tool.kind === 'read' && !doubted.has(tool))
          doubted.set(tool, unknown(tool, entry.reason, entry.place));
      }
    }
  }
  for (const [key, { reason = UNSEEN, place }] of writes) {
    if (!settled.has(key)) open.set(key, unaccounted(reason, place));
  }

  const tools = readings.map((reading) => [
    ...reading.tools.map((tool) => doubted.get(tool) ?? tool),
    ...unevaluated(reading),
  ]);
  return { tools, findings: [...open.values()], writes: [...writes.values()] };
}

/** A registration that was not evaluated stands for a tool of which nothing is known. */
function unevaluated({ ledger = [] }: Reading): Iterable<UnknownTool> {
  const tools = new Map<string, UnknownTool>();
  for (const entry of ledger) {
    if (entry.kind !== 'registration') continue;
    const { name = 'a tool', place, reason } = entry;
    tools.set(`${keyOf(place)} ${name}`, unknown({ name, place }, reason, place));
  }
  return tools.values();
}

function unknown(
  { name, place, lost, list, stack }: Omit<UnknownTool, 'kind' | 'reason' | 'cause'>,
  reason: string,
  cause: Place,
): UnknownTool {
  return { kind: 'unknown', name, place, lost, list, stack, reason: `${reason} ${WAY_OUT}`, cause };
}

function unaccounted(reason: string, place: Place): Placed<Finding> {
  return { ...finding('unaccounted', `${reason} ${WAY_OUT}`, ''), place };
}

export function keyOf({ file, offset }: Place): string {
  return `${offset}:${file}`;
}
