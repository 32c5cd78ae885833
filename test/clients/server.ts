import { createMcpHandler, Server } from '@modelcontextprotocol/server';
import { fromFetch, listen } from '../../fixtures/live/http.js';

/** Serves each schema as the one tool at `/<index>`, and records the headers of calls to it. */
export async function serveSchemas(schemas: object[]) {
  const calls = new Map<number, Record<string, string>>();
  const handlers = schemas.map((schema) => createMcpHandler(() => serverWith(schema)));

  const { origin, close } = await listen(
    fromFetch((request: Request) => {
      const index = Number(new URL(request.url).pathname.slice(1));
      // Only revision 2026-07-28 has this header, so an older dialect records no call.
      if (request.headers.get('mcp-method') === 'tools/call') {
        const sent = [...request.headers].filter(([name]) => name.startsWith('mcp-param-'));
        calls.set(index, Object.fromEntries(sent));
      }
      return handlers[index]!.fetch(request);
    }),
  );
  return { url: (index: number) => `${origin}/${index}`, calls, close };
}

function serverWith(inputSchema: any) {
  const server = new Server({ name: 'shapes', version: '0' }, { capabilities: { tools: {} } });
  server.setRequestHandler('tools/list', () => ({ tools: [{ name: 'probe', inputSchema }] }));
  server.setRequestHandler('tools/call', () => ({ content: [] }));
  return server;
}
