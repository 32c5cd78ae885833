// tsx bench/editor.ts [WORDS]: how soon a warm language server answers a change, and what it keeps.
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startEditor } from '../test/lsp/editor.js';
import { median, program } from './measure.js';

const TOOLS = 100;
const WARM_UP = 50;
const CHANGES = Number(process.env.CHANGES ?? 1000);

const H = 'x-mcp-header';
const each = <T>(make: (at: number) => T): T[] =>
  Array.from({ length: TOOLS }, (_, at) => make(at));
/** Every tool has a header, and one in ten is dropped. */
const isBroken = (at: number) => at % 10 === 0;

const jsonTool = (at: number) => ({
  name: `tool_${at}`,
  description: 'Finds the orders that match a query',
  inputSchema: {
    type: 'object',
    properties: {
      query: { type: 'string', minLength: 1 },
      limit: { type: 'integer', default: 20 },
      tags: { type: 'array', items: { type: 'string' } },
      region: { type: isBroken(at) ? ['string', 'null'] : 'string', [H]: 'Region' },
    },
  },
});

const ZOD = "import { z } from 'zod';\n";
const ZOD_REGION = `export const Region = z.string().meta({ '${H}': 'Region' });\n`;
const ZOD_SERVER = `import { McpServer } from '@modelcontextprotocol/server';
export const server = new McpServer({ name: 'shop', version: '1' });\n`;
const zodTool = (at: number) => `
server.registerTool(
  'tool_${at}',
  {
    description: 'Finds the orders that match a query',
    inputSchema: z.object({
      query: z.string().min(1),
      limit: z.int().default(20),
      tags: z.array(z.string()).optional(),
      region: Region${isBroken(at) ? '.nullish()' : ''},
    }),
  },
  async ({ query }) => ({ content: [{ type: 'text', text: query.trim() }] }),
);\n`;

const PYTHON = `from typing import Annotated
from mcp.server.mcpserver import MCPServer
from pydantic import Field
mcp = MCPServer("shop")
Region = Annotated[str, Field(json_schema_extra={"${H}": "Region"})]\n`;
const pythonTool = (at: number) => `
@mcp.tool()
async def tool_${at}(
    query: Annotated[str, Field(min_length=1)],
    region: Region${isBroken(at) ? ' | None = None' : ''},
    limit: int = 20,
    tags: list[str] | None = None,
) -> str:
    """Finds the orders that match a query"""
    return query.strip()\n`;

const inFiles = (extension: string, head: string, tool: (at: number) => string) =>
  Object.fromEntries(each((at) => [`tool_${at}${extension}`, head + tool(at)]));

/** The first file is the one that is typed in. */
const PROJECTS: Record<string, Record<string, string>> = {
  JSON: { 'tools.json': JSON.stringify({ tools: each(jsonTool) }, null, 2) },
  'zod, one file': { 'server.ts': ZOD + ZOD_SERVER + ZOD_REGION + each(zodTool).join('') },
  'zod, 100 files': {
    ...inFiles('.ts', `${ZOD}import { Region, server } from './server.js';\n`, zodTool),
    'server.ts': ZOD + ZOD_SERVER + ZOD_REGION,
  },
  'Pydantic, one file': { 'server.py': PYTHON + each(pythonTool).join('') },
  'Pydantic, 100 files': {
    ...inFiles('.py', 'from server import Annotated, Field, Region, mcp\n', pythonTool),
    'server.py': PYTHON,
  },
};

async function measure(files: Record<string, string>): Promise<string[]> {
  const dir = mkdtempSync(join(tmpdir(), 'mcp-header-fix-bench-'));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(dir, name), text);
  const nodeArguments = ['--expose-gc', '--require', program('usage.cjs')];
  const editor = await startEditor(dir, { nodeArguments });
  const usage = async () => {
    editor.child.send('usage');
    return (await once(editor.child, 'message'))[0];
  };

  const [name, text] = Object.entries(files)[0]!;
  let count = 0;
  const change = async () => {
    const start = performance.now();
    const found = await editor.type(name, text.replace('a query', `a query ${count++}`));
    if (!found.some(({ code }) => code)) throw new Error(`${name} has no finding`);
    return performance.now() - start;
  };
  const times: number[] = [];
  while (count < WARM_UP) await change();
  const before = await usage();
  while (times.length < CHANGES) times.push(await change());
  const after = await usage();
  await editor.stop();
  rmSync(dir, { recursive: true });

  const slow = times.toSorted((a, b) => a - b)[Math.floor(CHANGES * 0.95)]!;
  const megabytes = (key: string) =>
    [before, after].map((one) => (one[key] / 2 ** 20).toFixed(0)).join(' → ');
  const ms = [median(times), slow, (after.cpuMs - before.cpuMs) / CHANGES];
  return [...ms.map((one) => one.toFixed(0)), megabytes('kept'), megabytes('rss')];
}

console.log('| 100 tools | Median, ms | 95th, ms | Processor, ms | Kept, MB | Resident, MB |');
console.log('| --- | --: | --: | --: | --: | --: |');
for (const [title, files] of Object.entries(PROJECTS)) {
  if (title.includes(process.argv.slice(2).join(' ')))
    console.log(`| ${[title, ...(await measure(files))].join(' | ')} |`);
}
