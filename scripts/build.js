import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';
import { globSync } from 'tinyglobby';
import { lazyHelp } from './lazy-help.js';
import { writeNotices } from './notices.js';
import { buildPlayground } from './playground.js';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));

const entryPoints = {
  cli: 'src/cli/main.ts',
  index: 'src/index.ts',
  reachable: 'src/reachable.ts',
  transform: 'src/transform.ts',
};

rmSync('dist', { recursive: true, force: true });

// Light packages are bundled, since loading their many files costs more than a small run.
// The heavy ones stay dependencies and are imported only when an input needs them.
const { metafile } = await build({
  entryPoints,
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  external: Object.keys(manifest.dependencies),
  plugins: [lazyHelp],
  metafile: true,
  logLevel: 'warning',
});

const assets = [
  'node_modules/tree-sitter-python/tree-sitter-python.wasm',
  ...globSync('src/languages/pydantic/**/*.py'),
];
for (const file of assets) cpSync(file, `dist/assets/${basename(file)}`);

await buildPlayground('dist/playground.html');
writeNotices([...Object.keys(metafile.inputs), ...assets], 'dist/THIRD-PARTY-NOTICES.txt');
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.build.json'], {
  stdio: 'inherit',
});
