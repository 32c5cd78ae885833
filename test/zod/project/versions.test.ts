import { expect, test } from 'vitest';
import { loadZod } from '../../../src/languages/zod/builders/library.js';
import { stackOf } from '../../../src/languages/zod/project/stack.js';
import { versionOf } from '../../../src/languages/zod/project/versions.js';
import { at, projectOf, workspaceOf, type Files } from './support.js';

const SERVER = at('apps/api/server.ts');
const needing = (zod: string) => ({
  'apps/api/package.json': { name: 'api', dependencies: { zod } },
});
const pinned = (zod: string) => loadZod('zod', SERVER, projectOf(needing(zod)));

const PNPM = `lockfileVersion: '9.0'

importers:

  .:
    dependencies:
      zod:
        specifier: ^3
        version: 3.25.76

  apps/api:
    dependencies:
      ai:
        specifier: ^5
        version: 5.0.0(zod@4.2.0)
      zod:
        specifier: ^4.1.0
        version: 4.2.0
`;

test.each<[string, Files]>([
  [
    'the installed package',
    {
      'node_modules/zod/package.json': { version: '4.2.0' },
      'package-lock.json': { packages: { 'node_modules/zod': { version: '4.4.3' } } },
    },
  ],
  [
    "npm's lock",
    {
      'package-lock.json': {
        packages: {
          'node_modules/zod': { version: '3.25.76' },
          'apps/api/node_modules/zod': { version: '4.2.0' },
        },
      },
    },
  ],
  ["pnpm's lock", { 'pnpm-lock.yaml': PNPM.replaceAll('\n', '\r\n') }],
  [
    "Yarn 1's lock",
    { 'yarn.lock': 'zod@^3:\n  version "3.25.76"\n\nzod@^4, zod@^4.1.0:\n  version "4.2.0"\n' },
  ],
  [
    "Yarn's lock",
    {
      'yarn.lock':
        '"zod@npm:^3":\n  version: 3.25.76\n\n"zod@npm:^4.1.0, zod@npm:^4.2.0":\n  version: 4.2.0\n',
    },
  ],
  [
    "Bun's lock",
    {
      'bun.lock': '{ "packages": { "zod": ["zod@3.25.76"], "api/zod": ["zod@4.2.0", "", {}], }, }',
    },
  ],
  ['a catalog', { ...needing('catalog:'), 'pnpm-workspace.yaml': 'catalog:\n  zod: 4.2.0\n' }],
])('takes the version from %s', (_, files) => {
  expect(versionOf('zod', SERVER, workspaceOf({ ...needing('^4.1.0'), ...files }))).toBe('4.2.0');
});

test.each([
  ['4.1.5', '4.1.5'],
  ['~4.2.0', '4.2.1'],
  ['^3.22.0', '3.25.76'],
  ['>=4 <4.5', '4.4.3'],
  ['^3.25 || ^4', '4.6.7'],
  ['latest', '4.6.7'],
])('takes the range %s for %s', (range, version) => expect(pinned(range).version).toBe(version));

test.each([
  ['4.0.5', 'anyOf', undefined, undefined],
  ['4.1.13', 'oneOf', undefined, undefined],
  ['4.4.3', 'oneOf', 'kept', undefined],
  ['4.5.0', 'oneOf', 'kept', ['string', 'null']],
])('carries a zod that behaves as %s does', (version, union, title, nullable) => {
  const z: any = pinned(version).api;
  const branches = [1, 2].map((kind) => z.object({ kind: z.literal(kind) }));
  expect(z.toJSONSchema(z.discriminatedUnion('kind', branches))).toHaveProperty(union);
  expect(z.toJSONSchema(z.string().meta({ title: 'kept' }).min(1)).title).toBe(title);
  expect(z.toJSONSchema(z.string().nullable()).type).toEqual(nullable);
});

test('says why a stack sends no headers, or is untested', () => {
  const project = projectOf({ 'node_modules/fastmcp/package.json': { version: '4.20.16' } });
  const stack = (dialect: 'sdk1' | 'sdk2' | 'fastmcp', zod: string) =>
    stackOf(project, SERVER, dialect, pinned(zod));

  expect(stack('sdk2', '4.6.99')).toEqual({ name: '@modelcontextprotocol/server' });
  expect(stack('sdk2', '4.1.12').sendsNoHeaders).toContain('zod 4.1.12');
  expect(stack('sdk2', '3.24.0').sendsNoHeaders).toContain('zod 3');
  expect(stack('sdk1', '4.6.7').sendsNoHeaders).toContain('2025-11-25');
  expect(stack('fastmcp', '4.6.7').sendsNoHeaders).toContain('fastmcp 4.20.16');
  expect(stack('sdk2', '4.7.0-canary.1').untested).toContain('zod 4.7.0-canary.1 is newer');
});
