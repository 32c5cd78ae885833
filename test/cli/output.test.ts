import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { replaceFiles } from '../../src/project/write.js';
import { BIN } from '../support/paths.js';
import { project } from '../support/project.js';
import { broken, H, pretty, sound, tool, unfixable } from '../support/tools.js';

const shell = (script: string, cwd: string) =>
  spawnSync('bash', ['-c', script], {
    cwd,
    encoding: 'utf8',
    env: { ...process.env, BIN, NODE: process.execPath },
  });

test('--version and --help', () => {
  const { run } = project();
  expect(run(['--version'])).toEqual({ status: 0, stdout: `${manifest.version}\n`, stderr: '' });
  expect(run(['--help']).stdout).toMatch(/Commands:[^]+Examples:/);
  expect(run(['fix', '--help']).stdout).toMatch(/--strip-unfixable[^]+Examples:/);
});

test('--format json lists every tool, with positions', () => {
  const { run } = project({ 'tools.json': pretty([sound(), broken(), unfixable()]) });
  const checked = JSON.parse(run(['check', '--format', 'json']).stdout);
  expect(checked.tools).toMatchObject([
    {
      name: 'sound',
      file: 'tools.json',
      verdict: 'conforms',
      findings: [],
      headers: [{ name: 'Zone' }],
    },
    {
      verdict: 'ambiguous',
      findings: [
        {
          rule: 'ambiguous-type',
          severity: 'error',
          pointer: '/properties/zone',
          line: 28,
          column: 11,
        },
      ],
      fix: { status: 'fixable', steps: [{ kind: 'collapse-null' }] },
    },
    { verdict: 'dropped', fix: { status: 'refused', refusals: [{ remedy: expect.any(String) }] } },
  ]);
  const fixed = run(['fix', '--format', 'json']);
  expect([fixed.status, JSON.parse(fixed.stdout).summary]).toMatchObject([
    1,
    { tools: 3, conforms: 2, dropped: 1, ambiguous: 0, fixed: 1, refused: 1 },
  ]);
});

test('a finding points at the annotation, and not at text that looks like it', () => {
  const zone = { description: H, anyOf: [{ type: 'string' }], [H]: 'Zone' };
  const input = pretty([sound(), tool('t', { zone }), broken()]);
  const { tools } = JSON.parse(project().run(['check', '-', '--format', 'json'], input).stdout);
  const lines = tools.flatMap(({ findings }: any) =>
    findings.map(({ line }: any) => input.split('\n')[line - 1]?.trim()),
  );
  expect(lines).toEqual([`"${H}": "Zone"`, `"${H}": "Zone"`]);
});

test('a warning leaves the exit code alone', () => {
  const input = pretty(tool('t', { password: { type: 'string', [H]: 'P' } }));
  expect(project().run(['check', '-'], input)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('1 warning'),
  });
});

test.each(['text', 'json'])('control characters stay out of the %s report', (format) => {
  const name = 'a\x1b[2J\x9b\u202e\r';
  const input = pretty(tool(name, { [name]: { [H]: 'Zone', description: '\x9b\x7f' } }));
  const { stdout } = project().run(['check', '-', '--format', format], input);
  expect(stdout).toContain('a\\u001b[2J\\u009b\\u202e');
  expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
});

test('colour goes to a terminal only', () => {
  const { dir } = project({ 'tools.json': pretty(broken()) });
  const command = 'env -u NO_COLOR -u CI -u FORCE_COLOR TERM=xterm-256color "$NODE" "$BIN" check';
  expect(shell('env -u NO_COLOR CI=true "$NODE" "$BIN" check', dir).stdout).not.toContain('\x1b');
  if (process.platform === 'linux')
    expect(shell(`script -qc '${command}' /dev/null`, dir).stdout).toContain('\x1b[31m');
});

test('a closed pipe prints nothing', () => {
  const { dir } = project({ 'tools.json': pretty(Array.from({ length: 3000 }, () => broken())) });
  expect(shell('"$NODE" "$BIN" check --format json | head -c 1', dir)).toMatchObject({
    stdout: '{',
    stderr: '',
  });
});

describe('--dry-run', () => {
  const many = pretty([broken(), ...Array.from({ length: 9 }, () => sound()), broken(), broken()]);
  test.each<[string, string, string | Uint8Array]>([
    ['a path with spaces and accents', 'a dir/outils é.json', many],
    ['CRLF and a byte-order mark', 'tools.json', `\uFEFF${many.replaceAll('\n', '\r\n')}`],
    ['one line with no end', 'tools.json', JSON.stringify(JSON.parse(many))],
    ['UTF-16', 'tools.json', Buffer.from(`\uFEFF${many}`, 'utf16le')],
  ])('writes nothing, and git applies its diff: %s', (_, name, content) => {
    const [previewed, fixed] = [project({ [name]: content }), project({ [name]: content })];
    const diff = execFileSync(process.execPath, [BIN, 'fix', '--dry-run'], {
      cwd: previewed.dir,
      stdio: 'pipe',
    });
    expect(previewed.bytes(name)).toEqual(Buffer.from(content));
    execFileSync('git', ['apply'], { cwd: previewed.dir, input: diff, stdio: 'pipe' });
    expect(fixed.run(['fix']).status).toBe(0);
    expect(previewed.bytes(name)).toEqual(fixed.bytes(name));
  });
});

describe('writing', () => {
  test('keeps links and modes', () => {
    const { run, path, read } = project({ 'real/tools.txt': pretty(broken('t')) });
    chmodSync(path('real/tools.txt'), 0o664);
    symlinkSync('real/tools.txt', path('tools.json'));
    expect(run(['fix', 'tools.json']).status).toBe(0);
    expect(read('real/tools.txt')).toBe(pretty(sound('t')));
    expect(lstatSync(path('tools.json')).isSymbolicLink()).toBe(true);
    expect(statSync(path('real/tools.txt')).mode & 0o777).toBe(0o664);
  });

  test('leaves a read-only file alone, and goes on', () => {
    const { run, path, read } = project({
      'a.json': pretty(broken('t')),
      'b.json': pretty(broken('t')),
    });
    chmodSync(path('a.json'), 0o444);
    expect(run(['fix', '--dry-run']).status).toBe(2);
    expect(run(['fix'])).toMatchObject({ status: 2, stderr: 'a.json  error: It is read-only.\n' });
    expect([read('a.json'), read('b.json')]).toEqual([pretty(broken('t')), pretty(sound('t'))]);
  });

  test('that runs out of room leaves the file whole, and nothing beside it', () => {
    const text = pretty(Array.from({ length: 200 }, () => broken()));
    const { dir, read } = project({ 'tools.json': text });
    const { status, stdout, stderr } = shell('trap "" XFSZ; ulimit -f 8; "$NODE" "$BIN" fix', dir);
    expect([status, stderr]).toEqual([
      2,
      'tools.json  error: It was not written: file too large.\n',
    ]);
    expect(stdout).toContain('200 tools: 200 ambiguous.');
    expect([read('tools.json'), readdirSync(dir)]).toEqual([text, ['tools.json']]);
  });

  const old = 'old'.repeat(200_000);
  test.each([
    ['grown', `${old}!`],
    ['changed its last byte', `${old.slice(0, -1)}!`],
  ])('changes none of a set of files if one has %s since it was read', (_, edited) => {
    const { dir, path, read } = project({ a: old, b: edited });
    const change = (name: string, before?: string) => ({
      file: path(name),
      before: before === undefined ? undefined : Buffer.from(before),
      after: Buffer.from('new'),
    });
    expect(() => replaceFiles([change('c'), change('a', old), change('b', old)])).toThrow(
      'changed after it was read',
    );
    expect([read('a'), read('b'), readdirSync(dir)]).toEqual([old, edited, ['a', 'b']]);
  });
});
