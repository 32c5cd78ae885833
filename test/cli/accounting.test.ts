import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, symlinkSync, truncateSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { mayHoldAnnotation } from '../../src/languages/mention.js';
import { openDisk } from '../../src/project/disk.js';
import { BIN } from '../support/paths.js';
import { project } from '../support/project.js';
import { broken, H, pretty, sound, tool } from '../support/tools.js';

const GO = `package a\n\nvar extra = map[string]any{"${H}": "Hub"}\n`;
const report = (run, ...args: string[]) => JSON.parse(run([...args, '--format=json']).stdout);

describe('an annotation in a file that is not read', () => {
  test.each(['text', 'json', 'sarif', 'github'])('fails the run, in the %s report', (format) => {
    const { status, stdout } = project({ 'tools.go': GO }).run(['check', '--format', format]);
    expect(status).toBe(1);
    for (const words of ['unaccounted', 'tools.go', '--stdio']) expect(stdout).toContain(words);
  });

  test('is the same whether the file is named or found, and goes when it is left out', () => {
    const { run } = project({ 'tools.go': GO, 'plain.go': 'package a\n' });
    expect(run(['check', 'tools.go', 'plain.go'])).toEqual(run(['check']));
    expect(run(['check', '--exclude', 'tools.go']).status).toBe(0);
  });

  test('counts when the file is too large, and only if the key is in it', () => {
    const padding = ' '.repeat(9000);
    const { run, path } = project({ 'a.json': pretty(sound()) + padding, 'b.bin': '\0' });
    for (const name of ['a.json', 'b.bin']) truncateSync(path(name), 401 * 2 ** 20);
    expect(report(run, 'check').findings).toMatchObject([
      { rule: 'unaccounted', file: 'a.json', message: expect.stringContaining('400 MB') },
    ]);
  });
});

test.skipIf(!existsSync('/dev/zero'))('a device that never ends is refused', () => {
  expect(project().run(['check', '/dev/zero'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('400 MB'),
  });
});

test('a walk takes what git tracks, whatever .gitignore says, and runs no monitor', () => {
  const text = pretty(broken());
  const { run, dir, path } = project({
    '.gitignore': 'lib/\n',
    '.mcp-header-fix-ignore': 'data.json\n',
    'lib/deep/tracked.json': text,
    'lib/deep/built.json': text,
    'lib/data.json': text,
  });
  const git = (...args: string[]) => execFileSync('git', args, { cwd: dir });
  git('init', '-q');
  git('add', '-f', 'lib/deep/tracked.json', 'lib/data.json');
  git('config', 'core.fsmonitor', 'touch ran; false');
  expect(report(run, 'check').tools).toMatchObject([{ file: 'lib/deep/tracked.json' }]);
  expect(existsSync(path('ran'))).toBe(false);
});

test.skipIf(process.platform === 'win32')('a walk runs no git that the checkout brings', () => {
  const git = 'node_modules/.bin/git';
  const { dir, path, write } = project({ '.git/HEAD': '', '.gitignore': 'a\n', a: '' });
  write(git, `#!/bin/sh\n: > '${path('ran')}'\n`);
  chmodSync(path(git), 0o755);
  const env = { PATH: `${path('node_modules/.bin')}:${process.env.PATH}` };
  const { status } = spawnSync(process.execPath, [BIN, 'check'], { cwd: dir, env });
  expect([status, existsSync(path('ran'))]).toEqual([0, false]);
});

describe('a walk does not pass over', () => {
  const text = pretty(broken());
  const files = (run, ...args: string[]) =>
    report(run, 'check', ...args).tools.map(({ file }) => file);

  test.each([
    ['.gitignore', 'build/*\n!build/.keep\n'],
    ['build/.gitignore', '*\n'],
  ])('a named folder that %s empties', (name, rules) => {
    const { run } = project({ '.git/HEAD': '', [name]: rules, 'build/t.json': text });
    expect([files(run), files(run, 'build'), files(run, 'build/*.json')]).toEqual([
      [],
      ['build/t.json'],
      ['build/t.json'],
    ]);
  });

  test('the ignore file of a working folder that is no repository', () => {
    const { run } = project({
      '.mcp-header-fix-ignore': 'b.json',
      'src/a.json': text,
      'src/b.json': text,
    });
    expect(files(run, 'src')).toEqual(['src/a.json']);
  });

  test('a folder that is linked from elsewhere in the project, and enters it once', () => {
    const { run, path } = project({ 'app/.keep': '', 'shared/t.json': text });
    for (const name of ['app/a', 'app/b', 'shared/loop']) symlinkSync(path('shared'), path(name));
    symlinkSync(path('.'), path('app/up'));
    expect([files(run, 'app'), files(run)]).toEqual([['app/a/t.json'], ['shared/t.json']]);
  });

  test('tracked source beside a virtual environment', () => {
    const { run, dir } = project({
      'app/pyvenv.cfg': '',
      'app/t.json': text,
      'app/share/t.json': text,
    });
    for (const args of ['init -q', 'add app/t.json'])
      execFileSync('git', args.split(' '), { cwd: dir });
    expect(files(run)).toEqual(['app/t.json']);
  });

  test('UTF-16 with no byte-order mark', () => {
    const { run } = project({ 't.json': Buffer.from(text, 'utf16le') });
    expect(run(['check'])).toMatchObject({ status: 1, stdout: expect.stringContaining('UTF-16') });
  });
});

test('--exclude takes paths too, and holds outside the working folder', () => {
  const { path } = project({
    'app/old/t.json': pretty(broken()),
    'lib/old/t.json': pretty(broken()),
  });
  const statusOf = (...args: string[]) =>
    spawnSync(process.execPath, [BIN, 'check', ...args], { cwd: path('app') }).status;
  for (const pattern of ['./old', '.\\old\\*.json', path('app/old')])
    expect(statusOf('--exclude', pattern)).toBe(0);
  for (const pattern of ['old/', '../lib/old'])
    expect(statusOf('../lib', '--exclude', pattern)).toBe(0);
  expect(statusOf('../lib', '--exclude', './old')).toBe(1);
});

test('an empty path or folder is not a pass', () => {
  const { run, path } = project();
  mkdirSync(path('submodule'));
  expect([run(['check', 'submodule']).status, run(['check', '']).status]).toEqual([2, 2]);
});

test('what the command itself has written is no finding of the next run', () => {
  const first = project({ 'tools.go': GO, 'tools.json': pretty(broken()) });
  const { run, write } = project();
  for (const format of ['text', 'json', 'sarif', 'github'])
    write(`report.${format}`, first.run(['check', '--format', format]).stdout);
  run(['playground']);
  expect(run(['check']).status).toBe(0);
});

describe('a root with no type', () => {
  const ping = { name: 'ping', inputSchema: {} };

  test('is an error beside an annotated tool, and gets its type', () => {
    const { run, read } = project({ 'tools.json': pretty([ping, sound()]) });
    expect(report(run, 'check').tools[0]).toMatchObject({
      verdict: 'conforms',
      findings: [{ rule: 'list-rejected', severity: 'error' }],
    });
    expect([run(['check']).status, run(['fix']).status, run(['check']).status]).toEqual([1, 0, 0]);
    expect(JSON.parse(read('tools.json'))[0].inputSchema).toEqual({ type: 'object' });
  });

  test('is no concern in a list with no annotation', () => {
    const { run } = project({
      'a.json': pretty([ping, tool('t', {})]),
      'b.json': pretty([sound()]),
    });
    expect(run(['check', 'a.json', 'b.json']).status).toBe(0);
  });
});

describe('a fix is not written', () => {
  test.each([
    ['node_modules/pkg/t.json', 'installed package'],
    ['.venv/src/pkg/t.json', 'installed package'],
    ['../other/t.json', 'outside the working folder'],
  ])('through a link to %s', (target, why) => {
    const real = `app/${target}`;
    const { path, read } = project({
      [real]: pretty(broken()),
      'app/.venv/pyvenv.cfg': '',
      'app/.venv/src/pkg/.git/HEAD': '',
    });
    symlinkSync(path(real), path('app/tools.json'));
    for (const command of ['check', 'fix']) {
      const { status, stdout } = spawnSync(process.execPath, [BIN, command], { cwd: path('app') });
      expect([status, String(stdout)]).toEqual([1, expect.stringContaining(why)]);
    }
    expect(read(real)).toBe(pretty(broken()));
  });
});

test('a finding that tools share is reported once, with all of them', () => {
  const { run } = project({
    'tools.ts': `const zone = { type: 'number', '${H}': 'Zone' };
export const tools = ['a', 'b', 'c'].map((name) => ({ name, inputSchema: { type: 'object', properties: { zone } } }));`,
  });
  const { stdout } = run(['check']);
  expect(stdout.match(/\[invalid-type]|no fix:|tools: a, b, c/g)).toEqual([
    '[invalid-type]',
    'tools: a, b, c',
    'no fix:',
  ]);
  expect(run(['check', '--format=github']).stdout).toMatch(/^::error [^\n]*: a, b, c: [^\n]*\n$/);
  expect(report(run, 'check').tools.map(({ findings }) => findings.length)).toEqual([1, 1, 1]);
});

test('check offers a fix for every tool, however many', () => {
  const { run } = project({ 'tools.json': pretty(Array.from({ length: 40 }, () => broken())) });
  expect(run(['check']).stdout).toContain('can repair 40');
});

test.skipIf(process.platform === 'win32')('a signal between two renames waits for both', () => {
  const [before, after] = ['old', 'new'];
  const { dir, read } = project({ a: before, b: before });
  const script = `
    import fs from 'node:fs';
    import { syncBuiltinESMExports } from 'node:module';
    const { renameSync } = fs;
    fs.renameSync = (...names) => (renameSync(...names), process.kill(process.pid, 'SIGTERM'));
    syncBuiltinESMExports();
    const { replaceFiles } = await import(${JSON.stringify(new URL('../../src/project/write.ts', import.meta.url))});
    replaceFiles(['a', 'b'].map((name) =>
      ({ file: ${JSON.stringify(dir)} + '/' + name, before: Buffer.from('${before}'), after: Buffer.from('${after}') })));
    setTimeout(() => {}, 20_000);`;
  const { signal } = spawnSync(process.execPath, [
    '--import=tsx',
    '--input-type=module',
    '-e',
    script,
  ]);
  expect([signal, read('a'), read('b')]).toEqual(['SIGTERM', after, after]);
});

test('a project in a folder that another repository ignores still has its files', () => {
  const { path } = project({
    '.git/HEAD': '',
    '.gitignore': 'work/\n',
    'work/app/package.json': '{}',
    'work/app/a.ts': '',
    'work/app/lib/b.ts': '',
  });
  expect(openDisk(path('work/app')).projectFiles(path('work/app/lib/b.ts'))).toContain(
    path('work/app/a.ts'),
  );
});

test.each([
  ['PREFIX = "x-mcp"', true],
  ['"x-mcp-%s" % "header"', true],
  ['"-".join(["x", "mcp", "header"])', true],
  ['{"x-mcp": {}}', false],
  ['npx mcp-header-fix', false],
])('whether %s may hold the annotation', (text, expected) => {
  expect(mayHoldAnnotation(text)).toBe(expected);
});
