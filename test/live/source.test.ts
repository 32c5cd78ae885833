import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ROOT } from '../support/paths.js';
import { project } from '../support/project.js';
import { hasPython, INTERPRETER } from '../support/python.js';
import { closedPort, fixture } from './support.js';

const source = (name: string) => readFileSync(fixture(name), 'utf8');

type Folder = ReturnType<typeof project>;

function fix(folder: Folder, file: string, ...server: string[]) {
  const { status, stdout, stderr } = folder.run([
    'fix',
    file,
    '--timeout=100',
    '--verify',
    ...server,
  ]);
  return { status, output: stdout + stderr };
}

function expectProved(folder: Folder, file: string, ...server: string[]) {
  const before = folder.read(file);
  const output = expect.stringContaining('proof: against the server');
  expect(fix(folder, file, ...server)).toEqual({ status: 0, output });
  expect(folder.read(file)).not.toBe(before);
}

function expectRestored(folder: Folder, file: string, command: string, difference: RegExp) {
  const state = () => [readdirSync(folder.dir), folder.read(file)];
  const before = state();
  expect(fix(folder, file, command)).toEqual({
    status: 1,
    output: expect.stringMatching(difference),
  });
  expect(state()).toEqual(before);
}

describe('a zod server', () => {
  const command = `"${process.execPath}" --import tsx server.mts`;
  function server(text: string) {
    const folder = project({ 'server.mts': text });
    symlinkSync(join(ROOT, 'node_modules'), folder.path('node_modules'), 'junction');
    return folder;
  }

  test('confirms its patch', () => {
    expectProved(server(source('zod-server.ts')), 'server.mts', command);
  });

  test('is restored when the patch reaches a tool that the static proof cannot see', () => {
    const described = '{ description: `Built from ${statSync("server.mts").size} bytes.` }';
    const text = `import { statSync } from 'node:fs';\n${source('zod-server.ts')}`.replace(
      "{ description: 'Check the connection.' }",
      described,
    );
    expectRestored(
      server(text),
      'server.mts',
      command,
      /"ping" was not patched, yet \/description was/,
    );
  });
});

describe.skipIf(!hasPython)('a Pydantic server', () => {
  const command = `"${INTERPRETER}" -B server.py`;

  test('confirms the patch that lets the SDK start', () => {
    expectProved(project({ 'server.py': source('mcp_server.py') }), 'server.py', command);
  });

  test('confirms its patch over HTTP', async () => {
    const port = await closedPort();
    const folder = project({ 'server.py': source('fastmcp_server.py') });
    expectProved(
      folder,
      'server.py',
      `${command} ${port}`,
      '--url',
      `http://127.0.0.1:${port}/mcp`,
    );
  });

  test('is restored, new files included, when it does not list the tool', () => {
    const hidden = 'mcp.remove_tool("place_job")\nmcp.run()';
    const folder = project({ 'server.py': source('mcp_server.py').replace('mcp.run()', hidden) });
    expectRestored(folder, 'server.py', command, /"place_job" is not listed/);
  });
});
