import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { serveSchemas } from '../clients/server.js';
import { BIN, ROOT } from '../support/paths.js';
import { project } from '../support/project.js';
import { H, NESTED, object, toolText, ZONE } from './support.js';

const GOOD = object({ zone: ZONE, job: object({ rack: { type: 'integer', [H]: 'Rack' } }) });
const FILES = { 'bad.json': toolText('place', NESTED), 'good.json': toolText('run', GOOD) };

describe('explain', () => {
  test('prints each tool with its findings, and exits as check does', async () => {
    const { status, stdout, stderr } = project(FILES).run(['explain']);
    await expect(stdout).toMatchFileSnapshot('explain.txt');
    expect([status, stderr]).toEqual([1, '']);
  });

  test('adds to the JSON of check, for the tool that is named', () => {
    const { run } = project(FILES);
    const { status, stdout } = run(['explain', '--tool', 'run', '--format', 'json']);
    const report = JSON.parse(stdout);
    expect(status).toBe(0);
    expect(report).toMatchObject(JSON.parse(run(['check', 'good.json', '--format=json']).stdout));
    expect(report.tools[0].clauses).toHaveLength(7);
    expect(report.tools[0].eligibility[0]).toEqual({
      pointer: '/properties/zone',
      annotated: true,
      status: 'legal',
      argument: 'zone',
      sensitive: false,
    });
  });

  test('finds a named tool with no annotation in a walk, and holds it to the contract', () => {
    const { status, stdout } = project({
      'bare.json': toolText('bare', object({ zone: { type: 'string' } })),
      'mcp-header-fix.json': '{"headers": {"Zone": ["zone"]}}',
    }).run(['explain', '--tool', 'bare']);
    expect([status, stdout]).toEqual([1, expect.stringContaining('[missing-header]')]);
  });

  test('fails a sound tool whose list another tool loses', () => {
    const tools = `[${FILES['good.json']}, {"name": "ping", "inputSchema": {}}]`;
    const { status, stdout } = project({ 'tools.json': tools }).run(['explain', '--tool', 'run']);
    expect([status, stdout]).toEqual([1, expect.stringContaining('ping: The input schema has')]);
  });

  test('reads zod and Pydantic', () => {
    const folders = ['zod/id-on-root', 'pydantic/nested-model'];
    const paths = folders.map((folder) => join(ROOT, 'fixtures', folder, '**/server.*'));
    const { tools } = JSON.parse(project().run(['explain', ...paths, '--format=json']).stdout);
    const broken = tools.filter(({ clauses }) => clauses[6].status === 'violated');
    expect(new Set(broken.map(({ file }) => file.slice(-2)))).toEqual(new Set(['ts', 'py']));
  });

  test('decides no clause for source that cannot be read', () => {
    const source = `import os\nfrom pydantic import BaseModel, Field\nclass A(BaseModel):\n    a: str = Field(json_schema_extra={"${H}": os.environ["A"]})\n`;
    const { status, stdout } = project({ 'a.py': source }).run(['explain', 'a.py']);
    expect(stdout.match(/not determinable/g)).toHaveLength(7);
    expect(status).toBe(1);
  });

  test('keeps control characters from the terminal', () => {
    const name = '\x1b[2J\x9b\u202e';
    const text = toolText(name, object({ [name]: { anyOf: [{ type: 'string', [H]: name }] } }));
    for (const format of ['text', 'json']) {
      const { stdout } = project().run(['explain', '-', '--format', format], text);
      expect(stdout).toContain('\\u001b[2J\\u009b\\u202e');
      for (const character of '\x1b\x9b\u202e') expect(stdout).not.toContain(character);
    }
  });

  test('goes on after a file that cannot be read', () => {
    const { run } = project({ ...FILES, 'cut.json': '{"name": ' });
    const { status, stdout, stderr } = run(['explain', 'cut.json', 'good.json']);
    expect([status, stderr]).toEqual([
      2,
      expect.stringMatching(/^cut\.json:1:\d+ {2}error: .*\n$/),
    ]);
    expect(stdout).toMatch(/^run {2}good\.json:1:1\n {2}conforms/);
  });
});

describe('headers', () => {
  test('prints only header lines, and the reasons apart', () => {
    const args = '{"zone":"Zürich","job":{"rack":null}}';
    expect(project(FILES).run(['headers', '--tool', 'run', '--args', args])).toEqual({
      status: 0,
      stdout: 'Mcp-Param-Zone: =?base64?WsO8cmljaA==?=\n',
      stderr:
        'Mcp-Param-Zone (zone): It goes as Base64 of its UTF-8, because it has characters outside ASCII.\n' +
        'Mcp-Param-Rack (job.rack) is left out: The argument is null.\n',
    });
  });

  test('prints none for a tool that clients drop', () => {
    expect(project(FILES).run(['headers', 'bad.json', '--args', '{"site":{"zone":"a"}}'])).toEqual({
      status: 1,
      stdout: '',
      stderr: expect.stringMatching(/^The headers of place are never sent\.[^]*\[unreachable]\n$/),
    });
  });

  test.for([
    [['--args', '{}'], 'Choose a tool with --tool: place, run.'],
    [['--args', '{}', '--tool', 'walk'], 'No tool is named "walk". There are: place, run.'],
    [['--args', '{}', '--tool', 'run'], 'run is defined at good.json:1:1 and at twin.json:1:1.'],
    [['--args', '{zone}'], '--args is not JSON'],
    [['--args', '[]'], '--args must be a JSON object'],
    [[], 'Missing required argument: args'],
  ] as const)('refuses %j', ([args, message]) => {
    const { run } = project({ ...FILES, 'twin.json': FILES['good.json'] });
    const stderr = expect.stringContaining(message);
    expect(run(['headers', ...args])).toEqual({ status: 2, stdout: '', stderr });
  });
});

test('both read a running server, and call no tool', async () => {
  const { url, calls, close } = await serveSchemas([GOOD]);
  onTestFinished(close);
  const run = async (...args: string[]) =>
    (await promisify(execFile)(process.execPath, [BIN, ...args, '--url', url(0)])).stdout;
  expect(await run('explain')).toContain('root → job → rack');
  expect(await run('headers', '--args', '{"job":{"rack":4}}')).toBe('Mcp-Param-Rack: 4\n');
  expect(calls.size).toBe(0);
});

describe('playground', () => {
  const page = readFileSync(join(ROOT, 'dist/playground.html'), 'utf8');

  test('writes the page, prints its address, and replaces an older one', () => {
    const { run, read, path } = project({ 'old.html': page.replace('<title>', '<title>old') });
    for (const [args, file] of [
      [[], 'mcp-header-fix.html'],
      [['new/'], 'new/mcp-header-fix.html'],
      [['old.html'], 'old.html'],
    ] as const) {
      const stdout = `${pathToFileURL(path(file)).href}\n`;
      expect(run(['playground', ...args])).toEqual({ status: 0, stdout, stderr: '' });
      expect(read(file)).toBe(page);
    }
    expect(run(['playground', '-']).stdout).toBe(page);
  });

  test('overwrites no other file', () => {
    const { run, read } = project(FILES);
    const { status, stderr } = run(['playground', 'good.json']);
    expect([status, stderr]).toEqual([2, expect.stringContaining('is not the page')]);
    expect(read('good.json')).toBe(FILES['good.json']);
  });
});
