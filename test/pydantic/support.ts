import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { analyze } from '../../src/analyze/analyze.js';
import { pydantic } from '../../src/languages/pydantic/index.js';
import { plan } from '../../src/rewrite/plan.js';
import { runLanguage, type RunOptions } from '../../src/run/run.js';
import { inMemory as workspaceOf } from '../../src/run/workspace.js';
import { ROOT } from '../support/paths.js';
import { INTERPRETER } from '../support/python.js';

export type Files = Record<string, string>;

export const FIXTURES = join(ROOT, 'fixtures/pydantic');
export const MARKER = readFileSync(join(ROOT, 'src/languages/pydantic/inline_headers.py'), 'utf8');

export function pythonFiles(folder: string): Files {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return Object.fromEntries(
    names
      .filter((name) => name.endsWith('.py'))
      .sort()
      .map((name) => [name.replaceAll('\\', '/'), readFileSync(join(folder, name), 'utf8')]),
  );
}

export function writeFiles(folder: string, files: Files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

export const fixtures = readdirSync(FIXTURES).map((name) => ({
  name,
  files: pythonFiles(join(FIXTURES, name)),
  ...JSON.parse(readFileSync(join(FIXTURES, name, 'case.json'), 'utf8')),
}));

const VIRTUAL = join(ROOT, 'virtual');

/** The files as a project that only exists in memory. */
export function inMemory(files: Files, named = false) {
  const texts = new Map(Object.entries(files).map(([name, text]) => [join(VIRTUAL, name), text]));
  return {
    inputs: Object.keys(files)
      .filter((name) => !name.startsWith('.venv') && name.endsWith('.py'))
      .map((name) => ({ file: join(VIRTUAL, name), named })),
    workspace: workspaceOf(texts, VIRTUAL),
  };
}

export function read(files: Files, named = false) {
  const { inputs, workspace } = inMemory(files, named);
  return pydantic.read(inputs, workspace);
}

/** All that the product concludes from a schema, to compare ours with Pydantic's. */
export function conclusions(schema: any) {
  const { verdict, findings, headers } = analyze(schema);
  const planned = plan(schema, { unsafe: true }, { generated: true, validates: false });
  const sorted = (items: readonly unknown[]) => items.map((item) => JSON.stringify(item)).sort();
  return {
    verdict,
    rules: sorted(findings.map(({ rule }) => rule)),
    headers: sorted(headers),
    plan: planned.kind,
    planned:
      planned.kind === 'fix' &&
      sorted(planned.headers.map(({ name, path, type }) => [name, path, type])),
    costs:
      planned.kind === 'fix' &&
      sorted(planned.steps.filter(({ cost }) => cost).map(({ kind, path }) => [kind, path])),
  };
}

export function python(args: string[], options: { cwd?: string; input?: string } = {}) {
  return execFileSync(INTERPRETER, ['-B', ...args], {
    ...options,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
}

/** What the real client sees of each server. One process serves them all. */
export function observe(jobs: object[]): any[] {
  const reports = JSON.parse(
    python([join(ROOT, 'test/pydantic/observe.py')], { input: JSON.stringify(jobs) }),
  );
  const failed = reports.findIndex((report: any) => report.error);
  if (failed >= 0) throw new Error(`${JSON.stringify(jobs[failed])}\n${reports[failed].error}`);
  return reports;
}

/** Fixes the files in memory. `outcomes` has each tool's outcome, or its verdict if it needs none. */
export async function fix(files: Files, options: RunOptions = {}, named = false) {
  const { inputs, workspace } = inMemory(files, named);
  const result = await runLanguage(pydantic, inputs, workspace, { ...options, fix: true });
  const after = { ...files };
  for (const change of result.patches.flatMap(({ changes }) => changes)) {
    after[relative(VIRTUAL, change.file).replaceAll('\\', '/')] = change.after;
  }
  const outcomes = Object.fromEntries(
    result.tools.map(({ tool, outcome, verdict }) => [tool.name, outcome?.kind ?? verdict]),
  );
  return { ...result, after, outcomes };
}
