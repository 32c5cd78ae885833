import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../src/languages/pydantic/limits.js';
import { project } from '../support/project.js';
import { hasPython } from '../support/python.js';
import { dice } from './programs.js';
import { fix, fixtures, python, read } from './support.js';

const SERVER = `"""Zürich's tools 🏔."""

from mcp.server import MCPServer
from pydantic import Field, RootModel

mcp = MCPServer("größe")  # naïve


class Zone(RootModel[str]):
    pass


@mcp.tool()
def run(
    größe: int,  # 🏔
    zone: Zone = Field(json_schema_extra={"x-mcp-header": "Zone"}),
) -> str:
    return "é"
`;

describe('a file as people save it gets the same patch', () => {
  test.each<[string, (text: string) => string]>([
    ['with CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['with CR', (text) => text.replaceAll('\n', '\r')],
    ['with a byte-order mark', (text) => `\uFEFF${text}`],
    ['with tabs', (text) => text.replaceAll('    ', '\t')],
    ['with two spaces', (text) => text.replaceAll('    ', '  ')],
    ['with no last line break', (text) => text.trimEnd()],
    [
      'with a shebang and a coding line',
      (text) => `#!/usr/bin/env python\n# coding: utf-8\n${text}`,
    ],
    ['with a form feed', (text) => text.replace('\n@mcp', '\n\f@mcp')],
  ])('%s', async (_, save) => {
    const clean = await fix({ 'server.py': SERVER });
    const saved = await fix({ 'server.py': save(SERVER) });
    expect(saved.outcomes).toEqual({ run: 'fixed' });
    expect(saved.after['server.py']).toBe(save(clean.after['server.py']!));
  });

  test('with a byte-order mark before its first import', async () => {
    const { after } = await fix({ 'server.py': `\uFEFF${SERVER.slice(SERVER.indexOf('from'))}` });
    expect(after['server.py']).toMatch(/^\uFEFFfrom typing import Annotated\n\nfrom mcp/);
  });
});

test.each([
  ['an open bracket', SERVER.replace('),\n)', ',\n)')],
  ['a missing block', SERVER.replace('    return "é"\n', '')],
  ['uneven indentation', `${SERVER}  x = 1\n`],
  ['Python 2', `${SERVER}print "done"\n`],
  ['a merge conflict', `${SERVER}<<<<<<< HEAD\n`],
])('a file with %s gets exit 2 and is not written', (_, text) => {
  const { run, read: contents } = project({ 'server.py': text });
  const { status, stderr } = run(['fix']);
  expect(status).toBe(2);
  expect(stderr).toMatch(/server\.py:\d+:\d+.*not valid Python/s);
  expect(contents('server.py')).toBe(text);
});

test.each([
  ['def f(): await g()', 'async def f(): await g()\ndef h(): return (await x for x in y)'],
  ['f(a=1, b)', 'f(a=1,  # c\n  *b.c(), **d)'],
  ['def f(a, *, a): ...', 'def f(é, è, /, *, a): ...'],
  ['x = f() as y', 'with (a as b, c as d): ...\nmatch x:\n    case [1] as y: ...'],
  ['x := 1', '(x := 1)'],
  ['f(a=1, a=2)', 'f(a=1, **a)'],
  ['x = "C:\\Users"', 'x = r"C:\\Users" + "C:\\\\Users" + "\\xFF"'],
  ['x = 012', 'x = 00 + 012.5 + 0o12'],
  ['class A:\n    return 1', 'def f():\n    class A: ...\n    return lambda: (yield)'],
  ['for a in b:\n    def f(): break', 'while a:\n    if b: break'],
  ['try: ...\nexcept: ...\nexcept A: ...', 'try: ...\nexcept A: ...\nexcept: ...'],
  ['def f(**k, a): ...', 'class A[T: str = str, *Ts = *tuple[int], **P = [int]]: ...'],
  ['def f(a, *): ...', 'type X[T = dict[str, list[int]], U: (int, str) = int] = list[T]'],
  ['x: int: 1', 'class A[T: int]: ...\nx: A[1:2]'],
])('%s is a syntax error, although the grammar takes it', async (invalid, valid) => {
  const errors = async (text: string) => (await read({ 'a.py': `${text}\n` }, true)).errors;
  expect([await errors(invalid), await errors(valid)]).toMatchObject([
    [{ offset: expect.any(Number) }],
    [],
  ]);
});

describe('past a limit', () => {
  const head = `${SERVER}from typing import *\nfrom pydantic import BaseModel\n`;
  const chain = (length: number, first: string, next: (at: number) => string) =>
    [first, ...Array.from({ length }, (_, at) => next(at))].join('\n');
  const taking = (type: string) => `\n@mcp.tool()\ndef big(a: ${type}): ...\n`;

  test.each([
    ['size', `#${'x'.repeat(LIMITS.fileSize)}`],
    ['brackets', `x = ${'('.repeat(201)}${')'.repeat(201)}`],
    ['syntax nodes', `x = [${'1,'.repeat(LIMITS.syntaxNodes / 2)}]`],
    ['indentation', chain(120, '', (at) => `${' '.repeat(at)}if x:`) + ' pass'],
  ])('of %s, a file is refused', async (_, text) => {
    const { tools, errors } = await read({ 'server.py': head + text });
    expect(tools).toEqual([]);
    expect(errors.map(({ message }) => message)).toEqual([
      expect.stringMatching(/limit|more than/),
    ]);
  });

  test.each([
    ['nested types', taking(`${'list['.repeat(150)}int${']'.repeat(150)}`)],
    [
      'nested models',
      chain(
        3000,
        'class M0(BaseModel): ...',
        (at) => `class M${at + 1}(BaseModel):\n    a: M${at}`,
      ) + taking('M3000'),
    ],
    [
      'doubling types',
      chain(60, 'T0 = int', (at) => `T${at + 1} = tuple[T${at}, T${at}]`) + taking('T60'),
    ],
    [
      'doubling dicts',
      chain(60, 'D0 = {}', (at) => `D${at + 1} = {"anyOf": [D${at}, D${at}]}`) +
        taking('str = Field(json_schema_extra=D60)'),
    ],
    ['conditions', chain(5000, 'T = int', () => 'if a: T = str') + taking('T')],
    [
      'doubling strings',
      chain(60, 's = "ab"', () => 's = s + s') +
        taking('str = Field(json_schema_extra={"x-mcp-header": s})'),
    ],
    ['doubling lists', chain(60, 'v = [int]', () => 'v = [*v, *v]') + taking('Union[v]')],
    [
      'doubling calls',
      chain(
        60,
        'def f0(): return int',
        (at) => `def f${at + 1}():\n    f${at}()\n    return f${at}()`,
      ) + taking('f60()'),
    ],
    [
      'a generic that grows',
      'T = TypeVar("T")\nclass G(BaseModel, Generic[T]):\n    a: "G[list[T]]"\n    b: "G[set[T]]"' +
        taking('G[int]'),
    ],
  ])('of %s, only that tool is unknown', async (_, text) => {
    expect((await fix({ 'server.py': head + text })).outcomes).toEqual({
      run: 'fixed',
      big: 'unknown',
    });
  });
});

test('a mutated fixture never crashes, and a patch never breaks its syntax', async () => {
  const { roll, pick } = dice(Number(process.env.SEED ?? 1));
  const written: [string, string][] = [];
  for (let round = 0; round < Number(process.env.ROUNDS ?? 600); round++) {
    const { files, options } = pick(...fixtures);
    const name = pick(...Object.keys(files));
    let parts: string[] = files[name].match(roll(2) ? /.*\n/g : /\w+|\s+|[^]/g) ?? [''];
    for (let times = 1 + roll(2); times > 0; times--) {
      const other = pick(
        pick(...parts),
        pick(...parts),
        'None',
        '*',
        '()',
        '[]',
        '"',
        ';',
        '\\\n',
        ' # c\n',
      );
      parts = parts.toSpliced(roll(parts.length || 1), roll(2), ...(roll(3) ? [other] : []));
    }
    const mutated = { ...files, [name]: parts.join('') };
    const { after } = await fix(mutated, options, true).catch((cause) => {
      throw new Error(mutated[name], { cause });
    });
    for (const file in mutated)
      if (after[file] !== mutated[file]) written.push([mutated[file], after[file]!]);
  }
  expect(written.length).toBeGreaterThan(50);
  if (!hasPython) return;

  const program = `
import ast, json, sys
def parses(text):
    try:
        return bool(ast.parse(text))
    except SyntaxError:
        return False
print(json.dumps([new for old, new in json.load(sys.stdin) if parses(old) and not parses(new)]))`;
  expect(
    JSON.parse(python(['-W', 'ignore', '-c', program], { input: JSON.stringify(written) })),
  ).toEqual([]);
}, 600_000);
