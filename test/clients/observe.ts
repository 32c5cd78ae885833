import { isDeepStrictEqual } from 'node:util';
import { runProbe, type Probe } from './probes.js';
import { serveSchemas } from './server.js';
import type { Sample } from './shapes.js';

/** What a client made of a tool. Only `sends` is what the tool's author wants. */
export type Outcome = 'sends' | 'no header' | 'other headers' | 'drops' | 'rejects the list';

export interface Observation {
  outcome: Outcome;
  /** The `Mcp-Param-*` headers of the call, if there was one. */
  sent?: Record<string, string>;
}

/** One release of a client, and what it did with each sample. */
export interface Column {
  client: string;
  version: string;
  seen: Map<Sample, Observation>;
}

export async function observe(probe: Probe, samples: Sample[]): Promise<Column> {
  const server = await serveSchemas(samples.map(({ schema }) => schema));
  const jobs = samples.map((sample, i) => ({ url: server.url(i), arguments: sample.arguments }));
  const fates = await runProbe(probe, jobs).finally(server.close);

  const seen = samples.map((sample, i): [Sample, Observation] => {
    if (fates[i] === 'dropped') return [sample, { outcome: 'drops' }];
    if (fates[i] === 'rejected') return [sample, { outcome: 'rejects the list' }];
    const sent = server.calls.get(i);
    if (!sent) throw new Error(`${probe.client} made no 2026-07-28 call for ${sample.title}.`);
    if (isDeepStrictEqual(sent, sample.headers)) return [sample, { outcome: 'sends', sent }];
    const outcome = Object.keys(sent).length === 0 ? 'no header' : 'other headers';
    return [sample, { outcome, sent }];
  });
  return { client: probe.client, version: probe.version, seen: new Map(seen) };
}

export const outcomeOf = (column: Column, sample: Sample) => column.seen.get(sample)!.outcome;
