// Runs the command with this script's arguments, and saves the bytecode of all that it compiled.
const { writeFileSync } = require('node:fs');

// V8 rejects bytecode that was saved under other flags than those that Node starts with.
require('node:v8').setFlagsFromString = () => {};
const { script, cache } = require('../bin/mcp-header-fix.js');

process.on('exit', () => writeFileSync(cache, script.createCachedData()));
