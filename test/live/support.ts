import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { join } from 'node:path';
import { json, text } from 'node:stream/consumers';
import { expect, onTestFinished, vi } from 'vitest';
import { listen } from '../../fixtures/live/http.js';
import { BIN, ROOT } from '../support/paths.js';

export const fixture = (name: string) => join(ROOT, 'fixtures/live', name);

/** The shell line that runs a script of fixtures/live. */
export const node = (script: string, ...args: (string | number)[]) =>
  [process.execPath, fixture(script), ...args].map((word) => `"${word}"`).join(' ');

export const ZONE = { type: 'string', 'x-mcp-header': 'Zone' };
export const NULLABLE_ZONE = { type: ['string', 'null'], 'x-mcp-header': 'Zone' };

export const tool = (name: string, properties: object = {}, rest = {}) => ({
  name,
  inputSchema: { type: 'object', properties },
  ...rest,
});

/** Three pages of the fixture servers. Clients drop the first and the last tool. */
export const TOOLS = [
  tool('place_job', { zone: NULLABLE_ZONE }),
  tool('ping'),
  tool('find_zone', { zone: ZONE }),
  tool('list_jobs'),
  tool('drain', { zones: { type: 'array', items: ZONE } }),
];

/** A request listener that may be asynchronous. */
type Handler = (...exchange: Parameters<RequestListener>) => unknown;

/** Serves on loopback until the test ends, and gives the endpoint's URL. */
export async function serve(listener: Handler) {
  const server = await listen(listener);
  onTestFinished(() => server.close());
  return `${server.origin}/mcp`;
}

export const TOKEN = 'tok-4f9a1c77';

/** Asks for `TOKEN`, and echoes a wrong one as careless servers do. */
export const guarded =
  (listener: Handler): RequestListener =>
  (request, response) => {
    if (request.headers.authorization === `Bearer ${TOKEN}`) listener(request, response);
    else response.writeHead(401).end(`Unknown: ${request.headers.authorization}`);
  };

/** A port that was ours a moment ago, and where nothing listens. */
export async function closedPort() {
  const server = await listen(() => {});
  await server.close();
  return Number(new URL(server.origin).port);
}

/** Answers each JSON-RPC request with a status and the rest of a message. */
export const replying =
  (answer: (message: any) => [number, object]): RequestListener =>
  (request, response) => {
    if (request.method !== 'POST') return void response.writeHead(405).end();
    void json(request).then((message: any) => {
      const [status, reply] = answer(message);
      response.writeHead(status, { 'content-type': 'application/json' });
      response.end(JSON.stringify({ jsonrpc: '2.0', id: message.id, ...reply }));
    });
  };

export const COMPLETE = { resultType: 'complete', ttlMs: 0, cacheScope: 'private' };

/** A server of 2026-07-28 that answers with anything, which the SDK's would not. */
export function scripted(answer: (cursor: string | undefined, method: string) => object) {
  const discovery = { supportedVersions: ['2026-07-28'], capabilities: { tools: {} } };
  return replying(({ method, params }) => {
    const body = method === 'server/discover' ? discovery : answer(params.cursor, method);
    return [200, 'error' in body ? body : { result: { ...COMPLETE, ...body } }];
  });
}

/** Runs the built command without blocking the servers in this process. */
export function start(args: string[], cwd: string) {
  const child = spawn(process.execPath, [BIN, ...args], { cwd });
  const exit = new Promise<{ status: number | null; signal: string | null }>((resolve) =>
    child.on('close', (status, signal) => resolve({ status, signal })),
  );
  const result = Promise.all([exit, text(child.stdout), text(child.stderr)]).then(
    ([ending, stdout, stderr]) => ({ ...ending, stdout, stderr }),
  );
  return { child, result };
}

export const PATIENCE = { timeout: 30_000, interval: 20 };

/** Waits for `stubborn.js` to have written its process id to `file`. */
export const pidIn = (file: string) =>
  vi.waitUntil(() => existsSync(file) && Number(readFileSync(file, 'utf8')), PATIENCE);

export function expectGone(pid: number) {
  return expect.poll(() => isRunning(pid), PATIENCE).toBe(false);
}

function isRunning(pid: number) {
  try {
    process.kill(pid, 0);
    // An orphan stays a zombie in a container whose first process reaps nothing.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
