import { describe, expect, test, vi } from 'vitest';
import { ServerError } from '../../src/live/server.js';
import { verify, type VerifyOptions } from '../../src/live/verify.js';
import { project } from '../support/project.js';
import { closedPort, node, NULLABLE_ZONE, scripted, serve, tool, ZONE } from './support.js';

const BROKEN = JSON.stringify([tool('job', { zone: NULLABLE_ZONE }), tool('ping')]);
const FIXED = JSON.stringify([tool('job', { zone: ZONE }), tool('ping')]);
const EXPECTED = [
  { name: 'job', headers: [{ name: 'Zone', path: ['zone'], type: 'string' as const }] },
];

/** Patches the file that the server lists, from `before` to `after`. */
function patch(before: string, after: string, options: Partial<VerifyOptions> = {}) {
  const folder = project({ tools: before });
  const write = vi.fn(() => folder.write('tools', after));
  const restore = vi.fn(() => folder.write('tools', before));
  const command = node('early.js', 'answer', 'tools');
  const result = verify({
    command,
    cwd: folder.dir,
    expected: EXPECTED,
    write,
    restore,
    ...options,
  });
  return { result, write, restore, text: () => folder.read('tools') };
}

test('keeps a patch that the server confirms', async () => {
  const { result, text } = patch(BROKEN, FIXED);
  expect(await result).toMatchObject({ ok: true, listedBefore: true });
  expect(text()).toBe(FIXED);
});

test('keeps a patch that lets the server start', async () => {
  expect(await patch('[', FIXED).result).toMatchObject({ ok: true, listedBefore: false });
});

test.each([
  [BROKEN, FIXED.replace('Zone', 'Area'), /^"job" is not fixed on the server: it sends Area/],
  [BROKEN, '[', /^The server could be listed before the patch, but not after it.*SyntaxError/s],
  ['[', '[', /^The server could be listed neither before nor after.*exited with code 1/s],
])('restores the files when the server disagrees: %#', async (before, after, difference) => {
  const { result, restore, text } = patch(before, after);
  expect(await result).toMatchObject({
    ok: false,
    differences: [expect.stringMatching(difference)],
  });
  expect(restore.mock.calls).toEqual([[false]]);
  expect(text()).toBe(before);
});

test('does not restore over a file that could not be written', async () => {
  const write = () => Promise.reject(new Error('changed since it was read'));
  const { result, restore } = patch(BROKEN, FIXED, { write });
  await expect(result).rejects.toThrow('changed since it was read');
  expect(restore).not.toHaveBeenCalled();
});

test.each([{ command: ' ' }, { header: ['A: b'] }, { url: 'localhost' }, { timeout: 0 }])(
  'writes nothing under the options %j',
  async (options) => {
    const { result, write } = patch(BROKEN, FIXED, options);
    await expect(result).rejects.toThrow(ServerError);
    expect(write).not.toHaveBeenCalled();
  },
);

describe('over HTTP', () => {
  test('starts the server twice on one port, and leaves the port free', async () => {
    const port = await closedPort();
    const url = `http://127.0.0.1:${port}/mcp`;
    const { result } = patch(BROKEN, FIXED, { url, command: node('serve.js', port, 'tools') });
    expect(await result).toMatchObject({ ok: true, listedBefore: true });
    await expect(fetch(url)).rejects.toMatchObject({ cause: { code: 'ECONNREFUSED' } });
  });

  test('takes no proof from a server that was already running', async () => {
    const url = await serve(scripted(() => ({ tools: JSON.parse(FIXED) })));
    const { result, write } = patch(BROKEN, FIXED, { url });
    await expect(result).rejects.toThrow(/another server is already listening/);
    expect(write).not.toHaveBeenCalled();
  });

  test('reports a server that exits without listening', async () => {
    const port = await closedPort();
    const options = {
      url: `http://127.0.0.1:${port}/mcp`,
      command: node('serve.js', port, 'tools'),
    };
    expect(await patch(BROKEN, '[', options).result).toMatchObject({
      ok: false,
      differences: [expect.stringMatching(/exited with code 1.*SyntaxError/s)],
    });
  });
});
