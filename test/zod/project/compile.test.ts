import { expect, test } from 'vitest';
import { newDiagnostic } from '../../../src/languages/zod/compile.js';
import { openDisk } from '../../../src/project/disk.js';
import { createCache, overlay } from '../../../src/run/workspace.js';
import { project } from '../../support/project.js';

const cache = createCache();
const tsconfig = (options = {}, rest = {}) =>
  JSON.stringify({
    compilerOptions: { strict: true, module: 'nodenext', lib: ['es2022'], ...options },
    ...rest,
  });
const ZONE = 'export const zone: string = "eu";\n';
const NULLABLE = 'export const zone = null as string | null;\n';
const USER = "import { zone } from './a.js';\nexport const size = zone.length;\n";

function objection(files: Record<string, string>, edits: Record<string, string>) {
  const { dir, path } = project({
    'package.json': '{ "type": "module" }',
    'tsconfig.json': tsconfig(),
    ...files,
  });
  const texts = new Map(Object.entries(edits).map(([name, text]) => [path(name), text]));
  const disk = openDisk(dir, cache);
  return newDiagnostic([...texts.keys()], disk, overlay(disk, texts));
}

test('names a new error in an importer, however indirect', () => {
  const files = { 'base.ts': ZONE, 'a.ts': "export * from './base.js';", 'b.ts': USER };
  expect(objection(files, { 'base.ts': NULLABLE })).toBe(
    `TypeScript would reject b.ts:2 with TS18047, "'zone' is possibly 'null'"`,
  );
});

test('passes an error that was there before, though it has moved', () => {
  const broken = 'export const count: number = "one";\n';
  expect(objection({ 'a.ts': broken }, { 'a.ts': ZONE + broken })).toBeUndefined();
  expect(
    objection({ 'a.ts': broken }, { 'a.ts': broken + broken.replace('count', 'more') }),
  ).toContain('TS2322');
});

test("goes by each file's own configuration", () => {
  const edit = { 'a.ts': NULLABLE };
  const files = { 'a.ts': ZONE, 'b.ts': USER };
  expect(
    objection({ ...files, 'tsconfig.json': tsconfig({ strict: undefined }) }, edit),
  ).toBeUndefined();
  expect(
    objection({ ...files, 'tsconfig.json': tsconfig({}, { exclude: ['b.ts'] }) }, edit),
  ).toBeUndefined();
  expect(objection({ 'a.ts': ZONE, 'b.js': USER }, edit)).toBeUndefined();
  expect(
    objection({ 'a.ts': ZONE, 'b.js': USER, 'tsconfig.json': tsconfig({ checkJs: true }) }, edit),
  ).toContain('b.js:2');
  expect(objection({ ...files, 'c.ts': '' }, { 'c.ts': USER.replace('.js', '') })).toContain(
    'TS2835',
  );
});

test('checks another package of the repository against the edited source', () => {
  const files = {
    'package.json': '{ "workspaces": ["*"] }',
    'fields/package.json': '{ "name": "fields", "exports": "./dist/index.js" }',
    'fields/src/index.ts': ZONE,
    'app/tsconfig.json': tsconfig(),
    'app/b.ts': USER.replace('./a.js', 'fields'),
  };
  expect(objection(files, { 'fields/src/index.ts': NULLABLE })).toContain('app/b.ts:2');
});

test("knows zod's types where it is not installed", () => {
  const schema = (end: string) =>
    `import { z } from 'zod';\nexport const Zone = z.string().nullable()${end};\n`;
  const user =
    "import type { z } from 'zod';\nimport type { Zone } from './a.js';\nexport const f = (a: z.input<typeof Zone>): string | null => a;\n";
  const files = { 'a.ts': schema(''), 'b.ts': user };
  expect(objection(files, { 'a.ts': schema(".meta({ type: 'string' })") })).toBeUndefined();
  expect(objection(files, { 'a.ts': schema('.default(null)') })).toContain('b.ts:3');
});

test.each([
  ["declare module 'zod' { interface GlobalMeta { owner: string } }", 'z.string()', 'TS2345'],
  ['const Id: z.core.$ZodString = z.string();', 'Id', 'TS2339'],
  ['const Id = Math.random() ? z.string() : undefined;', 'Id', 'TS18048'],
])('objects to plain metadata beside %s', (head, schema, code) => {
  const text = (end: string) =>
    `import { z } from 'zod';\n${head}\nexport const a = ${schema}${end};\n`;
  expect(objection({ 'a.ts': text('') }, { 'a.ts': text(".meta({ title: 'A' })") })).toContain(
    code,
  );
});

test('does not mind what the edit leaves unused, since that is removed', () => {
  const before = 'const base = 1;\nexport const a = base;\n';
  const files = { 'a.ts': before, 'tsconfig.json': tsconfig({ noUnusedLocals: true }) };
  expect(objection(files, { 'a.ts': before.replace('= base', '= 2') })).toBeUndefined();
});
