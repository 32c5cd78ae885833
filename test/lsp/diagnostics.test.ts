import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { edit, H, NULLABLE, PYTHON_NESTED, toolJson, ZOD_NULLISH, zodServer } from './support.js';

const BROKEN = toolJson({ region: NULLABLE });
const SOUND = toolJson({ region: { type: 'string', [H]: 'Region' } });
const AMBIGUOUS = ['ambiguous-type "type": ['];

test('reports on unsaved text, and on the saved file again once it is closed', async () => {
  const { type, shown, shows, close } = await edit({ 'tools.json': SOUND });
  expect(await type('tools.json', BROKEN)).toMatchObject([
    { severity: 1, source: 'mcp-header-fix', message: expect.stringMatching(/^search: "Region"/) },
  ]);
  expect(shown('tools.json')).toEqual(AMBIGUOUS);
  await close('tools.json');
  await shows('tools.json').toEqual([]);
});

test('checks new and untitled files, and leaves alone what check does', async () => {
  const files = { '.gitignore': 'dist\n', 'dist/tools.json': BROKEN, 'package.json': '{}' };
  const { type, shown } = await edit(files);
  for (const name of ['new/tools.json', 'untitled:Untitled-1']) {
    await type(name, BROKEN);
    expect(shown(name)).toEqual(AMBIGUOUS);
  }
  expect(await type('dist/tools.json')).toEqual([]);
  expect(await type('package.json', '{"half": ')).toEqual([]);
});

test('counts columns in UTF-16, with CRLF and a byte-order mark, open or closed', async () => {
  const text = `\uFEFF{"name": "😀ü", "inputSchema": {"type": "object", "properties": {"😀": {"type": "string", "${H}": "A "},\r\n"b": {"type": "string", "${H}": "B "}}}}`;
  const { type, shows } = await edit({ 'tools.json': text });
  const expected = ['A', 'B'].map((name) => `invalid-name "${H}": "${name} "`);
  await shows('tools.json').toEqual(expected);
  for (const sent of [text, text.slice(1), text.replace('\r\n', '\r')]) {
    await type('tools.json', sent);
    await shows('tools.json').toEqual(expected);
  }
});

test('follows an imported file, in the editor and on disk', async () => {
  const shared = (leaf: string) => `import { z } from 'zod';\nexport const Region = ${leaf};\n`;
  const sound = shared(`z.string().meta({ '${H}': 'Region' })`);
  const misnamed = sound.replace("'Region'", "'Re gion'");
  const shapes = { a: 'region: Region', b: 'region: Region' };
  const { type, shown, shows, close, write, changedOnDisk, uriOf, watchers } = await edit({
    'shared.ts': sound,
    'server.ts': zodServer(shapes, "import { Region } from './shared.js';"),
  });
  expect(await type('server.ts')).toEqual([]);

  const [diagnostic, ...others] = await type('shared.ts', misnamed);
  expect(others).toEqual([]);
  expect(diagnostic!.message).toMatch(/^a and b: /);
  expect(diagnostic!.relatedInformation![0]!.location.uri).toBe(uriOf('server.ts'));
  expect(shown('shared.ts')).toEqual([`invalid-name '${H}': 'Re gion'`]);
  await shows('server.ts').toHaveLength(2);

  await close('shared.ts');
  await shows('server.ts').toEqual([]);
  write('shared.ts', misnamed);
  await changedOnDisk('shared.ts');
  await shows('server.ts').toHaveLength(2);
  expect(watchers.join()).toMatch(/\bts\b/);
});

test('follows the contract, and reports on it', async () => {
  const contract = 'mcp-header-fix.json';
  const { type, shown, shows } = await edit({
    'tools.json': toolJson({ zone: { type: 'string' } }),
  });
  expect(await type('tools.json')).toEqual([]);
  await type(contract, '{ "headers": { "Zone": ["zone"], "Rack": ["rack"] } }');
  expect(shown(contract)).toEqual(['unused-header "Rack": ["rack"]']);
  await shows('tools.json').toEqual([expect.stringMatching(/^missing-header "zone"/)]);

  expect(await type(contract, '{ "headers": { "Zo')).toMatchObject([
    { message: expect.stringContaining('not valid JSON') },
  ]);
  await shows('tools.json').toEqual([]);
});

test('keeps a finding in a file that has no reader while another is typed in', async () => {
  const go = `package main\n\nvar extra = map[string]any{"${H}": "Zone"}\n`;
  const { type, shows } = await edit({ 'main.go': go, 'tools.json': SOUND });
  await type('tools.json');
  await type('tools.json', BROKEN);
  await shows('main.go').toEqual([expect.stringMatching(/^unaccounted .*x-mcp-header/)]);
});

test('takes out what a comment excuses', async () => {
  const { type } = await edit({});
  const excused = BROKEN.replace('"type": [', '// mcp-header-fix-ignore: known\n$&');
  expect(await type('tools.json', excused)).toEqual([]);
});

test.each([
  ['tools.json', BROKEN],
  ['server.ts', zodServer({ search: `region: ${ZOD_NULLISH}` })],
  ['server.py', PYTHON_NESTED],
])('answers each stage of typing %s, and keeps nothing stale', async (name, text) => {
  const { type, actions, hover } = await edit({});
  const whole = await type(name, text);
  expect(whole).toHaveLength(1);
  for (let length = 0; length < text.length; length += 11) {
    const half = text.slice(0, length);
    const found = await type(name, half);
    for (const { range } of found) expect(range.end.line).toBeLessThan(half.split('\n').length);
    if (!half.includes('x-mcp-')) expect(found).toEqual([]);
    if (found.length > 0) await actions(name);
    await hover(name, H);
  }
  expect(await type(name, text)).toEqual(whole);
});

test('keeps the names of a folder that is opened through a link', async () => {
  const { path, type, shows, connection, uriOf } = await edit(
    { 'real/a.json': SOUND, 'real/b.json': BROKEN },
    { folders: [] },
  );
  symlinkSync(path('real'), path('link'));
  await connection.sendNotification('workspace/didChangeWorkspaceFolders', {
    event: { added: [{ name: 'link', uri: uriOf('link') }], removed: [] },
  });
  expect(await type('link/a.json', BROKEN)).toHaveLength(1);
  await shows('link/b.json').toEqual(AMBIGUOUS);
});

test('gives each folder its own contract, and checks a file outside them alone', async () => {
  const plain = toolJson({ zone: { type: 'string' } });
  const { type, shown } = await edit(
    {
      'outer/tools.json': plain,
      'outer/inner/tools.json': plain,
      'outer/inner/mcp-header-fix.json': '{ "headers": { "Zone": ["zone"] } }',
      'loose/a.json': BROKEN,
      'loose/b.json': BROKEN,
      'loose/mcp-header-fix.json': '{ "headers": { "Rack": ["rack"] } }',
    },
    { folders: ['outer', 'outer/inner'] },
  );
  expect(await type('outer/tools.json')).toEqual([]);
  expect(await type('outer/inner/tools.json')).toMatchObject([{ code: 'missing-header' }]);
  expect(await type('loose/a.json')).toHaveLength(1);
  expect(await type('loose/mcp-header-fix.json')).toEqual([]);
  expect(shown('loose/b.json')).toEqual([]);
});

test('shows on hover the header, the tools that send it, and those that are dropped', async () => {
  const shapes = {
    a: 'region: Region',
    b: 'at: z.object({ region: Region })',
    c: 'all: z.array(Region)',
  };
  const head = `const Region = z.string().meta({ '${H}': 'Region' });`;
  const { type, hover } = await edit({ 'tools.json': SOUND, 'server.py': PYTHON_NESTED });
  await type('server.ts', zodServer(shapes, head));
  expect(await hover('server.ts', 'Region }) }, ()')).toBe(
    [
      'Mcp-Param-Region',
      'Sent by 3 tools:',
      '  a: region (string)',
      '  b: at.region (string)',
      '  search: region (string)',
      'Clients drop c.',
    ].join('\n'),
  );
  expect(await hover('server.ts', H)).toBe(await hover('server.ts', 'Region }) }, ()'));
  expect(await hover('server.ts', 'McpServer')).toBeUndefined();
  await type('server.py');
  expect(await hover('server.py', H)).toBe(
    'Mcp-Param-Zone\nNo tool sends it.\nClients drop place.',
  );
});
