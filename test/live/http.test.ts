import { randomUUID } from 'node:crypto';
import type { RequestListener } from 'node:http';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { describe, expect, test, vi } from 'vitest';
import { sdk1, sdk2 } from '../../fixtures/live/definitions.js';
import { fromFetch } from '../../fixtures/live/http.js';
import { listServer } from '../../src/live/list.js';
import { ServerError, serverFrom } from '../../src/live/server.js';
import {
  closedPort,
  COMPLETE,
  guarded,
  replying,
  scripted,
  serve,
  TOKEN,
  tool,
  TOOLS,
  ZONE,
} from './support.js';

const header = [`Authorization: Bearer ${TOKEN}`];

const listing = (url: string, options = {}) => listServer(serverFrom({ url, header, ...options })!);
const list = async (url: string, options = {}) => (await listing(url, options)).tools;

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

describe('the revision', () => {
  test('is the one that was negotiated', async () => {
    expect(await listing(await serve(modern()))).toEqual({
      tools: TOOLS,
      revision: '2026-07-28',
      objections: [],
    });
  });

  test.each([500, 503])('is an earlier one where the newer opening gets a %i', async (status) => {
    const handle = modern();
    const url = await serve((request, response) =>
      (request.headers['mcp-method'] ? answering(status) : handle)(request, response),
    );
    expect(await listing(url)).toMatchObject({
      tools: TOOLS,
      revision: '2025-11-25',
      refusedOpening: expect.stringContaining(`HTTP ${status}`),
    });
  });

  test('is not lowered by a proxy whose server was still starting', async () => {
    const handle = vi.fn(modern()).mockImplementationOnce(answering(502) as any);
    expect((await listing(await serve(handle))).revision).toBe('2026-07-28');
  });
});

describe('the official client objects', () => {
  const objections = async (answer: (cursor?: string) => object) =>
    (await listing(await serve(scripted(answer)))).objections;

  test.each([
    [{ ttlMs: undefined, cacheScope: undefined }, /whole list: ttlMs: .*; cacheScope: /],
    [{ resultType: undefined }, /whole list: missing required resultType\.$/],
    [{ nextCursor: null }, /whole list: nextCursor: expected string/],
  ])('to a page with %o', async (members, message) => {
    expect(await objections(() => ({ tools: TOOLS, ...members }))).toEqual([
      { message: expect.stringMatching(message) },
    ]);
  });

  test('to more pages than it reads', async () => {
    const page = (at = '0') => ({ tools: [], ...(+at < 64 && { nextCursor: `${+at + 1}` }) });
    expect(await objections(page)).toEqual([{ message: expect.stringContaining('64 pages') }]);
  });

  test('to each tool that it cannot parse, on any page', async () => {
    const untyped = { name: 'untyped', inputSchema: {} };
    const last = [tool('b'), tool('hinted', {}, { annotations: { readOnlyHint: 'yes' } })];
    const page = (cursor?: string) =>
      cursor ? { tools: last } : { tools: [tool('a'), untyped], nextCursor: 'next' };
    expect(await objections(page)).toEqual([
      {
        tool: 1,
        message: expect.stringContaining('this tool: inputSchema.type: expected "object"'),
      },
      { tool: 3, message: expect.stringContaining('annotations.readOnlyHint: expected boolean') },
    ]);
  });

  test('to a server that declares no tools', async () => {
    const result = {
      ...COMPLETE,
      supportedVersions: ['2026-07-28'],
      capabilities: {},
      tools: TOOLS,
    };
    expect((await listing(await serve(replying(() => [200, { result }])))).objections).toEqual([
      { message: expect.stringContaining('does not declare the tools capability') },
    ]);
  });
});

describe('a server that never stops', () => {
  const endless = (status: number, type: string, start: string, unit: string) =>
    serve((request, response) => {
      if (request.headers['mcp-method'] === 'server/discover') {
        return scripted(() => ({}))(request, response);
      }
      const chunk = unit.repeat(2 ** 18 / unit.length);
      const more = () => void response.write(chunk, (error) => error || more());
      response.writeHead(status, { 'content-type': type }).write(start, more);
    });

  test.each([
    [200, 'application/json', '"', 'x', /more than 64 MB/],
    [200, 'application/json', '[', '{},', /more than 4 million values/],
    [200, 'text/event-stream', 'data: ', 'x', /more than 64 MB/],
    [200, 'text/event-stream', '', 'data: {}\r\n\r\n', /more than 20,000 messages/],
    [200, 'text/event-stream', '', 'data: {}\r\r', /more than 20,000 messages/],
    [500, 'text/plain', 'Out of ', 'order ', /^HTTP 500 Internal Server Error: Out of order/],
  ])('is refused: %i %s %j %j', async (status, type, start, unit, message) => {
    expect(await failure(await endless(status, type, start, unit))).toMatch(message);
  });

  test('is refused for its pages together', async () => {
    const tools = [tool('large', {}, { description: 'x'.repeat(2 ** 23) })];
    const url = await serve(scripted(() => ({ tools, nextCursor: randomUUID() })));
    expect(await failure(url)).toMatch(/more than 64 MB/);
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
    [() => ({ error: { code: -32603, message: `no ${TOKEN}` } }), 'error -32603: no ***.'],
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
      'HTTP 401 Unauthorized. The server did not accept the credentials. It says: Unknown: ***',
    );
  });

  test('of a 401 with a challenge', async () => {
    const challenge =
      `Bearer error="invalid_token", error_description="${TOKEN} expired", scope="tools:read", ` +
      'resource_metadata="https://example.com/.well-known/oauth-protected-resource"';
    expect(await failure(await serve(answering(401, { 'www-authenticate': challenge })))).toBe(
      'HTTP 401 Unauthorized. The server did not accept the credentials. ' +
        'It says: invalid_token: *** expired. It asks for the scope tools:read. ' +
        'Its authorization metadata is at https://example.com/.well-known/oauth-protected-resource',
    );
  });

  test.each([
    [200, { code: -32022, data: { supported: ['2031-01-01'] } }, /-32022.* supports 2031-01-01/],
    [400, { code: -32022, data: { supported: ['2031-01-01'] } }, /-32022.* supports 2031-01-01/],
    [400, { code: -32022, data: { supported: ['2023-01-01'] } }, /-32022.* supports 2023-01-01/],
    [404, { code: -32601 }, /-32601: No\. It lacks a method/],
    [500, { code: -32603, data: 'no database' }, /^HTTP 500.*-32603.*no database/],
  ])('of a JSON-RPC error under HTTP %i: %j', async (status, error, message) => {
    const url = await serve(replying(() => [status, { error: { message: 'No', ...error } }]));
    expect(await failure(url)).toMatch(message);
  });

  test('of a proxy that removes Mcp-Method', async () => {
    const strip = (handle: any) => (request: any, response: any) => {
      delete request.headers['mcp-method'];
      return handle(request, response);
    };
    expect(await failure(await serve(strip(modern({ legacy: 'reject' }))))).toMatch(
      /-32020.*Mcp-Method.*a proxy or gateway/,
    );
    expect(await listing(await serve(strip(modern())))).toMatchObject({
      revision: '2025-11-25',
      refusedOpening: expect.stringMatching(/-32020.*Mcp-Method/),
    });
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

  test('are masked in names too, with the references to them', async () => {
    const definition = (key: string) => ({
      name: `for_${key}`,
      inputSchema: {
        $comment: key,
        properties: { [key]: { $ref: `#/$defs/${key}` } },
        required: [key],
        $defs: { [key]: { type: 'string', 'x-mcp-header': key } },
      },
    });
    const url = await serve(scripted(() => ({ tools: [definition(TOKEN)] })));
    expect(await list(url)).toEqual([definition('***')]);
  });

  test('leave a bad header name bad', async () => {
    const tools = [tool('a', { key: { type: 'string', 'x-mcp-header': 'k3y/with/slashes' } })];
    const url = await serve(scripted(() => ({ tools })));
    expect(JSON.stringify(await list(url, { header: ['Key: k3y/with/slashes'] }))).toContain(
      '"x-mcp-header":"(***)"',
    );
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
