#!/usr/bin/env node
// Compiling the command takes as long as a small run, so the build saves V8's bytecode for it.
// Only a script can take that, and only the Node that made it. Any other compiles as usual.
const { existsSync, readFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { Script } = require('node:vm');

const filename = require.resolve('../dist/cli.cjs');
const cache = `${filename}.${process.version}-${process.arch}.cache`;
const script = new Script(
  `(function (require, __filename) {${readFileSync(filename, 'utf8')}\n})`,
  {
    filename,
    cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
  },
);
script.runInThisContext()(createRequire(filename), filename);

module.exports = { script, cache };
