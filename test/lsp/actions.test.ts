import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyEdits } from '../../src/languages/edits.js';
import { alignEdits } from '../../src/lsp/edit.js';
import {
  edit,
  fixedByCommand,
  H,
  NULLABLE,
  PYTHON_NESTED,
  toolJson,
  ZOD_NULLISH,
  zodServer,
} from './support.js';

const REGION = { type: 'string', [H]: 'Region' };
const LIST = `[${toolJson({ region: NULLABLE }, 'a')}, ${toolJson({ region: NULLABLE }, 'b')}]`;
const ACROSS_FILES = {
  'shared.ts': `import { z } from 'zod';\nexport const Region = ${ZOD_NULLISH};\n`,
  'server.ts': zodServer({ a: 'region: Region' }, "import { Region } from './shared.js';"),
};

test.each([
  ['JSON with CRLF', { 'tools.json': `\uFEFF${LIST.replaceAll('\n', '\r\n')}` }, ['tools.json']],
  ['zod in another file', ACROSS_FILES, ['shared.ts']],
  ['Python with a new marker', { 'server.py': PYTHON_NESTED }, ['server.py', 'inline_headers.py']],
])('fixes all of %s to the bytes that fix writes', async (_, files, changed) => {
  const { type, actions, apply, shows } = await edit(files);
  const [name, text] = Object.entries(files).at(-1)!;
  await type(name, text);
  const [fixAll, ...others] = await actions(name, 'source.fixAll');
  expect(others).toEqual([]);
  expect(await apply(fixAll!)).toEqual(fixedByCommand(files, changed));
  await shows(name).toEqual([]);
});

test('fixes one tool with a quick fix, and no other file with fix all', async () => {
  const other = toolJson({ region: NULLABLE }, 'other');
  const { type, actions, apply, shown } = await edit({ 'tools.json': LIST, 'other.json': other });
  await type('tools.json');
  const [quick, all] = await actions('tools.json');
  expect(quick).toMatchObject({ title: expect.stringMatching(/^Fix a: /), isPreferred: true });
  await apply(quick!);
  expect(shown('tools.json')).toHaveLength(1);
  expect(Object.keys(await apply(all!))).toEqual(['tools.json']);
  expect(shown('tools.json')).toEqual([]);
});

test('fixes the tools of other files too, where fix edits a shared file for them', async () => {
  const from = (name: string) => `import { ${name} } from './shared.js';`;
  const files = {
    'shared.ts': `${ACROSS_FILES['shared.ts']}export const Zone = ${ZOD_NULLISH};\n`,
    'a.ts': zodServer({ a: 'region: Region' }, from('Region')),
    'b.ts': zodServer({ b: 'zone: Zone' }, from('Zone')),
  };
  const { type, actions, apply } = await edit(files);
  await type('a.ts');
  const [fixAll] = await actions('a.ts', 'source.fixAll');
  expect(await apply(fixAll!)).toEqual(fixedByCommand(files, ['shared.ts']));
});

test('edits a closed file that has a byte-order mark', async () => {
  const files = {
    ...ACROSS_FILES,
    'shared.ts': `\uFEFF${ACROSS_FILES['shared.ts'].replace('\n', ' ')}`,
  };
  const { type, actions, apply } = await edit(files);
  await type('server.ts');
  const [quick] = await actions('server.ts', 'quickfix');
  const { 'shared.ts': fixed } = fixedByCommand(files, ['shared.ts']);
  expect(await apply(quick!)).toEqual({ 'shared.ts': fixed!.slice(1) });
});

test('labels an unsafe fix, and keeps it out of fix all', async () => {
  const files = {
    'tools.json': toolJson({ id: { type: 'integer', maximum: 2 ** 60, [H]: 'Id' } }),
  };
  const { type, actions, apply } = await edit(files);
  await type('tools.json');
  expect(await actions('tools.json', 'source.fixAll')).toEqual([]);
  const [unsafe, ...others] = await actions('tools.json');
  expect(others).toEqual([]);
  expect(unsafe!.title).toMatch(/^Unsafe fix for search: clamp id.*no longer offers/);
  expect(unsafe!.isPreferred).toBe(false);
  expect(await apply(unsafe!)).toEqual(fixedByCommand(files, ['tools.json'], '--unsafe'));
});

test('offers each argument that could keep a header', async () => {
  const files = { 'tools.json': toolJson({ from: REGION, to: REGION }) };
  const { type, actions, apply } = await edit(files);
  await type('tools.json');
  const offered = await actions('tools.json');
  expect(offered.map(({ title }) => title)).toEqual([
    'Fix search: keep Region on from',
    'Fix search: keep Region on to',
  ]);
  const expected = fixedByCommand(files, ['tools.json'], '--keep', 'Region=to');
  expect(await apply(offered[1]!)).toEqual(expected);
});

test('says why there is no fix, and offers to give the header up', async () => {
  const { type, actions, apply } = await edit({});
  await type('tools.json', toolJson({ all: { type: 'array', items: REGION } }));
  const [refused, strip] = await actions('tools.json');
  expect(refused!.disabled!.reason).toMatch(/no single argument.*Move the annotation/);
  expect(strip!.title).toMatch(/^Give up a header in search/);
  expect((await apply(strip!))['tools.json']).not.toContain(H);
});

test('adds a header that the contract asks for', async () => {
  const files = {
    'mcp-header-fix.json': '{ "headers": { "Zone": ["zone"] } }',
    'tools.json': toolJson({ zone: { type: 'string' } }),
  };
  const { type, actions, apply } = await edit(files);
  await type('tools.json');
  const [quick] = await actions('tools.json', 'quickfix');
  expect(await apply(quick!)).toEqual(fixedByCommand(files, ['tools.json']));
});

test('makes no edit from an action whose tool has gone', async () => {
  const { type, actions, apply } = await edit({ 'tools.json': LIST });
  await type('tools.json');
  const [quick] = await actions('tools.json');
  await type('tools.json', toolJson({ region: NULLABLE }, 'other'));
  await expect(apply(quick!)).rejects.toThrow('nothing to fix');
});

test('gives a plain editor its edits at once, and none that need a new file', async () => {
  const files = { 'tools.json': LIST, 'server.py': PYTHON_NESTED };
  const { type, actions } = await edit(files, { capabilities: {} });
  await type('tools.json');
  expect((await actions('tools.json')).map(({ edit }) => Object.keys(edit!))).toEqual([
    ['changes'],
    ['changes'],
  ]);
  await type('server.py');
  expect(await actions('server.py')).toEqual([]);
});

test('aligns edits to places that a line and a column can name', () => {
  const texts = fc.string({ unit: fc.constantFrom('a', '\r\n', '\n', '😀'), maxLength: 8 });
  const cuts = fc.array(fc.tuple(fc.nat(16), fc.nat(2), texts), { maxLength: 4 });
  const property = fc.property(texts, cuts, (text, wanted) => {
    let done = 0;
    const edits = wanted.map(([gap, length, inserted]) => {
      const start = Math.min(done + (gap % 4), text.length);
      return { start, end: (done = Math.min(start + length, text.length)), text: inserted };
    });
    const aligned = alignEdits(text, edits);
    expect(applyEdits(text, aligned)).toBe(applyEdits(text, edits));
    for (const at of aligned.flatMap(({ start, end }) => [start, end]))
      expect(text.slice(0, at)).not.toMatch(/[\r\uD83D]$/);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
