import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';
import { globSync } from 'tinyglobby';
import { buildCommand } from './command.js';
import { writeNotices } from './notices.js';
import { buildPlayground } from './playground.js';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
rmSync('dist', { recursive: true, force: true });

// Light packages are bundled, since loading their many files costs more than a small run.
// The heavy ones stay dependencies and are loaded only when an input needs them.
const common = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  external: Object.keys(manifest.dependencies),
  metafile: true,
  logLevel: 'warning',
};

const builds = await Promise.all([
  build({
    ...common,
    entryPoints: ['src/index.ts', 'src/reachable.ts', 'src/transform.ts'],
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    splitting: true,
    format: 'esm',
  }),
  buildCommand(common),
]);

const assets = [
  'node_modules/tree-sitter-python/tree-sitter-python.wasm',
  ...globSync('src/languages/pydantic/**/*.py'),
];
for (const file of assets) cpSync(file, `dist/assets/${basename(file)}`);

await buildPlayground('dist/playground.html');
const bundled = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeNotices([...bundled, ...assets], 'dist/THIRD-PARTY-NOTICES.txt');

const tsc = ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.build.json'];
execFileSync(process.execPath, tsc, { stdio: 'inherit' });
