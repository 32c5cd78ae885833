import { createMcpHandler } from '@modelcontextprotocol/server';
import { describe, expect, test, vi } from 'vitest';
import { sdk2 } from '../../fixtures/live/definitions.js';
import { fromFetch } from '../../fixtures/live/http.js';
import { callOnce } from '../../src/live/call.js';
import { preflight } from '../../src/live/preflight.js';
import { serverFrom, type HttpServer } from '../../src/live/server.js';
import { describeAnswer } from '../../src/report/call.js';
import { project } from '../support/project.js';
import { behindNginx, lacksNginx } from './nginx.js';
import { official } from './official.js';
import { NULLABLE_ZONE, scripted, serve, start, TOKEN, tool, ZONE } from './support.js';

const headers = (url: string, args: object | string, ...flags: string[]) => {
  const json = typeof args === 'string' ? args : JSON.stringify(args);
  return start(['headers', '--url', url, '--args', json, ...flags], project().dir).result;
};

describe('headers', () => {
  test('calls a tool only with --call, and then once', async () => {
    const { ran, handle } = official({ zone: 'Zone' });
    const url = await serve(handle);
    expect(await headers(url, { zone: 'Zürich' })).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('negotiated revision 2026-07-28'),
    });
    expect(ran).not.toHaveBeenCalled();

    const { status, stdout, stderr } = await headers(url, { zone: 'Zürich' }, '--call');
    expect(stdout).toBe('Mcp-Param-Zone: =?base64?WsO8cmljaA==?=\n');
    expect(stderr).toMatch(/accepted the call.*not mirroring.*CORS.*In a browser/s);
    expect(status).toBe(0);
    expect(ran.mock.calls).toEqual([[{ zone: 'Zürich' }, expect.anything()]]);
  });

  test('prints no header and makes no call under an earlier revision', async () => {
    const handle = fromFetch(createMcpHandler(() => sdk2([tool('go', { zone: ZONE })])).fetch);
    const url = await serve((request, response) =>
      request.headers['mcp-method'] ? response.writeHead(400).end() : handle(request, response),
    );
    expect(await headers(url, { zone: 'eu' }, '--call')).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringMatching(/negotiated 2025-11-25.*No call was made/s),
    });
    const { stdout } = await start(['list', '--url', url], project().dir).result;
    expect(stdout).toMatch(/\| not sent \|.*0 of 1 tool/s);
  });

  test('blames the definition of a tool that clients drop, and makes no call', async () => {
    const answer = vi.fn(() => ({ tools: [tool('go', { zone: NULLABLE_ZONE })] }));
    const { status, stderr } = await headers(await serve(scripted(answer)), {}, '--call');
    expect(stderr).toContain('its definition is at fault');
    expect(status).toBe(1);
    expect(answer).toHaveBeenCalledOnce();
  });

  test('names the other tool that costs clients the list', async () => {
    const tools = [tool('go', { zone: ZONE }), tool('other', {}, { title: 7 })];
    const url = await serve(scripted(() => ({ tools })));
    const { status, stderr } = await headers(url, {}, '--tool', 'go');
    expect(stderr).toMatch(/other.*rejects the whole list.*title: expected string/);
    expect(status).toBe(1);
  });

  test('fails on a preflight only for an origin that is named', async () => {
    const { ran, handle } = official({ zone: 'Zone' });
    const result = await headers(await serve(handle), {}, '--origin', 'https://app.test/page');
    expect(result.stderr).toContain('allows no call from https://app.test ');
    expect(result.status).toBe(1);
    expect(ran).not.toHaveBeenCalled();
  });

  test('refuses a call that it cannot make as it was spelled out', async () => {
    const listener = vi.fn();
    const rounded = await headers(await serve(listener), '{"id": 9007199254740993}', '--call');
    expect(rounded).toMatchObject({ status: 2, stderr: expect.stringContaining('would round') });
    expect(listener).not.toHaveBeenCalled();
    expect(project().run(['headers', '--stdio', 'true', '--args', '{}', '--call'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--call needs --url'),
    });
  });
});

describe('behind nginx', () => {
  test('a header that it removes is told from one that it passes', async ({ skip }) => {
    skip(lacksNginx, 'nginx is not installed');
    const { ran, handle } = official({ zone: 'Zone', tenant: 'Tenant_Id' });
    const url = await behindNginx(await serve(handle));

    expect((await headers(url, { zone: 'eu' }, '--call')).status).toBe(0);
    const { status, stderr } = await headers(url, { zone: 'eu', tenant: 'a' }, '--call');
    expect(stderr).toMatch(/-32020.*\nMcp-Param-Tenant_Id was sent .* proxy or gateway .* removed/);
    expect(stderr).toContain('By default nginx removes');
    expect(status).toBe(1);
    expect(ran).toHaveBeenCalledOnce();
  });

  test('the setting that is advised lets it through', async ({ skip }) => {
    skip(lacksNginx, 'nginx is not installed');
    const { handle } = official({ tenant: 'Tenant_Id', site: 'Site.Zone' });
    const url = await behindNginx(await serve(handle), 'ignore_invalid_headers off;');
    expect((await headers(url, { tenant: 'a', site: 'b' }, '--call')).status).toBe(0);
  });
});

describe('the answer to a call', () => {
  const CALL = { tool: 'go', args: { zone: 'eu' }, headers: { 'Mcp-Param-Zone': 'eu' } };
  const header = [`Authorization: Bearer ${TOKEN}`];
  async function verdict(listener: Parameters<typeof serve>[0], call: any = CALL) {
    const server = serverFrom({ url: await serve(listener), header }) as HttpServer;
    return describeAnswer(call, await callOnce(server, call)).join('\n');
  }
  const tampering = (change: (headers: any) => void) => (request: any, response: any) => {
    change(request.headers);
    return official({ zone: 'Zone' }).handle(request, response);
  };

  test.each([
    [(all: any) => (all['mcp-param-zone'] &&= 'EU'), /Mcp-Param-Zone was sent .* changed it/],
    [(all: any) => delete all['mcp-name'], /Mcp-Name was sent .* removed it/],
  ])('names what a proxy did: %#', async (change, message) => {
    expect(await verdict(tampering(change))).toMatch(message);
  });

  test('blames the list when the server wants a header that it does not declare', async () => {
    expect(await verdict(official({ zone: 'Area' }).handle)).toMatch(
      /asks for no Mcp-Param-Area header.*rewrites or caches the list/,
    );
  });

  test('names the headers that were sent when the server names none', async () => {
    expect(await verdict(scripted(() => ({ error: { code: -32020, message: 'No' } })))).toMatch(
      /Mcp-Param-Zone was sent .* removed or changed it/,
    );
  });

  test('keeps the failure of the tool itself apart, less any credential', async () => {
    const result = { isError: true, content: [{ type: 'text', text: `No quota for ${TOKEN}` }] };
    expect(await verdict(scripted(() => result))).toMatch(
      /accepted the call.*\nThe tool itself then failed: No quota for \*\*\*\./,
    );
  });

  test('is not followed by a second call when the server asks for input', async () => {
    const answer = vi.fn(() => ({ resultType: 'input_required', requestState: 'again' }));
    expect(await verdict(scripted(answer))).toContain('accepted the call');
    expect(answer).toHaveBeenCalledOnce();
  });

  test('blames nobody for another error', async () => {
    const error = { code: -32602, message: 'zone is unknown' };
    await expect(verdict(scripted(() => ({ error })))).rejects.toThrow(
      /-32602: zone is unknown\. That is no complaint about a header/,
    );
  });
});

describe('a preflight', () => {
  const STANDARD = 'content-type, authorization, mcp-protocol-version, mcp-method, mcp-name';
  const ORIGIN = 'https://app.test';

  test.each([
    [ORIGIN, `${STANDARD},MCP-PARAM-ZONE`, { kind: 'allowed' }],
    ['*', '*, Authorization', { kind: 'allowed' }],
    ['*', '*', { kind: 'lacking', names: ['authorization'] }],
    ['*', STANDARD, { kind: 'lacking', names: ['Mcp-Param-Zone'], hasPattern: false }],
    ['*', `${STANDARD}, Mcp-Param-*`, { kind: 'lacking', hasPattern: true }],
    ['https://other.test', '*', { kind: 'closed' }],
  ])('from %s that allows %s', async (origin, names, expected) => {
    const url = await serve((request, response) => {
      const refused = request.method !== 'OPTIONS' || 'authorization' in request.headers;
      const allowed = {
        'access-control-allow-origin': origin,
        'access-control-allow-headers': names,
      };
      response.writeHead(204, refused ? {} : allowed).end();
    });
    const server = serverFrom({ url, header: [`Authorization: Bearer ${TOKEN}`] }) as HttpServer;
    expect(await preflight(server, ORIGIN, ['Mcp-Param-Zone'])).toMatchObject(expected);
  });
});
