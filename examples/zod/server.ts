// Clients drop both of these tools. To see why, and the fix:
//   npx mcp-header-fix fix --dry-run examples/zod
import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';

const Site = z
  .object({
    zone: z.string().meta({ 'x-mcp-header': 'Zone' }),
    rack: z.int().optional(),
  })
  .meta({ id: 'Site', description: 'Where the job runs' });

const RunQuery = z.object({
  // null lets the planner choose.
  region: z.string().min(2).meta({ 'x-mcp-header': 'Region' }).nullable(),
  sql: z.string(),
});

export const server = new McpServer({ name: 'jobs', version: '1.0.0' });

server.registerTool('run_query', { inputSchema: RunQuery }, ({ region, sql }) => ({
  content: [{ type: 'text', text: `Running ${sql} in ${region ?? 'any region'}` }],
}));

server.registerTool('place_job', { inputSchema: z.object({ site: Site }) }, ({ site }) => ({
  content: [{ type: 'text', text: `Placed in ${site.zone}` }],
}));
