import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export interface Command {
  /** Node's arguments. */
  readonly args: readonly string[];
  readonly cwd: string;
  /** A run that exits otherwise did not do the work, and ends the benchmark. */
  readonly status: number;
  /** Puts the input back. It is not timed. */
  readonly prepare?: () => void;
}

export interface Figures {
  readonly ms: number;
  readonly megabytes: number;
  /** The median of the ratios within each pair of runs. */
  readonly ratio: number;
}

export function program(name: string): string {
  return fileURLToPath(new URL(`programs/${name}`, import.meta.url));
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

/** Runs `subject` and `baseline` in turn, so that a slow moment of the machine hits both. */
export function compare(
  subject: Command,
  baseline: Command,
  pairs: number,
): Figures & { baselineMs: number } {
  // The extra run, which also warms the file cache, keeps the memory probe out of the timings.
  const megabytes = Number(run(subject, ['--require', program('peak.cjs')]).report) / 1024;
  const times = Array.from({ length: pairs }, () => [run(subject).ms, run(baseline).ms] as const);
  return {
    ms: median(times.map(([ms]) => ms)),
    baselineMs: median(times.map(([, ms]) => ms)),
    ratio: median(times.map(([a, b]) => a / b)),
    megabytes,
  };
}

function run(
  { args, cwd, status, prepare }: Command,
  flags: string[] = [],
): { ms: number; report: string } {
  prepare?.();
  const start = performance.now();
  const result = spawnSync(process.execPath, [...flags, ...args], {
    cwd,
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
    // Variables such as NODE_EXTRA_CA_CERTS slow every start, which would flatter the ratios.
    env: { PATH: process.env.PATH },
  });
  const ms = performance.now() - start;
  if (result.status !== status) throw new Error(`${args.join(' ')} exited with ${result.status}`);
  return { ms, report: String(result.output[3]) };
}
