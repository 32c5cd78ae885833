import { describe, expect, test } from 'vitest';
import { listServer } from '../../src/live/list.js';
import { serverFrom } from '../../src/live/server.js';
import { project } from '../support/project.js';
import { hasPython, INTERPRETER } from '../support/python.js';
import { expectGone, fixture, node, pidIn, tool, TOOLS } from './support.js';

const list = (stdio: string, timeout = 100) =>
  listServer(serverFrom({ stdio, timeout })!).then(({ tools }) => tools);
const saved = (tools: object[]) => project({ tools: JSON.stringify(tools) }).path('tools');

test.each(['sdk1', 'sdk2'])('lists every page of a server built on %s', async (sdk) => {
  expect(await list(node('serve.js', sdk, saved(TOOLS)))).toEqual(TOOLS);
});

test.each([
  ['answer', 100],
  ['exit', 100],
  ['ignore', 6],
])('lists an early server that would %s an unknown request', async (onUnknown, timeout) => {
  expect(await list(node('early.js', onUnknown, saved(TOOLS)), timeout)).toEqual(TOOLS);
});

test('names the revisions of a server that speaks only later ones', async () => {
  const error = { code: -32022, message: 'No', data: { supported: ['2031-01-01'] } };
  const folder = project({
    'later.cjs': `process.stdin.on('data', (line) => {
      const { id, method } = JSON.parse(line);
      const error = method === 'initialize' ? { code: -32601, message: 'No' } : ${JSON.stringify(error)};
      console.log(JSON.stringify({ jsonrpc: '2.0', id, error }));
    });`,
  });
  await expect(list(`"${process.execPath}" "${folder.path('later.cjs')}"`)).rejects.toThrow(
    /-32022.* supports 2031-01-01/,
  );
});

test('takes a page above the 10 MB at which the SDK gives up', async () => {
  const tools = [tool('large', {}, { description: 'é'.repeat(6_000_000) })];
  expect(await list(node('early.js', 'answer', saved(tools)))).toEqual(tools);
});

describe.skipIf(!hasPython)('Python', () => {
  test('lists a FastMCP server', async () => {
    const tools: readonly any[] = await list(`"${INTERPRETER}" "${fixture('fastmcp_server.py')}"`);
    expect(new Set(tools.map(({ name }) => name))).toEqual(new Set(['ping', 'run_query']));
    expect(JSON.stringify(tools)).toContain('"x-mcp-header":"Region"');
  });

  test('shows why the SDK refuses to start', async () => {
    await expect(list(`"${INTERPRETER}" "${fixture('mcp_server.py')}"`)).rejects.toThrow(
      /exited with code 1 .*'place_job' has an invalid x-mcp-header/s,
    );
  });
});

describe.skipIf(process.platform === 'win32')('processes', () => {
  test('one that exits is reported with its last words, less its credentials', async () => {
    await expect(list('API_KEY=hunter22; echo "bad key $API_KEY" >&2; exit 3')).rejects.toThrow(
      'stdio: the server exited with code 3 before it listed its tools. ' +
        'Its standard error ends with:\n  | bad key ***',
    );
  });

  test('one gets to end by itself once its input is closed', async () => {
    const folder = project();
    const cleanUp = `sleep 0.5; echo done > "${folder.path('cleaned')}"`;
    await list(`${node('early.js', 'answer', saved(TOOLS))}; ${cleanUp}`);
    expect(folder.read('cleaned')).toBe('done\n');
  });

  test.each([
    ['yes >&2', /more than 4 million/],
    ['yes', /more than 20,000 messages/],
    [`yes | tr -d '\\n'`, /more than 64 MB/],
  ])('one that never stops writing is refused: %s', async (command, message) => {
    await expect(list(command)).rejects.toThrow(message);
  });

  test('a Python one that outlives its input still runs its finally block', async ({ skip }) => {
    skip(!hasPython, 'Python is not installed');
    const folder = project({
      'linger.py':
        'import sys, time\ntry: time.sleep(600)\nfinally: open(sys.argv[1], "w").close()',
    });
    const linger = `"${INTERPRETER}" "${folder.path('linger.py')}" "${folder.path('cleaned')}"`;
    await list(`${node('early.js', 'answer', saved(TOOLS))}; ${linger}`);
    expect(folder.read('cleaned')).toBe('');
  });

  test('a missing program is named', async () => {
    await expect(list('./no-such-server')).rejects.toThrow(/code 127.*no-such-server/s);
  });

  test('a grandchild that ignores SIGTERM does not outlive a time-out', async () => {
    const pids = project().path('pids');
    await expect(list(`${node('stubborn.js', pids)}; true`, 3)).rejects.toThrow(
      /timed out after 3 s/,
    );
    await expectGone(await pidIn(pids));
  });

  test('a helper in the background does not outlive a listing', async () => {
    const pids = project().path('pids');
    const helper = `sleep 600 >/dev/null 2>&1 & echo $! > "${pids}"`;
    expect(await list(`${helper}; ${node('early.js', 'answer', saved(TOOLS))}`)).toEqual(TOOLS);
    await expectGone(await pidIn(pids));
  });

  test('a helper that holds the pipes does not hide a crash', async () => {
    await expect(list('sleep 600 & exit 4')).rejects.toThrow(/exited with code 4/);
  });
});
