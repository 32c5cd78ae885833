import { readFileSync, writeFileSync } from 'node:fs';
import { fixTools } from 'mcp-header-fix';

const results = fixTools(JSON.parse(readFileSync('tools.json', 'utf8')).tools);
writeFileSync('tools.json', JSON.stringify({ tools: results.map(({ tool }) => tool) }, null, 2));
