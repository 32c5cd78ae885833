import { mkdirSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build, transform } from 'esbuild';
import { lazyHelp } from './lazy-help.js';

/**
 * Builds the command as CommonJS, which starts sooner than ES modules, and in parts, since V8 scans
 * all of a script that it loads. esbuild splits only ES modules, so each part is converted after.
 */
export async function buildCommand(common) {
  const result = await build({
    ...common,
    entryPoints: { cli: 'src/cli/main.ts' },
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    chunkNames: 'cli/[name]-[hash]',
    splitting: true,
    format: 'esm',
    plugins: [lazyHelp],
    write: false,
  });
  mkdirSync('dist/cli', { recursive: true });
  for (const { path, text } of result.outputFiles) {
    const url = text.includes('import.meta.url')
      ? `const importMetaUrl = require('node:url').pathToFileURL(__filename).href;`
      : '';
    const isShared = basename(path).startsWith('chunk-');
    const { code } = await transform(withPlainRequires(isShared ? withPlainExports(text) : text), {
      format: 'cjs',
      // Names stay, for the stack trace in a bug report.
      minifyWhitespace: true,
      minifySyntax: true,
      lineLimit: 200,
      supported: { 'dynamic-import': false },
      define: { 'import.meta.url': 'importMetaUrl' },
      banner: `'use strict';${url}`,
    });
    writeFileSync(path, code);
  }
  return result;
}

/**
 * esbuild would read each import through a getter at every use, which costs a large run 8%. No part
 * changes an export once it has loaded, so `import { a } from "./part"` can take `a` once.
 */
function withPlainRequires(text) {
  return text.replace(
    /^import (\{[^}]*\}) from ("\.\.?\/[^"]*");$/gm,
    (_, names, part) => `const ${names.replaceAll(' as ', ': ')} = require(${part});`,
  );
}

/** For the same reason, a part that only other parts require needs no getter for each export. */
function withPlainExports(text) {
  return text.replace(
    /^export (\{[^}]*\});$/m,
    (_, names) => `module.exports = ${names.replace(/(\S+) as ([^\s,]+)/g, '$2: $1')};`,
  );
}
