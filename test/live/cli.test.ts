import { existsSync } from 'node:fs';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { describe, expect, test } from 'vitest';
import { sdk2 } from '../../fixtures/live/definitions.js';
import { fromFetch } from '../../fixtures/live/http.js';
import { project } from '../support/project.js';
import {
  closedPort,
  expectGone,
  guarded,
  node,
  NULLABLE_ZONE,
  pidIn,
  serve,
  start,
  TOKEN,
  tool,
  TOOLS,
} from './support.js';

const save = (tools: object[]) => `${JSON.stringify(tools, null, 2)}\n`;
const serving = (file: string) => node('early.js', 'answer', file);
const FIXABLE = save(TOOLS.slice(0, 4));

describe('a paged HTTP server behind a bearer token', () => {
  async function run(token: string, ...args: string[]) {
    const url = await serve(guarded(fromFetch(createMcpHandler(() => sdk2(TOOLS)).fetch)));
    const options = [
      '--url',
      url,
      '--header',
      `Authorization: Bearer ${token}`,
      '--header',
      'A: b',
    ];
    const result = await start([...args, ...options], project().dir).result;
    expect(result.stdout + result.stderr).not.toContain(token);
    return result;
  }

  test('has all its tools reported', async () => {
    const { status, stdout } = await run(TOKEN, 'check', '--format', 'json');
    expect(JSON.parse(stdout).tools.map(({ name, verdict }: any) => [name, verdict])).toEqual([
      ['place_job', 'ambiguous'],
      ['ping', 'conforms'],
      ['find_zone', 'conforms'],
      ['list_jobs', 'conforms'],
      ['drain', 'dropped'],
    ]);
    expect(status).toBe(1);
  });

  test('gets a preview of the fix', async () => {
    const { status, stdout } = await run(TOKEN, 'fix', '--dry-run');
    expect(stdout).toMatch(/^-\s+"null"$/m);
    expect(stdout).toMatch(/^\+\s+"type": "string",$/m);
    expect(status).toBe(1);
  });

  test('has a tool of its last page explained', async () => {
    const { status, stdout } = await run(TOKEN, 'explain', '--tool', 'drain');
    expect(stdout).toMatch(/drain.*violated/s);
    expect(status).toBe(1);
  });

  test('has the headers of a call shown', async () => {
    const call = ['--tool', 'find_zone', '--args', '{"zone": "eu"}'];
    expect(await run(TOKEN, 'headers', ...call)).toMatchObject({
      status: 0,
      stdout: 'Mcp-Param-Zone: eu\n',
    });
  });

  test('gives exit 2 and the cause for a wrong token', async () => {
    const { status, stderr } = await run('tok-expired', 'check');
    expect(stderr).toContain('HTTP 401 Unauthorized. The server did not accept the credentials.');
    expect(status).toBe(2);
  });
});

test('a conforming stdio server gives exit 0', () => {
  const folder = project({ tools: save(TOOLS.slice(1, 4)) });
  expect(folder.run(['check', '--stdio', node('serve.js', 'sdk1', 'tools')]).status).toBe(0);
});

describe('source with its server', () => {
  const RUST =
    'struct PlaceJob {\n  #[schemars(extend("x-mcp-header" = "Zone"))]\n  zone: Option<String>,\n}';

  test('has a finding at its line, with no offer of a fix', () => {
    const folder = project({ 'src/main.rs': RUST, tools: save(TOOLS.slice(0, 2)) });
    const { status, stdout } = folder.run([
      'check',
      'src',
      '--stdio',
      node('serve.js', 'sdk2', 'tools'),
    ]);
    expect(stdout).toMatch(
      /^src\/main.rs:2:21 {2}place_job .*schemars\(with.*revision 2026-07-28/s,
    );
    expect(stdout).not.toContain('can repair');
    expect(status).toBe(1);
  });

  test('is still reported when the server does not start', () => {
    const { status, stdout, stderr } = project({ 'tools.json': FIXABLE }).run([
      'check',
      '.',
      '--stdio',
      'exit 3',
    ]);
    expect(stderr).toMatch(/exited with code 3.*only the source was checked/s);
    expect(stdout).toMatch(/^tools.json:\d+:\d+ {2}place_job/);
    expect(status).toBe(2);
  });
});

describe('fix --verify', () => {
  test('says which proof a fix had', () => {
    const report = (...flags: string[]) =>
      project({ 'tools.json': FIXABLE }).run(['fix', 'tools.json', ...flags]);
    const [unverified, verified] = [
      report(),
      report('--verify', node('serve.js', 'sdk2', 'tools.json')),
    ];
    expect([unverified.status, verified.status]).toEqual([0, 0]);
    expect(unverified.stdout).toContain('proof: static');
    expect(verified.stdout).toContain('proof: against the server');
  });

  test('keeps a patch that an HTTP server confirms', async () => {
    const folder = project({ 'tools.json': FIXABLE });
    const port = await closedPort();
    const server = [
      '--verify',
      node('serve.js', port, 'tools.json'),
      '--url',
      `http://127.0.0.1:${port}`,
    ];
    expect(folder.run(['fix', 'tools.json', ...server]).status).toBe(0);
    expect(folder.run(['check', 'tools.json']).status).toBe(0);
  });

  test('restores the files when the server runs a stale build', () => {
    const folder = project({ 'tools.json': FIXABLE, built: FIXABLE });
    const { status, stdout, stderr } = folder.run([
      'fix',
      'tools.json',
      '--verify',
      serving('built'),
    ]);
    expect(stdout + stderr).toContain('"place_job" is listed exactly as before the patch');
    expect(status).toBe(1);
    expect(folder.read('tools.json')).toBe(FIXABLE);
  });

  test('restores all but a file that someone edits meanwhile', () => {
    const edited = save([tool('mine', { zone: NULLABLE_ZONE })]);
    const folder = project({ 'tools.json': FIXABLE, 'edited.json': edited, built: FIXABLE });
    const edit = `node -e "fs.existsSync('ran') ? fs.appendFileSync('edited.json', '// Mine') : fs.writeFileSync('ran', '')"`;
    const { status, stderr } = folder.run([
      'fix',
      '.',
      '--verify',
      `${edit} && ${serving('built')}`,
    ]);
    expect(stderr).toContain('Every file is restored, except for edited.json');
    expect(status).toBe(2);
    expect(folder.read('tools.json')).toBe(FIXABLE);
    expect(folder.read('edited.json')).toMatch(/"type": "string",.*\/\/ Mine$/s);
  });

  test('starts no server when there is nothing to patch', () => {
    const folder = project({ 'tools.json': save(TOOLS.slice(1, 4)) });
    expect(folder.run(['fix', 'tools.json', '--verify', 'echo > started']).status).toBe(0);
    expect(existsSync(folder.path('started'))).toBe(false);
  });
});

describe.skipIf(process.platform === 'win32')('an interruption', () => {
  test('of check leaves no process behind', async () => {
    const folder = project();
    const { child, result } = start(
      ['check', '--stdio', `${node('stubborn.js')}; true`],
      folder.dir,
    );
    const pid = await pidIn(folder.path('pids'));
    child.kill('SIGINT');
    expect((await result).signal).toBe('SIGINT');
    await expectGone(pid);
  });

  test.each(['SIGINT', 'SIGTERM'] as const)('of a proof by %s restores the files', async (name) => {
    const folder = project({ 'tools.json': FIXABLE });
    // The server hangs once the patch has removed the null.
    const command = `grep -q null tools.json && exec ${serving('tools.json')}; ${node('stubborn.js')}`;
    const { child, result } = start(['fix', 'tools.json', '--verify', command], folder.dir);
    const pid = await pidIn(folder.path('pids'));
    expect(folder.read('tools.json')).not.toBe(FIXABLE);
    child.kill(name);
    const { signal, stderr } = await result;
    expect(signal).toBe(name);
    expect(stderr).toMatch(/restored/);
    expect(folder.read('tools.json')).toBe(FIXABLE);
    await expectGone(pid);
  });
});
