import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/paths.js';
import { project } from '../support/project.js';

// What release 0.1.0 wrote or read. These files never change.
const stored = (name: string) => readFileSync(join(ROOT, 'fixtures/stored', name), 'utf8');

test('the JSON report still has every field of version 1, with its value', () => {
  const { stdout } = project({ 'tools.json': stored('tools.json') }).run([
    'check',
    '--format=json',
  ]);
  expect(JSON.parse(stdout)).toMatchObject(JSON.parse(stored('report-1.json')));
});

test('a report of version 1 is an earlier list', () => {
  const { run } = project({
    'report.json': stored('report-1.json'),
    'tools.json': JSON.stringify([JSON.parse(stored('tools.json').replace('"Zone"', '"Area"'))[0]]),
  });
  const { status, stdout } = run(['check', '--against', 'report.json']);
  expect([status, stdout]).toEqual([
    1,
    expect.stringContaining('sent "Zone", and now sends "Area"'),
  ]);
});

test('an ignore file of version 1 leaves out what it did', () => {
  const names = ['a.json', 'a.invalid.json', 'data/b.json', 'data/keep.json'];
  const { run } = project({
    '.mcp-header-fix-ignore': stored('ignore-1.txt'),
    ...Object.fromEntries(names.map((name) => [name, stored('tools.json')])),
  });
  const { tools } = JSON.parse(run(['check', '--format=json']).stdout);
  expect(new Set(tools.map(({ file }) => file))).toEqual(new Set(['a.json', 'data/keep.json']));
});
