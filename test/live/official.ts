import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { vi } from 'vitest';
import { z } from 'zod';
import { fromFetch } from '../../fixtures/live/http.js';

/** The official server, which checks each header against the body. */
export function official(headers: Record<string, string>) {
  const ran = vi.fn(() => ({ content: [] }));
  const shape = Object.entries(headers).map(([argument, name]) => [
    argument,
    z.string().optional().meta({ 'x-mcp-header': name }),
  ]);
  const handler = createMcpHandler(() => {
    const server = new McpServer({ name: 'official', version: '1' });
    server.registerTool('go', { inputSchema: z.object(Object.fromEntries(shape)) }, ran);
    return server;
  });
  return { ran, handle: fromFetch(handler.fetch) };
}
