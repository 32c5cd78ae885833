import { execFileSync, spawnSync } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { buildSync } from 'esbuild';
import { afterAll } from 'vitest';
import { openDisk } from '../../src/project/disk.js';
import { zod } from '../../src/languages/zod/index.js';
import { createSources } from '../../src/report/sources.js';
import { runLanguage, type RunOptions } from '../../src/run/run.js';
import { ROOT } from '../support/paths.js';

export type Files = Record<string, string>;

export const FIXTURES = join(ROOT, 'fixtures/zod');
const SOURCE = /\.[cm]?[jt]sx?$/;

/** A folder below the project, from which its packages resolve, with one of its copies of zod as `zod`. */
export function scratch(copy = 'zod') {
  mkdirSync(join(ROOT, 'test/.scratch'), { recursive: true });
  const dir = mkdtempSync(join(ROOT, 'test/.scratch/zod-'));
  mkdirSync(join(dir, 'node_modules'));
  writeFileSync(join(dir, 'package.json'), '{ "type": "module" }');
  writeFileSync(join(dir, '.prettierrc'), 'singleQuote: true\nprintWidth: 100\n');
  symlinkSync(join(ROOT, 'node_modules', copy), join(dir, 'node_modules/zod'), 'junction');
  let count = 0;
  return {
    dir,
    remove: () => rmSync(dir, { recursive: true, force: true }),
    write(files: Files, name = `project-${count++}`) {
      // A repository of its own, since a fix looks for other users in all of one.
      mkdirSync(join(dir, name, '.git'), { recursive: true });
      for (const [file, text] of Object.entries(files)) {
        mkdirSync(dirname(join(dir, name, file)), { recursive: true });
        writeFileSync(join(dir, name, file), text);
      }
      return join(dir, name);
    },
  };
}

export function filesIn(dir: string): Files {
  const entries = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const paths = entries.map((entry) => join(entry.parentPath, entry.name)).sort();
  return Object.fromEntries(
    paths.map((path) => [relative(dir, path).replaceAll('\\', '/'), readFileSync(path, 'utf8')]),
  );
}

type Options = RunOptions & { compile?: boolean };

/**
 * Runs `fix` on a folder, or on the files of it that are named, and writes nothing. The compiler
 * takes a second for each run, so it has a say only on request.
 */
export async function fix(dir: string, { compile, ...options }: Options = {}, named?: string[]) {
  const files = filesIn(dir);
  const walked = Object.keys(files).filter(
    (file) => SOURCE.test(file) && !file.includes('node_modules'),
  );
  const inputs = (named ?? walked).map((file) => ({
    file: join(dir, file),
    named: named !== undefined,
  }));
  const disk = openDisk(dir);
  const result = await runLanguage(
    compile ? zod : { ...zod, compile: async () => undefined },
    inputs,
    disk,
    { fix: true, ...options },
  );
  const label = (file: string) => relative(dir, file).replaceAll('\\', '/');
  const changes = result.patches.flatMap((patch) => patch.changes);
  return {
    ...result,
    changes,
    sources: createSources((file) => disk.read(file), label),
    files: {
      ...files,
      ...Object.fromEntries(changes.map(({ file, after }) => [label(file), after])),
    } as Files,
    verdicts: Object.fromEntries(result.tools.map(({ tool, verdict }) => [tool.name, verdict])),
    schemas: Object.fromEntries(
      result.tools.map(({ tool }) => [tool.name, tool.kind === 'read' && tool.schema]),
    ),
  };
}

export interface Call {
  tool: string;
  arguments: object;
  headers?: Record<string, string>;
  rejected?: boolean;
  widened?: boolean;
}

export interface Observed {
  tools: { name: string; inputSchema: any; outputSchema?: any }[];
  kept: string[];
  calls: { ok: boolean; result: string; headers: Record<string, string> }[];
}

/** Really runs the `server.ts` of each folder, on one copy of zod, and asks the official client what it sees. */
export function observe(
  home: string,
  copy: string,
  servers: { dir: string; calls: Call[] }[],
): Observed[] {
  const items = servers.map(
    ({ dir, calls }) =>
      `[() => import(${JSON.stringify(join(dir, 'server.ts'))}), ${JSON.stringify(calls)}]`,
  );
  const outfile = join(home, 'observe.mjs');
  buildSync({
    stdin: {
      contents: `import { observeAll } from './observe.ts'; await observeAll([${items.join(',')}]);`,
      resolveDir: join(ROOT, 'test/zod'),
    },
    absWorkingDir: ROOT,
    alias: { zod: copy, 'mcp-header-fix/reachable': './src/reachable.ts' },
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
    bundle: true,
    format: 'esm',
    platform: 'node',
    outfile,
    logLevel: 'error',
  });
  return JSON.parse(
    execFileSync(process.execPath, [outfile], { encoding: 'utf8', maxBuffer: Infinity }),
  );
}

export function listed({ tools }: Observed) {
  return Object.fromEntries(tools.map((tool) => [tool.name, tool.inputSchema]));
}

/** What `tsc --strict` finds in the `server.ts` of these folders. */
export function typeErrors(home: string, dirs: string[]): string[] {
  const flags =
    '--ignoreConfig --strict --noEmit --skipLibCheck --module nodenext --target es2022 --types node';
  const args = [
    join(ROOT, 'node_modules/typescript/bin/tsc'),
    ...flags.split(' '),
    ...dirs.map((dir) => join(dir, 'server.ts')),
  ];
  const { stdout, stderr } = spawnSync(process.execPath, args, { cwd: home, encoding: 'utf8' });
  return (stdout + stderr).split('\n').filter((line) => /^\S/.test(line));
}

/** Writes files, in which `H` stands for the quoted key, and runs `fix` on them without writing. */
export function fixer(copy = 'zod') {
  const home = scratch(copy);
  afterAll(home.remove);
  const write = (source: string | Files) => {
    const files =
      typeof source === 'string' ? { 'server.ts': `import { z } from 'zod';\n${source}` } : source;
    return home.write(
      Object.fromEntries(Object.entries(files).map(([name, text]) => [name, spelled(text)])),
    );
  };
  const run = (source: string | Files, options?: Options, named?: string[]) =>
    fix(write(source), options, named);
  return Object.assign(run, { write, home });
}

export function spelled(text: string): string {
  return text.replace(/\bH\b/g, "'x-mcp-header'");
}

export const Z = "import { z } from 'zod';\n";

export function tool(input: string, name = 't'): string {
  return `server.registerTool('${name}', { inputSchema: ${input} }, handle);\n`;
}

/** What a run did, in short: the lines that it took from and gave to each file, and its refusals. */
export function summary({ changes, sources, tools }: Awaited<ReturnType<typeof fix>>): string {
  const only = (sign: string, text = '', other = '') =>
    text
      .split('\n')
      .filter((line) => line && !other.split('\n').includes(line))
      .map((line) => `${sign} ${line}`);
  const lines = [
    ...changes.flatMap(({ file, before, after }) => [
      sources.label(file),
      ...only('-', before, after).filter((line) => !line.includes('registerTool')),
      ...only('+', after, before),
    ]),
    ...tools.flatMap(({ tool, outcome }) =>
      outcome?.kind === 'refused' ? `${tool.name}: ${outcome.refusals[0]!.reason}` : [],
    ),
  ];
  return lines
    .join('\n')
    .replaceAll("'x-mcp-header'", 'H')
    .replace(/server\.registerTool\('(\w+)', \{ inputSchema: (.*) \}, handle\);/g, '$1: $2');
}
