// A dereferencer over every input schema. It neither collapses null nor checks its result.
const { readFileSync, writeFileSync } = require('node:fs');

const PEERS = {
  'json-schema-ref-parser': async () => {
    const { dereference } = await import('@apidevtools/json-schema-ref-parser');
    return (schema) => dereference(schema, { resolve: { external: false } });
  },
  'dereference-json-schema': () => require('dereference-json-schema').dereferenceSync,
};

async function main() {
  const dereference = await PEERS[process.argv[2]]();
  const catalogue = JSON.parse(readFileSync('tools.json', 'utf8'));
  for (const tool of catalogue.tools) tool.inputSchema = await dereference(tool.inputSchema);
  writeFileSync('tools.json', JSON.stringify(catalogue, null, 2));
}

void main();
