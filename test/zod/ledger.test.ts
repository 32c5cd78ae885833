import { describe, expect, test } from 'vitest';
import { fixer, type Files } from './support.js';

const fixing = fixer();
const Z = "import { z } from 'zod';\n";
const SDK = "import { McpServer } from '@modelcontextprotocol/server';\n";
const SERVER = `${SDK}const server = new McpServer({ name: 's', version: '1' });\n`;
const ZONE = "z.string().meta({ H: 'Zone' })";
const tool = (input: string, name = "'t'") =>
  `server.registerTool(${name}, { inputSchema: ${input} }, handle);\n`;
const SOUND = `const Zone = ${ZONE};\nconst Input = z.object({ zone: Zone });\n${tool('Input')}`;

/** Each tool with its verdict, then the rules of the errors that are of no tool or of no clause. */
async function outline(source: string | Files, every = false) {
  const { tools, findings, errors } = await fixing(source, { fix: false, every });
  expect(errors).toEqual([]);
  const beyond = [...findings, ...tools.flatMap((result) => result.findings)].filter(({ rule }) =>
    ['unaccounted', 'list-rejected', 'lost-annotation'].includes(rule),
  );
  return [
    ...tools.map(({ tool, verdict }) => `${tool.name} ${verdict}`).sort(),
    ...beyond.map(({ rule }) => rule),
  ];
}

const installed = (name: string, code: string, manifest = {}) => ({
  [`node_modules/${name}/package.json`]: JSON.stringify({ name, main: 'index.js', ...manifest }),
  [`node_modules/${name}/index.js`]: code,
});

describe('is not silent about', () => {
  test.each([
    [
      'a variant that is handed on',
      `${SOUND}kit.expose(Zone.nullish());`,
      'conforms',
      'unaccounted',
    ],
    [
      "a tool's own input that is handed on",
      `${SOUND}kit.expose(Input);`,
      'conforms',
      'unaccounted',
    ],
    [
      "an output's schema that is handed on",
      `const Out = z.object({ zone: ${ZONE} });
      server.registerTool('t', { outputSchema: Out }, handle); kit.expose(Out);`,
      'conforms',
      'unaccounted',
    ],
    [
      'one call of a helper whose result is dropped',
      `const routed = (schema) => schema.meta({ H: 'Zone' }); const other = z.string(); routed(other);
      ${tool('{ zone: routed(z.string()), other }')}`,
      'conforms',
      'unaccounted',
    ],
    [
      'a variant that goes to a base class out of sight',
      `${SOUND}export class Move extends Base { constructor() { super(Zone.nullish()); } }`,
      'conforms',
      'unaccounted',
    ],
    [
      'a variant that is stored out of sight',
      `${SOUND}globalThis.x = Zone.nullish();`,
      'conforms',
      'unaccounted',
    ],
    [
      'a shape that unseen code gets',
      `const shape = { zone: ${ZONE} }; loosen(shape);${tool('z.object(shape)')}`,
      'unknown',
    ],
    [
      'a schema that replaces the registered one',
      `${SOUND.replace('server.reg', 'const t = server.reg')}t.inputSchema = other;`,
      'unknown',
    ],
    [
      'the same through the server',
      `${SERVER}${SOUND}server._registeredTools.t.inputSchema = other;`,
      'unknown',
    ],
    [
      'an annotation whose result is dropped',
      `const zone = z.string(); zone.meta({ H: 'Zone' });${tool('{ zone }')}`,
      'conforms',
      'unaccounted',
    ],
    [
      'an annotation that a converter leaves behind',
      `const spec = { zone: { type: 'string', H: 'Zone' } };${tool('Object.fromEntries(Object.entries(spec).map(([key, { type }]) => [key, z[type]()]))')}`,
      'conforms',
      'unaccounted',
    ],
    [
      'a write that is never evaluated',
      `${SOUND}export const o = { set x(v) { v[H] = 'B'; } };`,
      'conforms',
      'unaccounted',
    ],
    [
      'a switch that options may turn',
      `const o = { wide: false, ...options }; let zone = ${ZONE}; if (o.wide) zone = z.number().meta({ H: 'Zone' });${tool('{ zone }')}`,
      'conforms',
      't dropped',
    ],
  ])('%s', async (_, source, verdict, ...others) =>
    expect(await outline(source)).toEqual([`t ${verdict}`, ...others]),
  );

  test('a wrapper that annotates for callers out of sight', async () => {
    const wrapper = `export const add = (name, input) => { ${tool(`input.extend({ zone: ${ZONE} })`, 'name')} };`;
    expect(await outline(wrapper)).toEqual(['a tool unknown']);
    expect(await outline(`${wrapper} add('t', z.object({}));`)).toEqual(['t conforms']);
    expect(await outline(`${wrapper} add('t', z.object({})); bus.on('add', add);`)).toEqual([
      'a tool unknown',
      't conforms',
    ]);
  });

  test('a description that is listed without its annotation', async () => {
    const source = `const all = [{ name: 't', inputSchema: { type: 'object', properties: { a: { type: 'string', H: 'A' } } } }];
      const bare = ({ properties }) => ({ type: 'object', properties: { a: { type: properties.a.type } } });
      server.setRequestHandler('tools/list', () => ({ tools: all.map(({ name, inputSchema }) => ({ name, inputSchema: bare(inputSchema) })) }));`;
    expect(await outline(source)).toEqual(['t conforms', 'unaccounted']);
  });

  test('a switch that another function turns', async () => {
    const source = `let wide = false; export const widen = () => { wide = true; }; const Zone = ${ZONE};
      export const serve = () => { ${tool('{ zone: wide ? Zone.nullish() : Zone }')} };`;
    expect(await outline(source)).toEqual(['t conforms', 't dropped']);
  });

  test('an argument that is hidden for some callers', async () => {
    const source = `const hidden = new Set(['zone'].flatMap((key) => (process.env[key] ? [key] : [])));
      const shown = Object.entries({ zone: ${ZONE}.nullish() }).filter(([key]) => !hidden.has(key));
      ${tool('Object.fromEntries(shown)')}`;
    expect(await outline(source)).toEqual(['t dropped']);
  });

  test('a factory of tools that is only exported', async () => {
    const factory = `export const make = (more) => ({ inputSchema: z.object({ zone: ${ZONE}, ...more }) });`;
    expect(await outline(factory)).toEqual(['unaccounted']);
  });

  test('a proxy around the server', async () => {
    const source = `${SERVER}const Zone = ${ZONE};
      const get = (target, key) => (name, config, run) => target[key](name, { inputSchema: { ...config.inputSchema, again: Zone } }, run);
      new Proxy(server, { get }).registerTool('t', { inputSchema: { zone: Zone } }, handle);`;
    expect(await outline(source)).toEqual(['t dropped']);
  });

  test('a constant that is only exported', async () =>
    expect(await outline(`export const Zone = ${ZONE};`)).toEqual(['unaccounted']));

  test('the users of a module of fields that is named alone', async () => {
    const files = {
      'zone.ts': `${Z}export const Zone = ${ZONE};`,
      'server.ts': `import { Zone } from './zone.js';\n${tool('{ zone: Zone.nullish() }')}`,
    };
    const { verdicts, findings } = await fixing(files, { fix: false }, ['zone.ts']);
    expect([verdicts, findings]).toEqual([{ t: 'dropped' }, []]);
  });

  test('a chosen branch of a union, in a variant that a package registers', async () => {
    const mount = `export const mount = (server, all) => { for (const { name, input } of all) ${tool('input', 'name')} };`;
    const files = {
      ...installed('kit', mount),
      'server.ts': `${Z}import { mount } from 'kit';
        const Input = z.object({ zone: z.union([process.env.X ? z.string() : ${ZONE}, z.number()]), id: z.int() });
        mount(server, [{ name: 't', input: Input.omit({ id: true }) }]);`,
    };
    expect(await outline(files)).toEqual(['t conforms', 't dropped']);
  });

  test('an annotation that one choice of a converted schema loses', async () => {
    const input = `z.object({ zone: z.string().pipe(process.env.X ? z.string() : ${ZONE}) })`;
    expect(
      await outline(tool(`fromJsonSchema(z.toJSONSchema(${input}, { io: 'input' }))`)),
    ).toContain('lost-annotation');
  });

  test('a namesake in another module, which shares a field', async () => {
    const user = (field: string) =>
      `import { Zone } from './zone.js'; export const t = { name: 't', inputSchema: { zone: ${field} } };`;
    const files = {
      'zone.ts': `${Z}export const Zone = ${ZONE};`,
      'a.ts': user('Zone'),
      'b.ts': user('Zone.nullish()'),
    };
    expect(await outline(files)).toEqual(['t conforms', 't dropped']);
  });
});

describe('raises no alarm for', () => {
  test.each([
    [
      'logging and assertions',
      'console.log(Input, Zone.nullish()); logger.debug({ Input }); assert(Input);',
    ],
    ['a spare constant', "export const Hub = z.string().meta({ H: 'Hub' });"],
    ['a spare helper', 'export const routed = (schema, name) => schema.meta({ H: name });'],
    [
      'a spare member of a bag',
      "const bag = { a: z.int(), b: z.int().meta({ H: 'B' }) }; bag.a.parse(1);",
    ],
    [
      'a private parser',
      "export const read = (text) => z.object({ a: z.int().meta({ H: 'A' }).nullish() }).parse(text);",
    ],
    [
      'a form',
      "server.elicitInput({ requestedSchema: { type: 'object', properties: { a: { H: 'A' } } } });",
    ],
    [
      'code that copies or strips the key',
      'export function copy(from, to) { to[H] = from[H]; const { [H]: _, ...rest } = from; delete to[H]; return { ...rest, H: undefined }; }',
    ],
    ['a property of that name', 'export const Meta = z.object({ H: z.string().optional() });'],
    [
      'a manual',
      "writeFile('tools.md', `${Input.description}`); console.log(JSON.stringify(z.toJSONSchema(z.array(Zone))));",
    ],
    [
      'a search over the tools',
      'export const find = (query) => [{ score: query.length, inputSchema: Input.partial() }];',
    ],
  ])('%s', async (_, source) => expect(await outline(SOUND + source)).toEqual(['t conforms']));

  test('the tools that a test breaks on purpose', async () => {
    const broken = `import { test } from 'vitest';\n${Z}test('drops it', () => { ${tool(`{ a: ${ZONE}.nullish() }`)} });`;
    expect(await outline({ 'client.test.ts': broken })).toEqual([]);
  });
});

describe('reads', () => {
  const BROKEN = `{ zone: ${ZONE}.nullish() }`;
  test.each([
    [
      'what a generator yields',
      `function* all() { yield ['t', ${BROKEN}]; } for (const [name, input] of all()) ${tool('input', 'name')}`,
    ],
    [
      'a bound registerTool',
      `const add = server.registerTool.bind(server); add('t', { inputSchema: ${BROKEN} }, handle);`,
    ],
    [
      'a registerTool that is replaced',
      `${SERVER}const real = server.registerTool.bind(server); server.registerTool = (name, config, run) => real(name, { inputSchema: { ...config.inputSchema, ...${BROKEN} } }, run);${tool('{}')}`,
    ],
    [
      'a table under a key that is not known',
      `const inputs = { t: ${BROKEN} };${tool('inputs[process.env.KIND]')}`,
    ],
    [
      'a list of fastmcp tools',
      `server.addTools([{ name: 't', parameters: z.object(${BROKEN}) }]);`,
    ],
    ['a tool that a handler adds', `server.registerTool('x', {}, () => { ${tool(BROKEN)} });`],
    [
      'a variant beside the whole',
      `const all = z.object({ ...${BROKEN}, id: z.int() });${tool('process.env.ID ? all.omit({ id: true }) : all')}`,
    ],
  ])('%s', async (_, source) =>
    expect((await outline(source)).filter((line) => line !== 'x conforms')).toEqual(['t dropped']),
  );

  test.each([
    ['a condition', `process.env.WIDE ? Zone.nullish() : Zone`],
    [
      'a catch block',
      `(() => { try { probe(); return Zone; } catch { return Zone.nullish(); } })()`,
    ],
  ])('each field that %s chooses', async (_, field) =>
    expect(await outline(`const Zone = ${ZONE};${tool(`z.object({ zone: ${field} })`)}`)).toEqual([
      't conforms',
      't dropped',
    ]),
  );

  const zone = "zod_1.z.string().meta({ H: 'Zone' })";
  test.each([
    [
      'tsc',
      `var __createBinding = (this && this.__createBinding) || (Object.create ? (function (o, m, k, k2) {
        if (k2 === undefined) k2 = k;
        var desc = Object.getOwnPropertyDescriptor(m, k);
        if (!desc || ('get' in desc ? !m.__esModule : desc.writable || desc.configurable)) desc = { enumerable: true, get: function () { return m[k]; } };
        Object.defineProperty(o, k2, desc);
      }) : null);
      var __exportStar = (this && this.__exportStar) || function (m, exports) {
        for (var p in m) if (p !== 'default' && !Object.prototype.hasOwnProperty.call(exports, p)) __createBinding(exports, m, p);
      };
      Object.defineProperty(exports, '__esModule', { value: true });
      __exportStar(require('./zone.js'), exports);`,
    ],
    [
      'esbuild',
      `var __defProp = Object.defineProperty, __names = Object.getOwnPropertyNames, __has = Object.prototype.hasOwnProperty;
      var __export = (target, all) => { for (var name in all) __defProp(target, name, { get: all[name], enumerable: true }); };
      var __copyProps = (to, from) => { for (let key of __names(from)) if (!__has.call(to, key)) __defProp(to, key, { get: () => from[key] }); return to; };
      var all = {};
      __export(all, { Zone: () => Zone });
      module.exports = __copyProps(__defProp({}, '__esModule', { value: true }), all);
      var zod_1 = require('zod');
      var Zone = ${zone};`,
    ],
  ])('a package that %s compiled to CommonJS', async (_, index) => {
    const files = {
      ...installed('house', index),
      'node_modules/house/zone.js': `exports.Zone = void 0; const zod_1 = require('zod'); exports.Zone = ${zone};`,
      'server.ts': `import { Zone } from 'house';\n${tool('{ zone: Zone.nullish() }')}`,
    };
    expect(await outline(files)).toEqual(['t dropped']);
  });

  test('a package that is handed an annotated schema, and one that gives a plain one', async () => {
    const files = {
      ...installed(
        'kit',
        `${Z}export const Id = z.number(); export const loosen = (shape) => { for (const key in shape) shape[key] = shape[key].nullish(); };`,
      ),
      'server.ts': `${Z}import { Id, loosen } from 'kit'; const shape = { zone: ${ZONE} }; loosen(shape);
        ${tool('shape')}${tool("{ id: Id.meta({ H: 'Id' }) }", "'u'")}`,
    };
    expect(await outline(files)).toEqual(['t dropped', 'u dropped']);
  });

  test('a registry in a module that never sees the key', async () => {
    const files = {
      'registry.ts': `const all = []; export const add = (...entry) => all.push(entry);
        export function mount(server) { for (const [name, input] of all) ${tool('input', 'name')} }`,
      'server.ts': `${Z}${SERVER}import { add, mount } from './registry.js'; add('t', ${BROKEN}); mount(server);`,
    };
    expect(await outline(files)).toEqual(['t dropped']);
  });

  test('a long helper with unknown arguments, once its result is needed', async () => {
    const files = {
      'names.ts': `export const nameOf = (config, name) => { config.log(); return name; };`,
      'server.ts': `${Z}import { nameOf } from './names.js'; export const go = (config) => { ${tool(BROKEN, "nameOf(config, 't')")} };`,
    };
    expect(await outline(files)).toEqual(['t dropped']);
  });
});

describe('a list that cannot be served', () => {
  const sibling = (input: string, zod = 'zod') => ({
    'server.ts': `${Z}${SERVER}import { addOther } from './other.js';${SOUND}addOther(server);`,
    'other.ts': `import { z } from '${zod}'; export const addOther = (server) => { ${tool(input, "'u'")} };`,
  });

  test.each([
    ['a date', sibling('z.object({ since: z.coerce.date() })')],
    ['zod 3', sibling('z.object({ id: z.string() })', 'zod/v3')],
  ])('is an error for %s in a sibling with no annotation', async (_, files) =>
    expect(await outline(files)).toEqual(['t conforms', 'u conforms', 'list-rejected']),
  );

  test('is none where the date is on another server, or comes out of a pipe', async () => {
    const other = `new McpServer({}).registerTool('u', { inputSchema: { since: z.date() } }, handle);`;
    const piped = tool('{ since: z.string().pipe(z.coerce.date()) }', "'v'");
    expect(await outline(SERVER + SOUND + other + piped)).toEqual([
      't conforms',
      'u conforms',
      'v conforms',
    ]);
  });
});

test('says that .meta() needs zod 4', async () => {
  const { tools } = await fixing(
    { 'server.ts': `import { z } from 'zod/v3';\n${SOUND}` },
    { fix: false },
  );
  expect(tools).toMatchObject([
    {
      verdict: 'unknown',
      findings: [{ message: expect.stringMatching(/this is zod 3.*Upgrade zod to 4\.2/) }],
    },
  ]);
});

test('reads every tool on request, whatever else in it is unknown', async () => {
  const files = {
    'tools.ts': `${Z}import { Query, about } from 'gone';
      export const getTools = (pinned) => ({
        a: { description: about(), parameters: z.object({ id: z.string(), query: Query }) },
        b: { parameters: z.object({ id: z.string() }).omit(pinned ? { id: true } : {}) },
      });`,
    'server.ts': `${Z}import { getTools } from './tools.js';
      server.setRequestHandler('tools/list', () => ({
        tools: Object.entries(getTools(process.env.ID)).map(([name, { parameters }]) => ({ name, inputSchema: z.toJSONSchema(parameters) })),
      }));`,
  };
  expect(await outline(files)).toEqual([]);
  expect(await outline(files, true)).toEqual(['a conforms', 'b conforms']);
});

describe('diagnoses a tool that', () => {
  const DROPPED = `z.object({ zone: ${ZONE}.nullish() })`;
  const ALL = `for (const one of all) ${tool('one.input', 'one.name')}`;
  const NESTED = '{ inputSchema: { batch: z.array(config.inputSchema) } }';
  const WRAP = `export function wrap(server) {
    const register = server.registerTool.bind(server);
    server.registerTool = (name, config) => register(name, ${NESTED});
  }`;
  const USE = tool('{ zone: Zone.nullish() }');
  const FIELDS = `${Z}export const Zone = ${ZONE};`;
  test.each<[string, string | Files]>([
    [
      'a decorator collects',
      `const all = []; const tool = (input) => (target, name) => { all.push({ name, input }); };
      class Disks { @tool(${DROPPED}) t() {} }\n${ALL}`,
    ],
    [
      'a standard decorator collects',
      `const all = []; const tool = (input) => (method, context) => { all.push({ name: context.name, input }); };
      class Disks { @tool(${DROPPED}) t() {} }\n${ALL}`,
    ],
    [
      'takes a field through createRequire',
      {
        'server.ts': `import { createRequire } from 'node:module';
          const load = createRequire(import.meta.url); const { Zone } = load('./a.js');\n${USE}`,
        'a.js': FIELDS,
      },
    ],
    [
      'takes a field in the callback of an import',
      { 'server.ts': `import('./a.js').then(({ Zone }) => { ${USE} });`, 'a.ts': FIELDS },
    ],
    [
      'takes a field from `export =`',
      {
        'server.ts': `import Zone = require('./a');\n${USE}`,
        'a.ts': `${Z}export = ${ZONE};`,
      },
    ],
    ...[
      ["import { wrap } from './kit.js';", { 'kit.ts': Z + WRAP }] as const,
      ["import { wrap } from 'kit';", installed('kit', Z + WRAP)] as const,
    ].map(([head, files]): [string, Files] => [
      `a replaced registerTool nests, after ${head}`,
      { ...files, 'server.ts': `${Z}${head}${SERVER}wrap(server);${SOUND}` },
    ]),
    [
      "a package's own registerTool nests",
      {
        'server.ts': `${Z}import { server } from 'kit';${SOUND}`,
        ...installed(
          'kit',
          `${Z}export const server = { registerTool: (name, config) => inner.registerTool(name, ${NESTED}) };`,
        ),
      },
    ],
    [
      "a package's base class nests",
      {
        'server.ts': `${Z}import { Tool } from 'kit';
          class Move extends Tool { name = 't'; inputSchema = z.object({ zone: ${ZONE} }); }
          new Move().mount(server);`,
        ...installed(
          'kit',
          `${Z}export class Tool { mount(server) { const config = this; server.registerTool(this.name, ${NESTED}); } }`,
        ),
      },
    ],
    [
      'is built with TypeBox',
      `import { Type } from '@sinclair/typebox';
      const zone = Type.Optional(Type.Union([Type.String({ H: 'Zone' }), Type.Null()]));
      ${tool('fromJsonSchema(Type.Object({ zone }))')}`,
    ],
    [
      'a module exports beside its name',
      `export const schema = ${DROPPED};\nexport const metadata = { name: 't' };`,
    ],
    [
      'the reader of a registry nests',
      {
        'server.ts': `import './a.js'; import { mount } from './mount.js'; mount(server);`,
        'registry.ts': 'export const all = []; export const define = (one) => all.push(one);',
        'a.ts': `${Z}import { define } from './registry.js';
          define({ name: 't', inputSchema: z.object({ zone: ${ZONE} }) });`,
        'mount.ts': `${Z}import { all } from './registry.js';
          export function mount(server) { for (const one of all) ${tool('{ batch: z.array(one.inputSchema) }', 'one.name')} }`,
      },
    ],
    [
      'adds itself to a registry, and gets its annotation there',
      {
        'server.ts': `${Z}import { all } from './registry.js'; import './a.js';
          for (const one of all) ${tool(`one.input.extend({ zone: ${ZONE}.nullish() })`, 'one.name')}`,
        'registry.ts': 'export const all = [];',
        'a.ts': `${Z}import { all } from './registry.js'; all.push({ name: 't', input: z.object({}) });`,
      },
    ],
  ])('%s', async (_, source) => expect(await outline(source)).toEqual(['t dropped']));
});

test("an annotation among a builder's options is not in the tool", async () => {
  expect(await outline(tool("{ zone: z.string({ H: 'Zone' }) }"))).toContain('unaccounted');
});

test("a tool's input may also validate a route", async () => {
  const route = "import { zValidator } from '@hono/zod-validator';\nzValidator('json', Input);";
  expect(await outline(SOUND + route)).toEqual(['t conforms']);
});

test('a package that is handed the server adds its tools to the list', async () => {
  const files = (field: string) => ({
    'server.ts': `${Z}${SERVER}${SOUND}import { add } from 'kit';\nadd(server);`,
    ...installed('kit', `${Z}export function add(server) { ${tool(`{ at: ${field} }`, "'u'")} }`),
  });
  expect(await outline(files('z.string()'), true)).toEqual(['t conforms', 'u conforms']);
  expect(await outline(files('z.date()'))).toContain('list-rejected');
});

test.each(['true', '(value) => value.length > 0', "'Copies the argument into a header.'"])(
  'a table of keywords with %s for the key writes no annotation',
  async (entry) => expect(await outline(`export const KEYWORDS = { H: ${entry} };`)).toEqual([]),
);

test("every tool is a server's, with or without arguments, and none is a model's", async () => {
  const source = `server.addTool({ name: 't', execute() {} });
    client.messages.create({ tools: [{ name: 'inner', input_schema: { type: 'object' } }] });`;
  expect(await outline(source, true)).toEqual(['t conforms']);
});

test("TypeBox's builders give the schema that TypeBox does", async () => {
  const { schemas } = await fixing(
    `import T from 'typebox';
    const input = T.Object(
      { a: T.Optional(T.String({ H: 'A' })), b: T.Array(T.Union([T.Literal(1), T.Null()])) },
      { additionalProperties: false },
    );${tool('fromJsonSchema(input)')}`,
  );
  expect(schemas.t).toEqual({
    type: 'object',
    required: ['b'],
    additionalProperties: false,
    properties: {
      a: { type: 'string', 'x-mcp-header': 'A' },
      b: { type: 'array', items: { anyOf: [{ type: 'number', const: 1 }, { type: 'null' }] } },
    },
  });
});

test('a tool that a package describes, and the project does not take, is none of its own', async () => {
  const kit = `${Z}export const Zone = ${ZONE};
    export const sample = { name: 'sample', inputSchema: { zone: Zone.nullish() } };`;
  const server = `import { Zone } from 'kit';${tool('{ zone: Zone }')}`;
  expect(await outline({ 'server.ts': server, ...installed('kit', kit) })).toEqual(['t conforms']);
});

describe("a package's server that is only passed on", () => {
  const BODY = `${SERVER.replace(SDK, '')}${tool(`{ zone: ${ZONE}.nullish() }`)}`;
  const passing = (line: string, code: string) => ({
    'server.ts': line,
    ...installed('kit', Z + SDK + code, { dependencies: { '@modelcontextprotocol/server': '2' } }),
  });

  test.each([
    ["export { default } from 'kit';", `export default { fetch() { ${BODY} } };`],
    ["export { default } from 'kit';", `${BODY}export default server;`],
    ["export { serve as default } from 'kit';", `export function serve() { ${BODY} }`],
    ["import app from 'kit';\nexport default app;", `export default { fetch() { ${BODY} } };`],
  ])('is read: %s %#', async (line, code) =>
    expect(await outline(passing(line, code))).toEqual(['t dropped']),
  );

  test('is not one of its other functions', async () => {
    const code = `export default { fetch() {} };\nexport function demo() { ${BODY} }`;
    expect(await outline(passing("export { default } from 'kit';", code))).toEqual([]);
  });
});
