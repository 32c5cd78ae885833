// Runs in a process of its own, bundled with the servers that it observes.
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { createMcpHandler, type McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Call, Observed } from './support.js';

type Loader = () => Promise<{ createServer: () => McpServer }>;

export async function observeAll(servers: [Loader, Call[]][]) {
  // The client logs each tool that it drops.
  console.warn = () => {};
  const observed: Observed[] = [];
  for (const [load, calls] of servers) {
    // Each server is a program of its own, and zod 4.2 throws on an id that it has seen.
    z.globalRegistry._idmap.clear();
    observed.push(await observe((await load()).createServer, calls));
  }
  console.log(JSON.stringify(observed));
}

async function observe(createServer: () => McpServer, calls: Call[]): Promise<Observed> {
  const handler = createMcpHandler(() => createServer());
  const observed: Observed = { tools: [], kept: [], calls: [] };
  let headers = {};
  const fetch = async (url: string | URL, init?: RequestInit) => {
    const request = new Request(url, init);
    headers = Object.fromEntries(
      [...request.headers].filter(([name]) => name.startsWith('mcp-param-')),
    );
    const response = await handler.fetch(request);
    if (request.headers.get('mcp-method') === 'tools/list') {
      const text = await response.clone().text();
      observed.tools = JSON.parse(/^data: (.*)$/m.exec(text)?.[1] ?? text).result?.tools;
    }
    return response;
  };

  const client = new Client(
    { name: 'test', version: '1' },
    { versionNegotiation: { mode: { pin: '2026-07-28' } } },
  );
  await client.connect(
    new StreamableHTTPClientTransport(new URL('http://127.0.0.1/mcp'), { fetch }),
  );
  observed.kept = (await client.listTools()).tools.map(({ name }) => name);
  for (const call of calls) {
    const outcome = await client
      .callTool({ name: call.tool, arguments: { ...call.arguments } })
      .then(
        (reply) => ({ ok: !reply.isError, result: (reply.content[0] as { text: string }).text }),
        (error) => ({ ok: false, result: error.message }),
      );
    observed.calls.push({ ...outcome, headers });
  }
  await client.close();
  return observed;
}
