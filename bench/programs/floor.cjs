// The least that any tool does which reads, parses and rewrites a catalogue.
const { readFileSync, writeFileSync } = require('node:fs');

writeFileSync(
  'tools.json',
  JSON.stringify(JSON.parse(readFileSync('tools.json', 'utf8')), null, 2),
);
