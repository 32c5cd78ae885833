import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export interface Command {
  /** Node's arguments. */
  readonly args: readonly string[];
  readonly cwd: string;
  /** A run that exits otherwise did not do the work, and ends the benchmark. */
  readonly statuses: readonly number[];
  /** Puts the input back. It is not timed. */
  readonly prepare?: () => void;
}

export interface Figures {
  readonly ms: number;
  readonly megabytes: number;
  /** The median of the ratios within each pair of runs. */
  readonly ratio: number;
  readonly baselineMs: number;
  readonly pairs: number;
}

export interface Method {
  /** The Node binary that runs both commands. */
  readonly node: string;
  /** No further pair of runs is started after this long. */
  readonly seconds: number;
}

export const MAX_PAIRS = 9;

export function program(name: string): string {
  return fileURLToPath(new URL(`programs/${name}`, import.meta.url));
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

/** Runs `subject` and `baseline` in turn, so that a slow moment of the machine hits both. */
export function compare(subject: Command, baseline: Command, { node, seconds }: Method): Figures {
  // The extra run warms the caches, and keeps the memory probe out of the timings. Neither counts
  // for much in a run that is over the time limit by itself, so that one is not made again.
  const probed = run(node, subject, ['--require', program('peak.cjs')]);
  const isLong = probed.ms > seconds * 1000;
  const end = performance.now() + seconds * 1000;
  const times = [[isLong ? probed.ms : run(node, subject).ms, run(node, baseline).ms] as const];
  while (!isLong && times.length < MAX_PAIRS && performance.now() < end)
    times.push([run(node, subject).ms, run(node, baseline).ms]);
  return {
    ms: median(times.map(([ms]) => ms)),
    baselineMs: median(times.map(([, ms]) => ms)),
    ratio: median(times.map(([a, b]) => a / b)),
    megabytes: Number(probed.report) / 1024,
    pairs: times.length,
  };
}

function run(
  node: string,
  { args, cwd, statuses, prepare }: Command,
  flags: string[] = [],
): { ms: number; report: string } {
  prepare?.();
  const start = performance.now();
  const result = spawnSync(node, [...flags, ...args], {
    cwd,
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
    // Variables such as NODE_EXTRA_CA_CERTS slow every start, which would flatter the ratios.
    env: { PATH: process.env.PATH },
  });
  const ms = performance.now() - start;
  if (!statuses.includes(result.status!))
    throw new Error(`${args.join(' ')} exited with ${result.status}`);
  return { ms, report: String(result.output[3]) };
}
