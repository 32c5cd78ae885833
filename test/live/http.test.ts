import { randomUUID } from 'node:crypto';
import type { RequestListener } from 'node:http';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { describe, expect, test, vi } from 'vitest';
import { sdk1, sdk2 } from '../../fixtures/live/definitions.js';
import { fromFetch } from '../../fixtures/live/http.js';
import { listTools } from '../../src/live/list.js';
import { ServerError, serverFrom } from '../../src/live/server.js';
import { closedPort, guarded, scripted, serve, TOKEN, tool, TOOLS, ZONE } from './support.js';

const header = [`Authorization: Bearer ${TOKEN}`];

const list = (url: string, options = {}) => listTools(serverFrom({ url, header, ...options })!);

async function failure(url: string, options = {}) {
  const error = await list(url, options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ServerError);
  expect(error.message).not.toContain(TOKEN.slice(0, 6));
  return error.message.replace(`${url}: `, '');
}

const answering =
  (status: number, headers = {}, body = ''): RequestListener =>
  (_, response) =>
    void response.writeHead(status, headers).end(body);

const modern = (options = {}) => fromFetch(createMcpHandler(() => sdk2(TOOLS), options).fetch);

describe('lists every page, with the tools that clients drop', () => {
  test('from SDK 2.x, and asks for nothing else', async () => {
    const methods: unknown[] = [];
    const handle = modern({ legacy: 'reject' });
    const url = await serve(
      guarded((request, response) => {
        methods.push(request.headers['mcp-method']);
        void handle(request, response);
      }),
    );
    expect(await list(url)).toEqual(TOOLS);
    expect(methods).toEqual(['server/discover', 'tools/list', 'tools/list', 'tools/list']);
  });

  test('from SDK 1.x, and ends its session', async () => {
    const onsessionclosed = vi.fn();
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessionclosed,
    });
    await sdk1(TOOLS).connect(transport);
    const url = await serve(guarded((...exchange) => void transport.handleRequest(...exchange)));
    expect(await list(url)).toEqual(TOOLS);
    expect(onsessionclosed).toHaveBeenCalledOnce();
  });

  test('over the HTTP+SSE transport', async () => {
    let transport: SSEServerTransport;
    const url = await serve(
      guarded((request, response) => {
        if (request.method === 'GET') {
          transport = new SSEServerTransport('/messages', response);
          void sdk1(TOOLS).connect(transport);
        } else if (request.url === '/mcp') response.writeHead(405).end();
        else void transport.handlePostMessage(request, response);
      }),
    );
    expect(await list(url)).toEqual(TOOLS);
  });
});

describe('pages', () => {
  test('come as they were sent, malformed tools and order of keys included', async () => {
    const tools = JSON.parse(`[
      {"x-extra": 1, "inputSchema": {"required": [], "type": "object"}, "name": "reordered"},
      {"name": "untyped", "inputSchema": {"properties": {"__proto__": {"type": "string"}}}},
      {"name": "no_schema"},
      null
    ]`);
    const url = await serve(scripted(() => ({ tools })));
    expect(JSON.stringify(await list(url))).toBe(JSON.stringify(tools));
  });

  test('go on after an empty page and an empty cursor', async () => {
    const pages: Record<string, object> = {
      first: { tools: [tool('a')], nextCursor: 'gap' },
      gap: { tools: [], nextCursor: '' },
      '': { tools: [tool('b')] },
    };
    const url = await serve(scripted((cursor = 'first') => pages[cursor]!));
    expect(await list(url)).toEqual([tool('a'), tool('b')]);
  });

  test('end at an empty cursor that leads back to the start', async () => {
    const url = await serve(scripted(() => ({ tools: TOOLS, nextCursor: '' })));
    expect(await list(url)).toEqual(TOOLS);
  });

  test.each([
    [() => ({ tools: [], nextCursor: 'again' }), 'never ends: page 2 repeats a cursor'],
    [() => ({ tools: [], nextCursor: randomUUID() }), 'never ends: page 1000 still has'],
    [() => ({ tools: [], nextCursor: 2 }), 'a nextCursor that is not a string'],
    [() => ({ tools: [JSON.parse('['.repeat(300) + ']'.repeat(300))] }), 'a tool is nested more'],
    [() => ({ tools: {} }), 'no tools array'],
    [() => ({ error: { code: -32603, message: `no ${TOKEN}` } }), 'error -32603: no ***'],
  ])('that are wrong are refused: %#', async (answer, message) => {
    expect(await failure(await serve(scripted(answer)), { timeout: 100 })).toContain(message);
  });
});

describe('names the cause', () => {
  test('of a refused connection', async () => {
    const url = `http://127.0.0.1:${await closedPort()}/mcp`;
    expect(await failure(url)).toMatch(/^the connection was refused/);
  });

  test('of a 401', async () => {
    const url = await serve(guarded(modern()));
    expect(await failure(url, { header: [] })).toMatch(
      /^HTTP 401 .* Pass credentials with --header/,
    );
    expect(await failure(url, { header: [`${header[0]}x`] })).toBe(
      'HTTP 401 Unauthorized. The server did not accept the credentials.',
    );
  });

  test('of a time-out', async () => {
    expect(await failure(await serve(() => {}), { timeout: 0.2 })).toMatch(
      /^timed out after 0.2 s/,
    );
  });

  test('of a hang-up', async () => {
    const url = await serve((request) => request.socket.destroy());
    expect(await failure(url)).toMatch(/^the server closed the connection/);
  });

  test.each(['end', 'destroy'] as const)('of a stream that stops short: %s', async (stop) => {
    const handle = modern();
    const url = await serve((request, response) => {
      if (request.headers['mcp-method'] !== 'tools/list') return void handle(request, response);
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.write(': working\n\n', () => response[stop]());
    });
    expect(await failure(url, { timeout: 10 })).toMatch(/^the server closed the connection/);
  });

  const json = { 'content-type': 'application/json' };
  const scope = { 'www-authenticate': 'Bearer error="insufficient_scope", scope="tools:read"' };
  test.each([
    [/^HTTP 404 Not Found. Is the path right/, answering(404)],
    [/^HTTP 403 Forbidden.*tools:read/, answering(403, scope)],
    [/^HTTP 500 Internal Server Error: bad \*\*\*$/, answering(500, {}, `bad\n\x1b[2J${TOKEN}`)],
    [/content type: text\/html/, answering(200, { 'content-type': 'text/html' }, '<p>')],
    [/^the reply is not JSON\./, answering(200, json, `${TOKEN} is not a valid token, at all`)],
    [/^the reply is not JSON-RPC/, answering(200, json, '{"status": "ok"}')],
  ])('of another answer: %s', async (message, listener) => {
    expect(await failure(await serve(listener))).toMatch(message);
  });
});

describe('credentials', () => {
  test('are masked in a definition that repeats them, short of changing its verdict', async () => {
    const definition = (key: string) => {
      const properties = { key: { default: key, examples: [`for ${key}`] }, warehouse: ZONE };
      const $defs = { warehouse: { type: 'object', properties, required: ['warehouse'] } };
      return { name: 'warehouse', inputSchema: { $ref: '#/$defs/warehouse', $defs } };
    };
    const url = await serve(scripted(() => ({ tools: [definition(TOKEN)] })));
    expect(await list(url, { header: [...header, 'X-Team: warehouse'] })).toEqual([
      definition('***'),
    ]);
  });

  test('follow a redirect within the origin', async () => {
    const handle = guarded(modern());
    const url = await serve((request, response) => {
      const listener = request.url === '/mcp' ? answering(307, { location: '/mcp/' }) : handle;
      listener(request, response);
    });
    expect(await list(url)).toEqual(TOOLS);
  });

  test.each([302, 307, 308])('do not follow a %i to another origin', async (status) => {
    const other = vi.fn(modern());
    const target = await serve(other);
    const url = await serve(answering(status, { location: `${target}/${TOKEN}` }));
    expect(await failure(url)).toContain(`redirect to ${new URL(target).origin} was not followed`);
    expect(other).not.toHaveBeenCalled();
  });

  test('do not go to an HTTP+SSE endpoint at another origin', async () => {
    const other = vi.fn(modern());
    const event = `event: endpoint\ndata: ${await serve(other)}\n\n`;
    const url = await serve((request, response) => {
      if (request.method === 'POST') response.writeHead(405).end();
      else response.writeHead(200, { 'content-type': 'text/event-stream' }).write(event);
    });
    expect(await failure(url)).toMatch(/^HTTP 405/);
    expect(other).not.toHaveBeenCalled();
  });
});
