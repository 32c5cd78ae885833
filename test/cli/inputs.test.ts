import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { project } from '../support/project.js';
import { broken, pretty, sound } from '../support/tools.js';

const line = JSON.stringify;
const listed = ({ stdout }: { stdout: string }, field = 'name') =>
  JSON.parse(stdout).tools.map((tool: any) => tool[field]);

describe.each<[string, (tool: object) => string, string[]]>([
  ['one tool', pretty, ['t']],
  ['an array', (tool) => pretty([sound(), tool]), ['sound', 't']],
  ['a JSON-RPC reply', (tool) => line({ jsonrpc: '2.0', result: { tools: [tool] } }), ['t']],
  [
    'a map by name',
    ({ inputSchema }: any) => pretty({ 9: sound(), 1: { inputSchema } }),
    ['1', 'sound'],
  ],
  [
    'input_schema',
    ({ inputSchema }: any) => pretty({ a: { b: [{ input_schema: inputSchema }] } }),
    ['tool 1'],
  ],
  ['a bare schema', ({ inputSchema }: any) => pretty(inputSchema), ['the schema']],
  ['JSON Lines', (tool) => `${line(sound())}\r\n\r\n${line(tool)}\r\n`, ['sound', 't']],
  ['comments', (tool) => `// "}\n[${line(tool)}, /* ] */]`, ['t']],
  [
    'an event stream',
    (tool) =>
      `: hi\n\nevent: endpoint\ndata: /x\n\nevent: message\nid: 1\ndata: ${line({ tools: [tool] })}\n\n`,
    ['t'],
  ],
  [
    'a response with its head',
    (tool) => `HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n\r\ndata: ${line(tool)}\n\n`,
    ['t'],
  ],
  ['a JSON response with its head', (tool) => `HTTP/2 200\r\nid: 1\r\n\r\n${pretty(tool)}`, ['t']],
  ['values in a row', (tool) => pretty(sound()) + pretty(tool), ['sound', 't']],
  [
    'JSON Lines with comments',
    (tool) => `// saved\n${line(sound())}\n// next\n${line(tool)}\n`,
    ['sound', 't'],
  ],
  ['a thousand comments', (tool) => `[${'//\n'.repeat(1000)}${line(tool)}]`, ['t']],
  ['a tool with tools in it', (tool) => pretty({ ...sound(), tools: [tool] }), ['sound', 't']],
  [
    'a bare schema with a lookalike',
    ({ inputSchema }: any) => pretty({ ...inputSchema, default: { inputSchema: {} } }),
    ['the schema'],
  ],
  [
    'a schema key written twice',
    (tool) => `[{"inputSchema": 1, ${line(sound()).slice(1)}, ${line(tool)}]`,
    ['sound', 't'],
  ],
  ['a byte-order mark', (tool) => `\uFEFF${pretty(tool)}`, ['t']],
  [
    'brackets in strings',
    (tool) => pretty([{ ...sound(), description: '\\"]}//é\\'.repeat(300) }, tool]),
    ['sound', 't'],
  ],
])('%s', (_, envelope, names) => {
  test('is read, and only the tool changes', () => {
    const { run, read } = project({ 'tools.txt': envelope(broken('t')) });
    expect(listed(run(['check', 'tools.txt', '--format', 'json']))).toEqual(names);
    expect(run(['fix', 'tools.txt']).status).toBe(0);
    expect(read('tools.txt')).toBe(envelope(sound('t')));
  });
});

test.each([
  ['little', (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['big', (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
])('%s-endian UTF-16 is found by a walk, and stays so', (_, encode) => {
  const { run, bytes } = project({ 'tools.json': encode(pretty(broken('Zürich 🚀'))) });
  expect(run(['fix']).status).toBe(0);
  expect(bytes('tools.json')).toEqual(encode(pretty(sound('Zürich 🚀'))));
});

describe('standard input', () => {
  test('is checked', () => {
    const { status, stdout } = project().run(['check', '-'], pretty(broken()));
    expect([status, stdout]).toEqual([1, expect.stringMatching(/^<stdin>:15:9 /)]);
  });

  test('is printed fixed, with the report on standard error', () => {
    const { status, stdout, stderr } = project().run(['fix', '-'], pretty(broken('t')));
    expect([status, stdout]).toEqual([0, pretty(sound('t'))]);
    expect(stderr).toContain('1 fixed');
  });

  test('is passed on as it is when nothing can be fixed', () => {
    const { status, stdout } = project().run(['fix', '-', '--exact'], pretty(broken()));
    expect([status, stdout]).toEqual([1, pretty(broken())]);
  });
});

describe('a walk', () => {
  const tool = pretty(broken());
  const files = (run: any, ...args: string[]) =>
    listed(run(['check', ...args, '--format', 'json']), 'file');

  test('passes over what is ignored, installed, linked or unrelated', () => {
    const { run, path } = project({
      '.git/HEAD': '',
      '.gitignore': 'build/\r\n*.out.json\r\n',
      '.well-known/mcp.json': tool,
      'a dir/.gitignore': '!keep.out.json\n',
      'a dir/keep.out.json': tool,
      'a dir/drop.out.json': tool,
      'build/tools.json': tool,
      'env/pyvenv.cfg': '',
      'env/tools.json': tool,
      'node_modules/a/tools.json': tool,
      'notes.md': `# Notes\n\n${tool}`,
      'package.json': '{"type": "module", "keywords": ["x-mcp-header"]}',
      'unrelated.json': '{"cut": ',
      'tools.json': tool,
    });
    symlinkSync(path('build'), path('linked'));
    symlinkSync(path('tools.json'), path('alias.json'));
    expect(files(run).sort()).toEqual([
      '.well-known/mcp.json',
      'a dir/keep.out.json',
      'tools.json',
    ]);
    expect(run(['check']).status).toBe(1);
    expect(files(run, 'a dir')).toEqual(['a dir/keep.out.json']);
    expect(files(run, 'build', 'a dir/drop.out.json')).toEqual([
      'build/tools.json',
      'a dir/drop.out.json',
    ]);
  });

  test('takes globs and Windows separators, and reads a file once', () => {
    const { run } = project({
      'a/b/one.snap': tool,
      'a/two.json': tool,
      'a/[id].json': tool,
      'x (old)/t.json': tool,
    });
    expect(files(run, 'x (old)/*.json')).toEqual(['x (old)/t.json']);
    expect(files(run, '**/*.snap')).toEqual(['a/b/one.snap']);
    expect(files(run, 'a/**')).toEqual(['a/[id].json', 'a/b/one.snap', 'a/two.json']);
    expect(files(run, 'a\\two.json', './a/two.json', 'a/[id].json')).toEqual([
      'a/two.json',
      'a/[id].json',
    ]);
  });

  test('that finds nothing says so', () => {
    expect(project().run(['check'])).toEqual({
      status: 0,
      stdout: 'No tool with an x-mcp-header annotation was found.\n',
      stderr: '',
    });
  });
});

describe('bad input', () => {
  const nested = (depth: number) => `${'{"items":'.repeat(depth)}{}${'}'.repeat(depth)}`;
  test.each<[string, string | Uint8Array, RegExp]>([
    ['empty', ' \n', /^bad\.json {2}error: The input is empty/],
    ['cut off', pretty(broken()).slice(0, 120), /^bad\.json:\d+:\d+ {2}error: The JSON is cut off/],
    ['missing a comma', '{\n "a": 1\n "b": 2}', /^bad\.json:3:2 {2}error: .*comma expected/],
    [
      'cut off in a later line',
      `${line(broken())}\n{"name":`,
      /^bad\.json:2:9 {2}error: The JSON is cut off/,
    ],
    ['not a tool', '{"type": "module"}', /^bad\.json {2}error: There is no tool/],
    [
      'a schema of tools',
      line({ $defs: { Tool: { properties: { inputSchema: {} } } } }),
      /There is no tool/,
    ],
    [
      'an error reply',
      line({ error: { message: 'Session not found' } }),
      /error reply.*Session not found/,
    ],
    [
      'a schema that is no object',
      pretty([broken(), { name: 'b', inputSchema: null }]),
      /^bad\.json:\d+:20 {2}error: The inputSchema of b is null/,
    ],
    [
      'a deep schema',
      `[${line(broken())},{"inputSchema":${nested(50_000)}}]`,
      /^bad\.json:1:\d+ {2}error: .*256 levels/,
    ],
    [
      'a deep output schema',
      `{"inputSchema":{},"outputSchema":${nested(50_000)}}`,
      /^bad\.json:1:\d+ {2}error: .*256 levels/,
    ],
    ['a deep envelope', nested(50_000), /^bad\.json:1:\d+ {2}error: .*256 levels/],
    ['millions of levels', '['.repeat(5_000_000), /^bad\.json:1:257 {2}error: .*256 levels/],
    ['deep and cut off', '['.repeat(50_000), /^bad\.json:1:257 {2}error: .*256 levels/],
    [
      'Latin-1',
      Buffer.from(pretty(broken('Zürich')), 'latin1'),
      /^bad\.json {2}error: .*not valid UTF-8/,
    ],
    ['UTF-16 with no mark', Buffer.from(pretty(broken()), 'utf16le'), /byte-order mark/],
  ])('%s: one message, nothing written, and the other file is fixed', (_, content, message) => {
    const { run, read, bytes } = project({ 'bad.json': content, 'good.json': pretty(broken('t')) });
    const { status, stderr } = run(['fix', 'bad.json', 'good.json']);
    expect([status, stderr.split('\n')]).toEqual([2, [expect.stringMatching(message), '']]);
    expect(bytes('bad.json').equals(Buffer.from(content))).toBe(true);
    expect(read('good.json')).toBe(pretty(sound('t')));
  });

  test.each([
    [['check', 'missing.json'], 'no such file'],
    [['check', '*.json'], 'No file matches'],
    [[], 'Name a command'],
    [['chek'], 'Unknown command: chek'],
    [['fix', '--dry-run=1'], 'dry-run'],
    [['fix', '!a/**'], '--exclude'],
    [['check', '--dry-run'], 'Unknown argument'],
    [['check', '--format', 'xml'], 'Invalid values'],
    [['check', '--format', 'json', '--format', 'text'], 'Give --format once'],
    [['check', '-', 'a.json'], 'alone'],
    [['fix', '--exact', '--unsafe'], 'not both'],
    [['fix', '--keep', 'Zone'], 'HEADER=PATH'],
    [['fix', '--keep', 'Zone=a', '--keep', 'zone=b'], 'two arguments'],
  ])('%j exits with 2', (args, message) => {
    expect(project().run(args)).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });
});
