import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { markerIn } from '../../src/languages/pydantic/marker.js';
import { ROOT } from '../support/paths.js';
import { project } from '../support/project.js';
import { hasPython } from '../support/python.js';
import { MARKER, pythonFiles, python } from './support.js';

const RELEASED = readFileSync(join(ROOT, 'test/pydantic/released/inline_headers.py'), 'utf8');

test.skipIf(!hasPython)('the marker passes its own tests', () => {
  const tests = join(ROOT, 'test/pydantic/test_inline_headers.py');
  const cwd = join(ROOT, 'src/languages/pydantic');
  expect(python(['-m', 'pytest', '-q', '-p', 'no:cacheprovider', tests], { cwd })).toMatch(
    /\d+ passed/,
  );
});

test('the built command fixes the example, and writes the marker beside it', () => {
  const { run, read } = project(pythonFiles(join(ROOT, 'examples/pydantic')));
  expect([['check'], ['fix'], ['check']].map((args) => run(args).status)).toEqual([1, 0, 0]);
  expect(read('server.py')).toContain('site: Annotated[Site, InlineHeaders("zone")],');
  expect(read('inline_headers.py')).toContain('class InlineHeaders');
});

describe.each([
  ['current', MARKER.replace(/^#.*\n/gm, '')],
  ['earlier', RELEASED],
])('the %s marker', (version, text) => {
  const ruff = (input: string, command: string[], ...settings: string[]) => {
    const options = settings.flatMap((setting) => ['--config', setting]);
    return python(['-m', 'ruff', ...command, '-q', '--isolated', ...options, '-'], { input });
  };

  test('is known with any line ends, a licence above it, and no docstrings', () => {
    expect(markerIn(`\uFEFF# Licence\n\n${text}`.replaceAll('\n', '\r\n'))).toBe(version);
    expect(markerIn(text.replace(/^ *"""[^]*?"""\n/gm, ''))).toBe(version);
  });

  test
    .skipIf(!hasPython)
    .each([
      ['line-length=40'],
      ['line-length=60', 'format.preview=true'],
      ['line-length=79', 'format.quote-style="single"', 'format.indent-style="tab"'],
      ['line-length=200', 'indent-width=2', 'format.skip-magic-trailing-comma=true'],
    ])('is known after ruff formats it with %s', (...settings) => {
    const formatted = ruff(text, ['format'], ...settings);
    expect(formatted).not.toBe(text);
    expect(markerIn(formatted)).toBe(version);
  });

  test.skipIf(!hasPython)('is known after its imports are sorted another way', () => {
    const settings = [
      'lint.isort.force-single-line=true',
      'lint.isort.required-imports=["from __future__ import annotations"]',
    ];
    const sorted = ruff(text, ['check', '--select', 'I', '--fix'], ...settings);
    expect(sorted).toContain('from typing import TypeVar');
    expect(markerIn(sorted)).toBe(version);
  });

  test.each([
    ['a statement more', `${text}\nInlineHeaders._rewrite = lambda self, schema, _: schema\n`],
    ['another string', text.replace('"x-mcp-header", {', '"x-header", {')],
    [
      'another indentation',
      text.replace('        return deepcopy(s', '            return deepcopy(s'),
    ],
    [
      'another grouping',
      text.replace('or (rest and name not in value)', 'or rest and name not in value'),
    ],
    ['another import', text.replace('from copy import', 'from mine import')],
  ])('is not trusted with %s', (_, edited) => {
    expect(markerIn(edited)).toBe('edited');
  });
});
