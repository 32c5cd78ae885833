#!/usr/bin/env node
// The cache only serves what is loaded after it is switched on, so this is a file of its own.
require('node:module').enableCompileCache?.();
require('../dist/cli.cjs');
