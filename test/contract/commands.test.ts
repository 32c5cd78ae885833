import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { node } from '../live/support.js';
import { BIN } from '../support/paths.js';
import { project } from '../support/project.js';
import { broken, H, pretty, tool } from '../support/tools.js';

const CONTRACT = 'mcp-header-fix.json';
const TEXT = { type: 'string' };
const region = (name: string, header?: string, rest: object = {}) =>
  tool(name, { region: { ...TEXT, [H]: header, ...rest } });
const contract = (rest: object = {}) => pretty({ headers: { Region: ['region'] }, ...rest });

/** The exit code, and each finding as "tool rule". */
function findings(run, ...args: string[]) {
  const { status, stdout } = run(['check', ...args, '--format=json']);
  const report = JSON.parse(stdout);
  const ofTools = report.tools.flatMap((one) =>
    one.findings.map(({ rule }) => `${one.name} ${rule}`),
  );
  return [status, ...ofTools, ...report.findings.map(({ rule }) => rule)];
}

describe('check with a contract', () => {
  const tools = pretty([region('a', 'REGION'), region('b'), region('c', 'Regoin'), tool('d', {})]);

  test('finds a missing and a wrong header, and fix renames only under --unsafe', () => {
    const { run } = project({ [CONTRACT]: contract(), 'tools.json': tools });
    expect(findings(run)).toEqual([1, 'b missing-header', 'c wrong-header']);
    expect([run(['fix']).status, findings(run)]).toEqual([1, [1, 'c wrong-header']]);
    expect([run(['fix', '--unsafe']).status, findings(run)]).toEqual([0, [0]]);
  });

  test('finds the contract from a folder below it', () => {
    const { path } = project({ [CONTRACT]: contract(), 'app/tools.json': tools });
    const { stdout } = spawnSync(process.execPath, [BIN, 'check'], { cwd: path('app') });
    expect(String(stdout)).toContain('[missing-header]');
  });

  test('fails, at the contract, when no tool sends a header', () => {
    const { stdout, status } = project({ [CONTRACT]: contract() }).run(['check']);
    expect([status, stdout]).toEqual([
      1,
      expect.stringMatching(/^mcp-header-fix.json:3:5 .*unused-header/),
    ]);
  });

  test('takes a line that only another part of the project uses to be in use', () => {
    const ignore = [{ tool: 'old', reason: 'Not behind the gateway' }];
    const { run, write } = project({
      [CONTRACT]: contract({ ignore }),
      'a/tools.json': pretty([region('a', 'Region'), region('old')]),
      'b/tools.json': pretty([tool('b', {})]),
    });
    expect(findings(run, 'b', '--strict')).toEqual([0]);
    write('a/tools.json', '{"inputSchema": ');
    expect(findings(run, 'b')).toEqual([1, 'unused-header', 'unused-ignore']);
  });

  test.each(['check', 'fix', 'list', 'add Zone=zone'])('%s stops at a slip', (command) => {
    const { run, read } = project({
      [CONTRACT]: '{\n"header": {}}',
      'tools.json': pretty(broken()),
    });
    expect(run(command.split(' '))).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(/^mcp-header-fix.json:2:1 {2}error: "header"/),
    });
    expect(read('tools.json')).toBe(pretty(broken()));
  });
});

describe('an ignore', () => {
  test('excuses a tool from a rule, keeps fix away from it, and warns when it is idle', () => {
    const ignore = [
      { tool: 'old_*', rule: 'missing-header', reason: 'Not behind the gateway' },
      { tool: 'gone', reason: 'Removed since' },
    ];
    const tools = pretty([region('a', 'Region'), region('old_find')]);
    const { run, read } = project({ [CONTRACT]: contract({ ignore }), 'tools.json': tools });
    expect(findings(run)).toEqual([0, 'unused-ignore']);
    expect(run(['check', '--strict']).status).toBe(1);
    expect(run(['fix']).stdout).toContain('1 finding ignored');
    expect(read('tools.json')).toBe(tools);
  });

  test.each([
    ['# mcp-header-fix-ignore: checked on the server\r\n', [0]],
    ['# Hubs\r# mcp-header-fix-ignore: an old line end\r', [0]],
    ['# mcp-header-fix-ignore\n', [1, 'unaccounted', 'unused-ignore']],
    ['# mcp-header-fix-ignore: too early\n\n', [1, 'unaccounted', 'unused-ignore']],
  ])('in the comment %j', (comment, expected) => {
    const { run } = project({
      'tools.yaml': `type: string\n${comment}${H}: Hub\n`,
      'README.md': '```ts\n// mcp-header-fix-ignore: an example\nzone\n```\n',
    });
    expect(findings(run)).toEqual(expected);
  });
});

test('a header that unread source writes is not called unused, and an idle ignore can be excused', () => {
  const ignore = ['unaccounted', 'unused-ignore', 'risky-name'].map((rule) => ({
    rule,
    reason: 'Known',
  }));
  const { run } = project({ [CONTRACT]: contract({ ignore }), 'api.yaml': `${H}: Region\n` });
  expect(findings(run, '--strict')).toEqual([0]);
});

test.each(['old-revision', 'list-rejected', 'new-header'])(
  'an ignore of %s is not idle for a run that may not see it',
  (rule) => {
    const { run } = project({ [CONTRACT]: pretty({ ignore: [{ rule, reason: 'Known' }] }) });
    expect(findings(run, '--strict')).toEqual([0]);
  },
);

describe('add', () => {
  const tools = pretty([
    region('a'),
    region('b', undefined, { type: 'array' }),
    tool('c', { tags: { type: 'array' } }),
    broken(),
  ]);

  test('annotates the tools that can take the header, touches no other, and records it', () => {
    const { run, read } = project({ 'tools.json': tools });
    expect(run(['add', 'Region=region']).status).toBe(1);
    expect(JSON.parse(read('tools.json'))).toEqual([
      region('a', 'Region'),
      ...JSON.parse(tools).slice(1),
    ]);
    expect(read(CONTRACT)).toBe('{\n  "headers": {\n    "Region": ["region"]\n  }\n}\n');
  });

  test('says when no tool has an argument, though the header is in use', () => {
    const { run, read } = project({
      [CONTRACT]: contract(),
      't.json': pretty(region('a', 'Region')),
    });
    expect([run(['add', 'Region=regoin']).status, read(CONTRACT)]).toEqual([1, contract()]);
    const { status, stdout } = run(['add', 'Region=region', 'Region=site.region']);
    expect([status, stdout]).toEqual([0, expect.stringContaining('from site.region')]);
    expect(JSON.parse(read(CONTRACT)).headers.Region).toEqual(['region', 'site.region']);
  });

  test('records what it has edited, though another file cannot be read', () => {
    const { run, read } = project({ 'a.json': pretty(region('a')), 'b.json': '{"inputSchema": ' });
    expect(run(['add', 'Region=region', 'Zone=zone']).status).toBe(2);
    expect(JSON.parse(read(CONTRACT))).toEqual(JSON.parse(contract()));
  });

  test('does not write to a contract that belongs to an installed package', () => {
    const shared = 'node_modules/routing/contract.json';
    const { run, read, path } = project({ [shared]: '{}', 'a.json': pretty(region('a')) });
    symlinkSync(path(shared), path(CONTRACT));
    expect([run(['add', 'Region=region']).status, read(shared)]).toEqual([2, '{}']);
  });

  test('gives a diff that git takes, when the contract is in a folder above', () => {
    const { dir, path, read } = project({ [CONTRACT]: '{}\n', 'app/t.json': pretty(region('a')) });
    const args = [BIN, 'add', 'Region=region', '--dry-run'];
    const { stdout, stderr } = spawnSync(process.execPath, args, { cwd: path('app') });
    expect(String(stderr)).toContain('Apply this diff in ..');
    execFileSync('git', ['apply'], { cwd: dir, input: stdout });
    for (const name of [CONTRACT, 'app/t.json']) expect(read(name)).toContain('"Region"');
  });

  test('shows the new contract in a dry run, and writes nothing', () => {
    const { run, read, path } = project({ 'tools.json': tools });
    expect(run(['add', 'Region=region', '--dry-run']).stdout).toContain(`+++ b/${CONTRACT}`);
    expect([read('tools.json'), existsSync(path(CONTRACT))]).toEqual([tools, false]);
  });

  test.each([
    [['Region=regoin'], 1, 'No tool sends "Region"'],
    [['Tags=tags'], 1, 'no fix'],
    [['Bad Name=region'], 2, 'not a header name'],
    [['A=region', 'B=region'], 2, 'under both'],
    [['Region='], 2, "not an argument's path"],
    [['tools.json'], 2, 'Name a header'],
  ])('%j changes nothing', (args, code, words) => {
    const { run, read, path } = project({ 'tools.json': tools });
    const { status, stdout, stderr } = run(['add', ...args]);
    expect([status, stdout + stderr]).toEqual([code, expect.stringContaining(words)]);
    expect([read('tools.json'), existsSync(path(CONTRACT))]).toEqual([tools, false]);
  });
});

describe('list', () => {
  const common = { project_id: TEXT, api_key: TEXT, query: TEXT, tags: { type: 'array' } };
  const files = {
    'tools.json': pretty([
      tool('a|b', { ...common, region: { ...TEXT, [H]: 'Region' } }),
      tool('stop', { ...common, region: TEXT }),
      tool('status', common),
      broken(),
    ]),
  };

  test('is a table with every tool in it', () => {
    expect(project(files).run(['list'])).toEqual({
      status: 0,
      stderr: '',
      stdout: `| Header | Argument | Type   | Tool   | Status    |
| ------ | -------- | ------ | ------ | --------- |
| Region | region   | string | a\\|b   | sent      |
| Region | region   |        | stop   | not sent  |
| Zone   | zone     |        | broken | dropped   |
|        |          |        | status | no header |

1 of 4 tools sends a header.
`,
    });
  });

  test('ranks candidates, and offers no secret, free text or list', () => {
    const { candidates } = JSON.parse(
      project(files).run(['list', '--candidates', '--format=json']).stdout,
    );
    expect(candidates.map(({ tools, command }) => [tools.length, command])).toEqual([
      [3, 'mcp-header-fix add Project=project_id'],
      [2, 'mcp-header-fix add Region=region'],
    ]);
  });

  test('goes by the contract, and then by the name that most tools send', () => {
    const tools = [
      region('a', 'Regoin'),
      region('b', 'Region'),
      region('c', 'Region'),
      region('d'),
      tool('e', { area: TEXT }),
    ];
    const { run } = project({
      't.json': pretty(tools),
      [CONTRACT]: '{"headers": {"Zone": ["area"]}}',
    });
    const listed = (...flags: string[]) =>
      JSON.parse(run(['list', '--format=json', ...flags]).stdout);
    expect(listed().rows.filter(({ status }) => status === 'not sent')).toMatchObject([
      { header: 'Region', tool: 'd' },
      { header: 'Zone', tool: 'e' },
    ]);
    expect(listed('--candidates').candidates).toMatchObject([
      { header: 'Region' },
      { header: 'Zone' },
    ]);
  });

  test('counts a generated copy of a tool once, unless it differs', () => {
    const { run } = project({
      'tools.ts': `export const tools = ${pretty([region('a', 'Region'), region('b', 'Region')])};`,
      'generated.json': pretty([region('a', 'Region'), region('b')]),
    });
    const { rows } = JSON.parse(run(['list', '--format=json']).stdout);
    expect(rows.map(({ tool: name, status }) => `${name} ${status}`)).toEqual([
      'a sent',
      'b sent',
      'b not sent',
    ]);
  });

  test('fails when it may not be whole', () => {
    const { status, stderr } = project({ ...files, 'a.yaml': `${H}: Hub\n` }).run(['list']);
    expect([status, stderr]).toEqual([1, expect.stringContaining('a.yaml:1:1')]);
  });
});

describe('check --against', () => {
  const released = [region('a', 'Region'), tool('b', { zone: TEXT })];
  const [a, b] = released;
  test.each([
    ['nothing', [region('a', 'REGION'), b, region('new', 'Region')], [0]],
    ['a name', [region('a', 'Area'), b], [1, 'a changed-header']],
    ['a type', [region('a', 'Region', { type: 'integer' }), b], [1, 'a changed-header']],
    ['an argument', [tool('a', { area: { ...TEXT, [H]: 'Region' } }), b], [1, 'a changed-header']],
    ['a header that went', [region('a'), b], [1, 'a changed-header']],
    ['a tool that went', [b], [1, 'changed-header']],
    ['a new header', [a, tool('b', { zone: { ...TEXT, [H]: 'Zone' } })], [0, 'b new-header']],
  ])('sees %s', (_, now, expected) => {
    const { run, write } = project({ 'tools.json': pretty(released) });
    const saved = run(['list', '--format=json']).stdout;
    write('tools.json', pretty(now));
    for (const earlier of [`// v1\n${saved}`, pretty(released)]) {
      write('released.json', earlier);
      expect(findings(run, '--against', 'released.json')).toEqual(expected);
    }
  });

  test('tells the namesakes of two servers apart', () => {
    const [sends, bare] = [pretty(region('find', 'Region')), pretty(region('find'))];
    const { run, write } = project({ 'a.json': sends, 'b.json': bare });
    write('released.json', run(['list', '--format=json']).stdout);
    expect(findings(run, '--against=released.json')).toEqual([0]);
    write('a.json', bare);
    expect(findings(run, '--against=released.json')).toEqual([1, 'find changed-header']);
    write('b.json', sends);
    expect(findings(run, '--against=released.json')).toEqual([
      1,
      'find changed-header',
      'find new-header',
    ]);
  });

  test('does not pass on a file with no tools', () => {
    const { run } = project({ 'package.json': '{}', 'empty.json': '{"tools": []}' });
    for (const name of ['package.json', 'empty.json', 'missing.json'])
      expect(run(['check', '--against', name]).status).toBe(2);
  });
});

test('a tool that only the source still has is not listed, and is gone from a list that had it', () => {
  const [a, b] = [region('a', 'Region'), region('b', 'Area')];
  const { run, write } = project({ 'src/t.json': pretty([a, b]), 'served.json': pretty([a, b]) });
  const both = ['src', '--stdio', node('serve.js', 'sdk2', 'served.json')];
  write('before.json', run(['list', ...both, '--format=json']).stdout);
  write('served.json', pretty([a]));
  const { stdout } = run(['list', ...both, '--format=json']);
  expect(JSON.parse(stdout).rows[0]).toMatchObject({ tool: 'b', status: 'not listed' });
  write('after.json', stdout);
  expect(findings(run, ...both, '--against=before.json')).toEqual([1, 'changed-header']);
  expect(findings(run, ...both, '--against=after.json')).toEqual([0]);
});

test('--verify honours an ignore of what only the server shows', () => {
  const ignore = [{ rule: 'old-revision', reason: 'The upgrade is planned' }];
  const { run } = project({ [CONTRACT]: contract({ ignore }), 't.json': pretty([region('a')]) });
  const { stdout } = run(['fix', '--verify', node('serve.js', 'sdk1', 't.json'), '--format=json']);
  expect(JSON.parse(stdout)).toMatchObject({ findings: [], summary: { fixed: 1, ignored: 1 } });
});
