import { build } from 'esbuild';
import { describe, expect, onTestFinished, test } from 'vitest';
import { preflight } from '../../src/live/preflight.js';
import { serverFrom, type HttpServer } from '../../src/live/server.js';
import { hasBrowser, launchedBrowser } from '../playground/support.js';
import { ROOT } from '../support/paths.js';
import { official } from './official.js';
import { serve } from './support.js';

const STANDARD = 'content-type, mcp-protocol-version, mcp-method, mcp-name';

/** An empty page, and a server at another origin that allows these headers. */
async function open(allowed: string) {
  const { handle } = official({ zone: 'Zone' });
  const url = await serve((request, response) => {
    response.setHeader('access-control-allow-origin', '*');
    response.setHeader('access-control-allow-headers', allowed);
    return request.method === 'OPTIONS' ? response.writeHead(204).end() : handle(request, response);
  });
  const page = await (await launchedBrowser()).newPage();
  onTestFinished(() => page.close());
  await page.goto(await serve((_, response) => response.end('A page')));
  return { url, page };
}

describe.skipIf(!hasBrowser)('in a real browser', () => {
  test('the official client sends no header, whatever CORS allows', async () => {
    const { url, page } = await open('*');
    const contents = `
      import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
      globalThis.call = async (args) => {
        const client = new Client({ name: 'page', version: '1' }, { versionNegotiation: { mode: 'auto' } });
        await client.connect(new StreamableHTTPClientTransport(new URL(${JSON.stringify(url)})));
        await client.listTools();
        return client.callTool({ name: 'go', arguments: args }).then(() => 'accepted', ({ code }) => code);
      };`;
    const stdin = { contents, resolveDir: ROOT };
    const { outputFiles } = await build({ stdin, bundle: true, write: false });
    await page.addScriptTag({ content: outputFiles[0].text });
    expect(await page.evaluate('call({})')).toBe('accepted');
    expect(await page.evaluate(`call({ zone: 'eu' })`)).toBe(-32020);
  });

  test.each([
    ['*', true],
    [`${STANDARD}, MCP-PARAM-ZONE`, true],
    [`${STANDARD}, Mcp-Param-*`, false],
    [STANDARD, false],
  ])('a preflight that allows %s ends as predicted', async (allowed, passes) => {
    const { url, page } = await open(allowed);
    const arrives = await page.evaluate(
      (to) =>
        fetch(to, { method: 'POST', headers: { 'Mcp-Param-Zone': 'eu' } }).then(
          () => true,
          () => false,
        ),
      url,
    );
    const server = serverFrom({ url }) as HttpServer;
    const { kind } = await preflight(server, new URL(page.url()).origin, ['Mcp-Param-Zone']);
    expect([arrives, kind === 'allowed']).toEqual([passes, passes]);
  });
});
