import { describe, expect, test } from 'vitest';
import { label, projectOf, type Files } from './support.js';

const entries = (...args: Parameters<typeof projectOf>) =>
  [...projectOf(...args).entries].map(label);
const reaches = (files: Files) => entries(files).includes('server.ts');
const server = (head: string, value: string) =>
  `${head}\nserver.registerTool('t', { inputSchema: { zone: ${value} } });\n`;
const USER = server("import { Zone } from './a.js';", 'Zone');

describe('an annotation reaches the importer of', () => {
  test.each([
    'export const Zone = z.string().meta({ H: "Zone" });',
    'export const Zone = z.string()\n.meta({ H: "Zone" })',
    'export const Zone =\nz.string().meta({ H: "Zone" })',
    'export function Zone() {\nconst a = 1;\nconst b = { H: "Zone" };\nreturn b;\n}',
    'export const a = 1, Zone = { H: "Zone" };',
    'export const a = 1, { Zone } = { Zone: { H: "Zone" } };',
    'export const { Zone } = { Zone: { H: "Zone" } };',
    'const a=1;const b={H:"Zone"};function c(){}function d(){return b}export{d as Zone};',
    'const KEY = H;\nexport const Zone = { [KEY]: "Zone" };',
    'const KEY = H;\nexport function Zone(meta) { meta[KEY] ??= "Zone"; }',
    'const KEY = H;\nexport function Zone() { return[KEY]; }',
    'export function Zone() { return H as const; }',
    'export const Zone = z.string();\nz.globalRegistry.add(Zone, { H: "Zone" });',
    'export const Zone = z.string();\nconst done = z.globalRegistry.add(Zone, { H: "Zone" });',
    'export const Zone = [];\nexport function fill() { Zone.push({ H: "Zone" }); }',
    '@Routed({ H: "Zone" })\nexport class Zone {}',
    "export const Zone = { 'x-mcp-\\u0068eader': 'Zone' };",
    "export const Zone = { [['x', 'mcp', 'header'].join('-')]: 'Zone' };",
    'export const Zone = { xMcpHeader: "Zone" };',
    'export const Zone = { " x-mcp-header": "Zone" };',
    'export const Zone = z.string().describe(\'{ "x-mcp-header": "Zone" }\');',
    "import { X_MCP_HEADER as K } from 'gone';\nexport const Zone = { [K]: 'Zone' };",
    "const quote = /['`{]/;\nconst url = 'http://a/*';\nexport const Zone = { H: 'Zone' }; /* b */",
    "const view = <p>it's {1} :(</p>;\nexport const Zone = { H: 'Zone' };",
    '\uFEFFconst a = 1\r\nexport const Zone = { H: "Zone" }\r\n',
    'export type Zone = z.infer<typeof Zone>\nexport const Zone = { H: "Zone" }',
    "  import a from 'a'\n  Object.assign(Zone, { H: 'Zone' })\n  export const Zone = {}",
    "import a from 'a'\n(a).add(Zone, { H: 'Zone' })\nexport const Zone = {}",
    'const view = <p>matches /* and more</p>;\nexport const Zone = { H: "Zone" };\n/** b */',
    'const a = `${list.map((n) => `glob /* ${n}`)}`;\nexport const Zone = { H: "Zone" };\n/* b */',
    'module.exports = { Zone: { H: "Zone" } };',
    'exports.Zone = { H: "Zone" };',
  ])('%j', (text) => expect(reaches({ 'a.ts': text, 'server.ts': USER })).toBe(true));

  test.each([
    ["import Zone from './a.js';", 'Zone'],
    ["import other, { Zone as Z, type T } from './a.js';", 'Z'],
    ["import { // the zone; see above\n  Zone,\n} from './a.js';", 'Zone'],
    ["import * as a from './a.js';", 'a.Zone'],
    ["import * as a from './a.js';", "a['Zone']"],
    ["import './a.js';", 'z.string()'],
    ["const { Zone: Z } = require('./a');", 'Z'],
    ["const Z = require('./a').Zone;", 'Z'],
    ["import a = require('./a');", 'a.Zone'],
    ['const a = await import(`./a.js`);', 'a.Zone'],
    ["import { a } from './b.js';", 'a.Zone'],
    ["import data from './a.json' with { type: 'json' };", 'data'],
  ])('a module through %j', (head, value) => {
    const a = 'export const Zone = { H: "Zone" };\nexport default Zone;';
    const others = {
      'a.ts': a,
      'b.ts': "export * as a from './a.js';",
      'a.json': { 'x-mcp-header': 'Zone' },
    };
    expect(reaches({ ...others, 'server.ts': server(head, value) })).toBe(true);
  });
});

test('an annotation that is added to an imported schema reaches its other importers', () => {
  const routing = "import { Zone as Z } from './a.js';\nz.globalRegistry.add(Z, { H: 'Zone' });";
  expect(
    reaches({ 'a.ts': 'export const Zone = z.string();', 'b.ts': routing, 'server.ts': USER }),
  ).toBe(true);
});

test.each([
  ['Zone', true],
  ['{ title, ...Zone }', true],
  ['{ [Zone]: "Zone" }', true],
  ['{ title: Zone, examples: [Zone] }', false],
])('metadata from a missing module may hold an annotation: %s', (metadata, expected) => {
  const text = server("import { Zone } from 'gone';", `z.string().meta(${metadata})`);
  expect(reaches({ 'server.ts': text })).toBe(expected);
});

describe('no annotation reaches the importer of', () => {
  test.each([
    '// Mind x-mcp-header.\n/** { H: "Zone" } */\nexport const Zone = 1;',
    'export const Zone = (schema) => H in schema && schema[H] !== undefined;',
    'export const KEY = H;\nexport const Zone = (schema, key) => key === KEY || schema?.[KEY];',
    'export const Zone = () => fail("x-mcp-header must be a token, as an `x-mcp-header` value is");',
    'export const isMcpHeader = () => true;\nexport const Zone = isMcpHeader;',
    'export const Other = { H: "Other" };\nexport const Zone = z.string();',
    'export interface Annotated { H: string }\nexport const Zone = z.string();',
  ])('%j', (text) => expect(reaches({ 'a.ts': text, 'server.ts': USER })).toBe(false));

  test('a barrel, for the names beside the annotated one', () => {
    const files = {
      'a.ts': "export * from './b.js';\nexport * from './c.js';",
      'b.ts': 'export const B = { H: "B" };',
      'c.ts': 'export const Zone = 1;',
    };
    expect(reaches({ ...files, 'server.ts': USER })).toBe(false);
  });
});

describe('an installed package', () => {
  const PADDING = `\nconst padding = '${'x'.repeat(5000)}';\n`;
  const ZONE = 'export const Zone = { H: "Zone" };';
  const using = (files: Record<string, string>) =>
    reaches({
      ...Object.fromEntries(
        Object.entries(files).map(([name, text]) => [`node_modules/${name}`, text]),
      ),
      'server.ts': server("import { Zone } from 'a';", 'Zone'),
    });

  test.each<Record<string, string>>([
    { 'a/index.js': ZONE + PADDING },
    {
      'a/index.js': `import { make } from './make.js';${PADDING}export const Zone = make('Zone');`,
      'a/make.js': `import { KEY } from './key.js';${PADDING}export function make(name) { return { [KEY]: name }; }`,
      'a/key.js': 'export const KEY = H;',
    },
    {
      'a/index.js': `export * from 'b';${PADDING}`,
      'b/index.js': `export { Zone } from 'c';${PADDING}`,
      'c/index.js': ZONE,
    },
    {
      'a/index.js': `import { Zone as a } from './chunk.js';${PADDING}export { a as Zone };`,
      'a/chunk.js': ZONE,
    },
    {
      'a/index.js': `__export(all, { Zone: () => import_b.Zone });\nvar import_b = require('b');${PADDING}`,
      'b/index.js': ZONE,
    },
    {
      'a/index.js': `const b_1 = require('b');\nexports.Zone = b_1.Zone;${PADDING}`,
      'b/index.js': ZONE,
    },
    {
      'a/index.js': "import { make } from 'b';\nexport const Zone = make('Zone');",
      'b/index.js': 'export const make = (name) => ({ H: name });',
    },
    {
      'a/index.js': `import { z } from 'zod';\nimport * as b from 'b';${PADDING}export const Zone = z.string().meta(b.Zone);`,
      'b/index.js': ZONE,
    },
    ...[
      "import { make } from 'b';\nPADDING export class Zone { of() { return make; } }",
      "import { make } from 'b';\nPADDING const inner = () => make;\nexport const Zone = inner();",
      "import { make } from 'b';\nPADDING const all = { make };\nexport { all as Zone };",
      "export * as Zone from 'b';\nPADDING",
      "PADDING module.exports = { Zone: require('b').make };",
      "const load = createRequire(import.meta.url);\nPADDING export const Zone = load('b').make;",
    ].map((text) => ({
      'a/index.js': text.replace('PADDING', PADDING),
      'b/index.js': "import { c } from './c.js';\nexport const make = () => c;",
      'b/c.js': "import { d } from './d.js';\nexport const c = d;",
      'b/d.js': 'export const d = { H: "Zone" };',
    })),
    {
      'a/index.js': "var _b = require('b');\nObject.keys(_b).forEach(function (key) {});",
      'b/index.js': ZONE,
    },
    {
      'a/package.json': '{ "peerDependencies": { "zod": "4" } }',
      'a/index.js': "import { Zone as next } from './0.js';\nexport const Zone = [next];",
      ...Object.fromEntries(
        Array.from({ length: 40 }, (_, index) => [
          `a/${index}.js`,
          `import { Zone as next } from './${index + 1}.js';\nexport const Zone = [next];`,
        ]),
      ),
      'a/40.js': ZONE,
    },
  ])('gives its annotation, however indirectly: %#', (files) => expect(using(files)).toBe(true));

  test('that serves MCP is entered from a file that only starts it', () => {
    const files = {
      'node_modules/a/package.json': { dependencies: { '@modelcontextprotocol/server': '2' } },
      'node_modules/a/index.js': 'export const start = () => ({ H: "Zone" });',
      'server.ts': "import { start } from 'a';\nstart();",
    };
    expect(reaches(files)).toBe(true);
  });

  test('that only reads the key gives none', () => {
    const client =
      'const KEY = H;\nfunction scan(schema) { return schema[KEY]; }\nclass Zone { list() { scan(this); } }\nexport { Zone, KEY };';
    expect(using({ 'a/index.js': client })).toBe(false);
  });
});

test('an import that leads nowhere may mean the module of its name, or a schema of any kind', () => {
  const files = { 'src/fields.ts': 'export const Zone = { H: "Zone" };' };
  const head = "import { Zone } from 'alias/fields';";
  expect(reaches({ ...files, 'server.ts': server(head, 'wrap(Zone)') })).toBe(true);
  expect(reaches({ 'server.ts': server("import { Zone } from '~/gone';", 'Zone') })).toBe(true);
  expect(reaches({ 'server.ts': server('const { Zone } = require(path);', 'Zone') })).toBe(true);
});

test.each([
  ['a.test.ts', "await test('it', () => {});", true],
  ['a_test.ts', "Deno.test('it', () => {});", true],
  ['a.spec.ts', 'for (const one of all) {\n  it(one, () => {});\n}', true],
  ['a.e2e.ts', "import { test } from '@playwright/test';", true],
  ['tests/a.ts', "describe('it', () => {});", true],
  ['tests/a.ts', "const help = `\ntest('it', run)`;", false],
  ['a.ts', "import { test } from 'vitest';\nif (import.meta.vitest) test('it', run);", false],
  ['a.ts', "import { test } from 'vitest';\n// if (import.meta.vitest)\ntest('it', run);", true],
  ['a.ts', "// Tests take their helpers from 'vitest'.", false],
  ['a.ts', "const template = `\nimport { test } from 'vitest';\n`;", false],
])('%s with %j is a test: %s', (file, text, isTest) => {
  expect(entries({ [file]: `${text}\nuse({ H: 'Zone' });` })).toEqual(isTest ? [] : [file]);
});

describe('entries', () => {
  const tool = server("import { z } from 'zod';", 'z.string()');
  const files = {
    'a.ts': 'export const Zone = { H: "Zone" };\nif (testing) await import("vitest");',
    'load-test/server.test.ts': USER.replace('./a', '../a'),
    'mock.test.ts': `${USER}test('it works', () => {});`,
    'plain.ts': `${tool}const prompt = \`\ntest('for vitest', run)\`;`,
    'main.ts': "import './plain.js';",
    'helper.ts': "import { vi } from 'vitest';\nexport const mock = { H: 'Zone' };",
    'util.ts': 'export const one = 1;',
  };

  test('are what an annotation reaches, whatever its name, short of tests', () => {
    expect(entries(files)).toEqual(['a.ts', 'load-test/server.test.ts']);
    expect(projectOf(files).passedOver.map(label)).toEqual(['plain.ts']);
  });

  test('take in every tool and its importers when that is asked for', () => {
    expect(entries(files, { every: true })).toEqual([
      'a.ts',
      'load-test/server.test.ts',
      'plain.ts',
      'main.ts',
    ]);
  });
});
