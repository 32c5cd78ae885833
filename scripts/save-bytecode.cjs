// Runs the command with this script's arguments, and saves the bytecode of all that it compiled.
const { writeFileSync } = require('node:fs');
const { script, cache } = require('../bin/mcp-header-fix.js');

process.on('exit', () => writeFileSync(cache, script.createCachedData()));
