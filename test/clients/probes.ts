import { execFile, execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '../support/paths.js';
import { INTERPRETER } from '../support/python.js';
import setUpPython from '../support/setup-python.js';

/**
 * A probe is a small program around one official client. It reads a JSON array of jobs. For each,
 * it lists the server at `url`, which has one tool, calls the tool if the client kept it, and
 * prints its `Fate` on a line.
 */
export interface Probe {
  client: string;
  version: string;
  command: [string, ...string[]];
}

export interface Job {
  url: string;
  arguments: object;
}

/** `rejected`: the client failed on the whole list. */
export type Fate = 'kept' | 'dropped' | 'rejected';

export const currentProbes = () => [typescript(), python(), go(), rust()];

/** The last releases that mishandled everyday conforming schemas. Programs built on them remain. */
export const earlierProbes = () => [go('1.8.0'), rust('3.5.1')];

export async function runProbe({ client, command: [file, ...args] }: Probe, jobs: Job[]) {
  const running = promisify(execFile)(file, args);
  running.child.stdin!.end(JSON.stringify(jobs));
  const fates = (await running).stdout.trim().split(/\r?\n/) as Fate[];
  if (fates.length !== jobs.length) throw new Error(`The ${client} probe skipped jobs.`);
  return fates;
}

export const here = (path: string) => join(ROOT, 'test/clients', path);

export function output(folder: string, file: string, ...args: string[]) {
  const stdio = ['ignore', 'pipe', 'inherit'] as const;
  return execFileSync(file, args, {
    cwd: here(folder),
    encoding: 'utf8',
    stdio: [...stdio],
  }).trim();
}

function typescript(): Probe {
  const manifest = join(ROOT, 'node_modules/@modelcontextprotocol/client/package.json');
  const { version } = JSON.parse(readFileSync(manifest, 'utf8'));
  return {
    client: 'TypeScript',
    version,
    command: [process.execPath, here('typescript/probe.js')],
  };
}

function python(): Probe {
  setUpPython();
  const script = 'from importlib.metadata import version; print(version("mcp"))';
  const version = output('python', INTERPRETER, '-c', script);
  return { client: 'Python', version, command: [INTERPRETER, here('python/probe.py')] };
}

/** Makes the Go folder a module that has this release of the SDK, or the newest. */
export function requireGoSdk(wanted?: string) {
  const run = (...args: string[]) => output('go', 'go', ...args);
  const module = 'github.com/modelcontextprotocol/go-sdk';
  rmSync(here('go/go.mod'), { force: true });
  run('mod', 'init', 'probe');
  run('get', `${module}/mcp@${wanted ? `v${wanted}` : 'latest'}`);
  return run('list', '-m', '-f', '{{.Version}}', module).slice(1);
}

function go(wanted?: string): Probe {
  const version = requireGoSdk(wanted);
  output('go', 'go', 'build', '-buildvcs=false', '-o', `target/${version}/`, '.');
  return { client: 'Go', version, command: [here(`go/target/${version}/probe`)] };
}

function rust(wanted?: string): Probe {
  const run = (...args: string[]) => output('rust', 'cargo', ...args, '--quiet');
  run('update');
  if (wanted) run('update', 'rmcp', '--precise', wanted);
  const version = run('pkgid', 'rmcp').split('@').at(-1)!;
  // `install` gives each version's program a place of its own, and they share one build cache.
  const root = `target/${version}`;
  run('install', '--path', '.', '--locked', '--debug', '--target-dir', 'target', '--root', root);
  return { client: 'Rust', version, command: [here(`rust/${root}/bin/probe`)] };
}
