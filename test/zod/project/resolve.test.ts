import { mkdirSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compilerOptions, createProgram } from '../../../src/languages/zod/project/program.js';
import { createResolver, moduleOf } from '../../../src/languages/zod/project/resolve.js';
import { openDisk } from '../../../src/project/disk.js';
import { project } from '../../support/project.js';
import { at, label, projectOf, workspaceOf, type Files } from './support.js';

const options = (compilerOptions: object, rest = {}) => ({ compilerOptions, ...rest });

/** Where the specifier leads from a file that is the run's only input. */
function lead(specifier: string, files: Files, from = 'src/server.ts', loader?: 'require') {
  const target = projectOf({ ...files, [from]: '' }, { named: [from] }).resolve(
    specifier,
    at(from),
    loader,
  );
  const file = moduleOf(target);
  return file === undefined ? target.kind : label(file);
}

describe('an import leads where the compiler takes it', () => {
  test.each<[string, string, string, Files]>([
    ['a .ts beside a .js', './a.js', 'src/a.ts', { 'src/a.js': '' }],
    ['an .mts', './a.mjs', 'src/a.mts', { 'src/a.ts': '' }],
    ['a file before a folder', './a', 'src/a.tsx', { 'src/a/index.ts': '' }],
    ['a name with a dot', './a.tool', 'src/a.tool.ts', {}],
    ['the folder above', '..', 'index.ts', {}],
    [
      'the longest pattern',
      '@/lib/a',
      'shared/a.ts',
      {
        'src/lib/a.ts': '',
        'tsconfig.json': options({
          paths: { '@/*': ['./src/*'], '@/lib/*': ['./gone/*', './shared/*'] },
        }),
      },
    ],
    ['baseUrl', 'lib/a', 'src/lib/a.ts', { 'tsconfig.json': options({ baseUrl: 'src' }) }],
    [
      'the paths of a base, from its folder',
      '@/a',
      'base/lib/a.ts',
      {
        'lib/a.ts': '',
        'tsconfig.json': { extends: ['./base/one'] },
        'base/one.json': options({ paths: { '@/*': ['./lib/*'] } }),
      },
    ],
    [
      'a base in a package',
      '@/a',
      'src/a.ts',
      {
        'tsconfig.json': '\uFEFF{ "extends": "@acme/tsconfig/node", } // the house rules',
        'node_modules/@acme/tsconfig/package.json': {
          exports: { './node': './configs/node.json' },
        },
        'node_modules/@acme/tsconfig/configs/node.json': options({
          paths: { '@/*': ['${configDir}/src/*'] },
        }),
      },
    ],
    [
      'the referenced project that includes the file',
      '@/a',
      'src/a.ts',
      {
        'scripts/a.ts': '',
        'tsconfig.json': {
          files: [],
          references: [{ path: './tsconfig.node.json' }, { path: './tsconfig.app.json' }],
        },
        'tsconfig.node.json': options(
          { paths: { '@/*': ['./scripts/*'] } },
          { include: ['scripts'] },
        ),
        'tsconfig.app.json': options({ paths: { '@/*': ['./src/*'] } }, { include: ['src'] }),
      },
    ],
    [
      'rootDirs',
      './a.js',
      'generated/a.ts',
      { 'tsconfig.json': options({ rootDirs: ['src', 'generated'] }) },
    ],
    [
      'a custom condition',
      '#a',
      'src/dev.ts',
      {
        'src/a.ts': '',
        'tsconfig.json': options({ customConditions: ['dev'] }),
        'package.json': {
          imports: { '#a': { browser: './gone.ts', dev: './src/dev.ts', default: './src/a.ts' } },
        },
      },
    ],
    [
      'its own name',
      'app/fields/a',
      'src/b/a.ts',
      {
        'src/fields/a.ts': '',
        'package.json': {
          name: 'app',
          exports: { './*': './src/*.ts', './fields/*': './src/b/*.ts' },
        },
      },
    ],
  ])('%s', (_, specifier, expected, others) => {
    const files = { ...others, [expected]: '', 'src/server.ts': `import '${specifier}';` };
    expect(lead(specifier, files)).toBe(expected);

    const [workspace, server] = [workspaceOf(files), at('src/server.ts')];
    const { tsconfigs } = projectOf(files);
    const stated = compilerOptions(tsconfigs.of(server)?.file, server, workspace);
    const unaided = { tsconfigs, resolve: () => ({ kind: 'missing' }) as const };
    const program = createProgram([server], { ...stated, noLib: true }, unaided, workspace);
    expect(program.getSourceFiles().map(({ fileName }) => label(fileName))).toEqual([
      expected,
      'src/server.ts',
    ]);
  });
});

describe('an import leads where Node takes it', () => {
  test('to a .js beside a .ts, from JavaScript', () => {
    const files = { 'a.js': '', 'a.ts': '' };
    expect([lead('./a.js', files, 'b.mjs'), lead('./a', files, 'b.cjs')]).toEqual(['a.js', 'a.js']);
  });

  test('by the loader, and never to types', () => {
    const files = {
      'node_modules/a/package.json': {
        exports: { types: './a.d.ts', browser: './web.js', import: './a.mjs', require: './a.cjs' },
      },
      ...Object.fromEntries(
        ['a.d.ts', 'web.js', 'a.mjs', 'a.cjs'].map((name) => [`node_modules/a/${name}`, '']),
      ),
    };
    expect(lead('a', files)).toBe('node_modules/a/a.mjs');
    expect(lead('a', files, 'b.js', 'require')).toBe('node_modules/a/a.cjs');
  });

  test('to what a package published, and not to the source that it ships', () => {
    const files = {
      'node_modules/a/package.json': { main: 'lib/main' },
      'node_modules/a/lib/main.js': '',
      'node_modules/a/src/main.ts': '',
    };
    expect(lead('a', files)).toBe('node_modules/a/lib/main.js');
  });

  test('to the nearest copy, and through `imports` to a package', () => {
    const files = {
      'package.json': { imports: { '#a': 'a' } },
      'node_modules/a/index.js': '',
      'src/node_modules/a/index.js': '',
    };
    expect(lead('a', files)).toBe('src/node_modules/a/index.js');
    expect(lead('#a', files)).toBe('node_modules/a/index.js');
  });

  test("from behind pnpm's links to a package's own dependencies", () => {
    const store = 'node_modules/.pnpm/a@1/node_modules';
    const { dir, path } = project({ [`${store}/a/index.js`]: '', [`${store}/b/index.js`]: '' });
    mkdirSync(path('src'));
    symlinkSync(path(`${store}/a`), path('node_modules/a'), 'junction');
    const { resolve } = createResolver(new Set(), openDisk(dir));
    const a = moduleOf(resolve('a', path('src/server.ts')))!;
    expect(moduleOf(resolve('b', a))).toBe(path(`${store}/b/index.js`));
  });
});

describe('a package of the repository is read from its source', () => {
  const fields = {
    name: '@acme/fields',
    exports: { '.': './dist/index.js', './zone': './out/esm/zone.js' },
  };

  test.each<[string, Files]>([
    ['npm workspaces', { 'package.json': { workspaces: ['packages/*'] } }],
    [
      'a pnpm workspace',
      { 'package.json': {}, 'pnpm-workspace.yaml': 'packages:\n  - packages/*\n' },
    ],
    [
      'a file: range',
      { 'package.json': { dependencies: { '@acme/fields': 'file:packages/fields' } } },
    ],
  ])('in %s that was never installed', (_, top) => {
    const files = {
      ...top,
      'packages/fields/package.json': fields,
      'packages/fields/src/index.ts': '',
    };
    expect(lead('@acme/fields', files)).toBe('packages/fields/src/index.ts');
  });

  test('by its rootDir, even if it was built', () => {
    const files = {
      'package.json': { workspaces: ['packages/*'] },
      'packages/fields/package.json': fields,
      'packages/fields/tsconfig.json': options({ rootDir: 'source', outDir: 'out/esm' }),
      'packages/fields/out/esm/zone.js': '',
      'packages/fields/source/zone.ts': '',
    };
    expect(lead('@acme/fields/zone', files)).toBe('packages/fields/source/zone.ts');
  });
});

test.each<Files>([
  { 'tsconfig.json': { extends: './tsconfig.json', references: [{ path: '.' }, 1] } },
  { 'tsconfig.json': options({ paths: { '#*a*': 1, '#*': ['**', null] }, baseUrl: 3 }) },
  { 'tsconfig.json': '{', 'package.json': '[' },
  { 'package.json': { imports: { '#a': '#a' } } },
  { 'package.json': { name: 'a', exports: { '.': 'a' }, imports: { '#a': 'a' } } },
])('a broken configuration leaves an import missing: %j', (files) => {
  expect(lead('#a', files)).toBe('missing');
});
