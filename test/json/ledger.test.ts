import { describe, expect, test } from 'vitest';
import { checkTool } from '../../src/index.js';
import { json } from '../../src/languages/json/index.js';
import { isSnapshot } from '../../src/languages/json/start.js';
import { inMemory } from '../../src/run/workspace.js';
import { broken, H, pretty, sound, tool } from '../support/tools.js';

const ZONE = { type: 'string', [H]: 'Zone' };

async function read(content: unknown, { file = 'a.json', named = false, every = false } = {}) {
  const text = typeof content === 'string' ? content : pretty(content);
  const reading = await json.read([{ file, named }], inMemory(new Map([[file, text]])), { every });
  return {
    ...reading,
    names: reading.tools.map(({ name }) => name),
    writes: reading.ledger!.map(({ place }) => text.slice(place.offset, place.end)),
  };
}

describe.each([false, true])('an annotation in no tool, in a file that is named: %s', (named) => {
  test.each([
    { openapi: '3.1.0', paths: { '/': { get: { parameters: [{ in: 'query', schema: ZONE }] } } } },
    { $defs: { Site: { properties: { default: ZONE } } } },
    [{ type: 'function', function: { name: 'f', parameters: { properties: { zone: ZONE } } } }],
    { overrides: { zone: { [H]: 'Zone' } } },
    { tools: [sound()], shared: ZONE },
  ])('is entered from %j', async (content) => {
    expect(await read(content, { named })).toMatchObject({
      errors: [],
      writes: [`"${H}": "Zone"`],
    });
  });
});

test.each([
  { description: `Set "${H}": "Zone" on it.` },
  { keywords: [H], strip: { [H]: true }, help: { [H]: 'Copies an argument' } },
  { dependencies: { [H]: '^1.0.0' } },
  { components: { schemas: { Meta: { properties: { [H]: { type: 'string' } } } } } },
  { components: { examples: { one: { value: ZONE } } }, responses: { 200: { schema: ZONE } } },
  { type: 'object', description: `The settings for ${H}.` },
  { tools: [{ name: 't', findings: [{ message: `Write "${H}".`, pointer: `/a/${H}` }] }] },
])('a walk finds nothing in %j', async (content) => {
  expect(await read(content)).toMatchObject({ tools: [], errors: [], writes: [] });
});

test('a file that only starts like JSON is an entry if it has the key, and never an error', async () => {
  const file = 'tools.tmpl';
  const template = (key: string) => `{"tools": [{{ range . }}{${key}: "Zone"}{{ end }}]}`;
  expect(await read(template(`"${H}"`), { file })).toMatchObject({
    errors: [],
    writes: [`"${H}"`],
  });
  expect(await read(template('mcpHeader'), { file })).toMatchObject({ errors: [], writes: [] });
});

test('a walk reads the tools with no annotation only if every tool is asked for', async () => {
  const tools = [tool('t', {})];
  expect(await read(tools)).toMatchObject({ names: [], passedOver: ['a.json'] });
  expect(await read(tools, { every: true })).toMatchObject({ names: ['t'], passedOver: [] });
  for (const other of [{ type: 'object' }, { inputSchema: './input.json' }])
    expect(await read(other, { every: true })).toMatchObject({ names: [], errors: [] });
});

test('the tools of one array or map are one list', async () => {
  const { tools } = await read({ a: [sound(), sound()], b: { x: sound(), y: sound() } });
  const lists = tools.map(({ list }) => list);
  expect(lists.map((list) => lists.indexOf(list))).toEqual([0, 0, 2, 2]);
});

test('a tool is plain only if clients accept its root', async () => {
  const roots = [{ type: 'object' }, {}, { type: ['object'] }, { type: 'object', $schema: null }];
  const { tools } = await read(
    roots.map((inputSchema) => ({ inputSchema })),
    { named: true },
  );
  expect(tools.map((each) => each.kind === 'read' && each.plain)).toEqual([
    true,
    false,
    false,
    false,
  ]);
});

test.each(['X-MCP-Header', 'x_mcp_header', 'xMcpHeader', 'x-mcp-headers', `${H} `])(
  'the key %j is a lost annotation',
  async (key) => {
    const misspelt = tool('t', { zone: { type: 'string', [key]: 'Zone' } });
    expect((await read(misspelt)).tools).toMatchObject([{ plain: false }]);
    expect(checkTool(misspelt).findings).toMatchObject([{ rule: 'lost-annotation', keyword: key }]);
  },
);

test('a misspelt key in no tool is entered only from a schema', async () => {
  const content = { a: { type: 'string', x_mcp_header: 'A' }, b: { type: 'http', mcpHeader: 'B' } };
  expect((await read(content)).writes).toEqual(['"x_mcp_header": "A"']);
});

test('broken JSON fails a walk only if it is about tools', async () => {
  expect((await read('{"mcpHeaders": {')).errors).toEqual([]);
  expect((await read(`{"${H}": `)).errors).toHaveLength(1);
});

test('an annotation whose property is written again without it is lost', async () => {
  const twice = (second: object) =>
    JSON.stringify(tool('t', { zone: ZONE, again: second })).replace('again', 'zone');
  expect((await read(twice({ type: 'string' }))).tools[0].lost).toMatchObject([
    { message: expect.stringContaining('"zone" is written again') },
  ]);
  expect((await read(twice(ZONE))).tools[0].lost).toEqual([]);
});

describe('snapshots', () => {
  const file = 'tools.test.ts.snap';
  const snapshot = (...values: string[]) =>
    `// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n${values.map((value, index) => `\nexports[\`lists \\\`tools\\\` ${index}\`] = \`\n${value}\n\`;\n`).join('')}`;
  const FORMATTED = `Array [
  Object {
    "description": "Runs a \\\`job\\\` in "a zone",
such as:
  "eu", or C:\\\\eu",
    "handler": [Function],
    "inputSchema": {
      "properties": {
        "zone": {
          "default": undefined,
          "type": [
            "string",
            "null",
          ],
          "${H}": "Zone",
        },
      },
      "required": [],
      "type": "object",
    },
    "name": "run",
  },
]`;

  test.each(['\n', '\r\n'])('of a test runner are read, with the line end %j', async (eol) => {
    const text = snapshot('<div>\n  text\n</div>', FORMATTED).replaceAll('\n', eol);
    const { tools, errors, writes } = await read(text, { file });
    expect([isSnapshot(text), errors, writes]).toEqual([true, [], []]);
    const [run] = tools as any[];
    expect(run.schema.properties).toEqual({ zone: { type: ['string', 'null'], [H]: 'Zone' } });
    const { offset, end } = run.locate(`/properties/zone/${H}`);
    expect(text.slice(offset, end)).toBe(`"${H}": "Zone"`);
    expect(run.spell().remedy).toContain('update the snapshot');
  });

  test('of JSON in a string are read', async () => {
    const printed = JSON.stringify({ ...broken('t'), description: 'A "b"\n' }, null, 2);
    expect((await read(snapshot(`"${printed.replaceAll('\\', '\\\\')}"`), { file })).names).toEqual(
      ['t'],
    );
  });

  test('that cannot be read are entered', async () => {
    expect((await read(snapshot(`Map {\n  "a" => { "${H}": "Zone" } ]`), { file })).writes).toEqual(
      [`"${H}"`],
    );
  });

  test('of insta are JSON after their front matter', async () => {
    const text = `---\nsource: tests/list.rs\nexpression: tools\n---\n${pretty([broken('t')])}`;
    expect([isSnapshot(text), (await read(text, { file })).names]).toEqual([true, ['t']]);
  });
});
