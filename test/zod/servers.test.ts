import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { analyze } from '../../src/analyze/analyze.js';
import { fix, fixer } from './support.js';

const LIST = `
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { server } from './server.js';
const [near, far] = InMemoryTransport.createLinkedPair();
const client = new Client({ name: 'test', version: '1' });
await Promise.all([server.connect(far), client.connect(near)]);
console.log(JSON.stringify((await client.listTools()).tools));
process.exit(0);`;

const SHAPE = `{
  region: z.string().meta({ H: 'Region' }).nullable(),
  site: z.object({ zone: z.int().meta({ H: 'Zone' }) }).meta({ id: 'Site' }).optional(),
}`;

const zod3 = (shape: string, options: string) => `
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { jsonDescription, zodToJsonSchema } from 'zod-to-json-schema';
const Region = z.string().describe(JSON.stringify({ description: 'Where', H: 'Region' }));
const Input = z.object(${shape});
export const server = new Server({ name: 'three', version: '1' }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: [{ name: 't', inputSchema: { type: 'object', ...zodToJsonSchema(Input, { postProcess: jsonDescription${options} }) } }],
}));`;

const [newest, three] = [fixer(), fixer('zod-3')];

test.each([
  [
    'the 1.x McpServer',
    newest,
    `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
export const server = new McpServer({ name: 'one', version: '1' });
server.tool('t', 'Does it.', ${SHAPE}, () => ({ content: [] }));`,
    ['Region', 'Zone'],
  ],
  [
    'fastmcp',
    newest,
    `import { FastMCP } from 'fastmcp';
import { z } from 'zod';
export const server = new FastMCP({ name: 'fast', version: '1.0.0' });
server.addTool({ name: 't', parameters: z.object(${SHAPE}), execute: async () => '' });`,
    ['Region', 'Zone'],
  ],
  [
    'zod 3 with a nullable',
    three,
    zod3(
      `{ region: Region.nullable(), shard: z.number().int().describe('{"x-mcp-header":"Shard"}').nullish() }`,
      '',
    ),
    ['Region', 'Shard'],
  ],
  [
    'zod 3 with a nullable parent',
    three,
    zod3('{ site: z.object({ region: Region }).nullable() }', ''),
    ['Region'],
  ],
  ['zod 3 with a name', three, zod3('{ region: Region }', ", name: 'Input'"), ['Region']],
  [
    'zod 3 with a reused schema',
    three,
    zod3('{ copies: z.array(Region), region: Region }', ''),
    ['Region'],
  ],
])('%s lists what is read, before and after the fix', async (_, run, source, headers) => {
  const listAndFix = async (files: Record<string, string>) => {
    const dir = run.write(files);
    const tools = JSON.parse(
      execFileSync(process.execPath, [join(dir, 'list.js')], { encoding: 'utf8' }),
    );
    const result = await fix(dir, {}, ['server.js']);
    expect(result.schemas).toEqual({ t: tools[0].inputSchema });
    return { files: result.files, ...analyze(tools[0].inputSchema) };
  };
  const before = await listAndFix({ 'server.js': source, 'list.js': LIST });
  expect(before.verdict).not.toBe('conforms');
  const after = await listAndFix(before.files);
  expect(
    after.headers.map(({ name }) => name),
    before.files['server.js'],
  ).toEqual(headers);
});
