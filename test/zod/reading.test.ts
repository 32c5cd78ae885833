import { describe, expect, test } from 'vitest';
import { fixer, spelled, type Files } from './support.js';

const run = fixer();
const Z = "import { z } from 'zod';\n";
const LEAF = "z.string().meta({ H: 'A' }).nullish()";
const OBJECT = `z.object({ a: ${LEAF} })`;
const tool = (input: string) => `server.registerTool('t', { inputSchema: ${input} }, handle);`;

async function expectFixable(source: string | Files, names = ['t']) {
  const { tools, errors, findings } = await run(source, { fix: false });
  expect([...errors, ...findings.filter(({ severity }) => severity === 'error')]).toEqual([]);
  expect(tools.map(({ tool, verdict, outcome }) => [tool.name, verdict, outcome?.kind])).toEqual(
    names.map((name) => [name, 'dropped', 'fixable']),
  );
}

describe('finds the tool', () => {
  test.each([
    ['registerTool', tool(OBJECT)],
    ['a raw shape', tool(`{ a: ${LEAF} }`)],
    [
      'a configuration in a constant',
      `const config = { inputSchema: ${OBJECT} }; server.registerTool('t', config, handle);`,
    ],
    [
      'the 1.x tool',
      `server.tool('t', 'Does it.', { a: ${LEAF} }, { readOnlyHint: true }, handle);`,
    ],
    [
      'the 1.x tool with an unknown description',
      `server.tool('t', describe(), { a: ${LEAF} }, handle);`,
    ],
    ['addTool', `server.addTool({ name: 't', parameters: ${OBJECT}, execute() {} });`],
    ['registerAppTool', `registerAppTool(server, 't', { inputSchema: ${OBJECT} }, handle);`],
    ['an object', `export const t = { name: 't', inputSchema: ${OBJECT} };`],
    ['a map by name', `export const tools = { t: { description: '', inputSchema: ${OBJECT} } };`],
    [
      "a package's wrapper",
      `import { defineTool } from 'kit'; defineTool('t', 'Does it.', { a: ${LEAF} }, handle);`,
    ],
    ['a name beside a schema', `export default { name: 't', schema: ${OBJECT} };`],
    [
      'a local wrapper',
      `const add = (name, shape) => server.registerTool(name, { inputSchema: z.object(shape) }, handle); export function setUp() { add('t', { a: ${LEAF} }); }`,
    ],
    [
      'a table that is also registered',
      `const all = { t: { inputSchema: ${OBJECT} } }; Object.entries(all).forEach(([name, { inputSchema }]) => server.registerTool(name, { inputSchema }, handle));`,
    ],
    [
      'a Map',
      `const all = new Map(); all.set('t', ${OBJECT}); for (const [name, inputSchema] of all) server.registerTool(name, { inputSchema }, handle);`,
    ],
    [
      'a low-level handler',
      `const T = ${OBJECT}; server.setRequestHandler('tools/list', async () => ({ tools: [{ name: 't', inputSchema: z.toJSONSchema(T, { io: 'input' }) }] }));`,
    ],
    [
      'a converted schema without its $schema',
      `const { $schema, ...inputSchema } = ${OBJECT}.toJSONSchema(); export const tools = [{ name: 't', inputSchema }];`,
    ],
    ['a conversion alone', `const t = ${OBJECT}; publish(z.toJSONSchema(t));`],
    [
      'a method of a class',
      `export class Agent extends Base { async init() { this.server.registerTool('t', { inputSchema: ${OBJECT} }, handle); } }`,
    ],
    [
      'code after a guard',
      `let ready = false; export function go() { if (!ready) return; const a = ${OBJECT}; ${tool('a')} }`,
    ],
    ['a catch block', `try { start(); } catch { ${tool(OBJECT)} }`],
    ['a function that runs twice', `function go() { ${tool(OBJECT)} } go(); go();`],
    ['a module of schemas', `export const t = z.object({ inner: ${OBJECT} });`],
    ['a namespace', `namespace Inputs { export const a = ${OBJECT}; } ${tool('Inputs.a')}`],
    [
      'a switch',
      `function make(kind) { switch (kind) { case 'n': return z.int(); default: return ${LEAF}; } } ${tool("{ a: make('s'), b: make('n') }")}`,
    ],
    [
      'a JSON Schema in a list handler',
      "export const tools = [{ name: 't', description: about(), inputSchema: { type: 'object', properties: { a: { description: about(), anyOf: [{ type: 'string', H: 'A' }, { type: 'null' }] } } } }];",
    ],
  ])('in %s', (_, source) => expectFixable(source));

  test.each([
    ['server.ts', "import z from 'zod';"],
    ['server.mts', "import * as z from 'zod/v4';"],
    ['server.tsx', "import { z as zod } from 'zod'; const z = zod; const view = <p>{1}</p>;"],
    ['server.cts', "import z = require('zod');"],
    ['server.js', "const { z } = await import('zod');"],
    ['server.cjs', "const z = require('zod').z;"],
    ['server.mjs', "import { object, string } from 'zod'; const z = { object, string };"],
    ['server.ts', "import { z } from 'npm:zod@4';"],
  ])('in %s with %s', (file, header) => expectFixable({ [file]: `${header}\n${tool(OBJECT)}` }));

  const field = `${Z}export const a = ${LEAF};`;
  const user = (from: string) => `${Z}import { a } from '${from}';\n${tool('{ a }')}`;
  test.each<[string, Files]>([
    [
      'an index file',
      {
        'server.ts': user('./lib'),
        'lib/index.ts': "export * from './b.js';",
        'lib/b.ts': "export { c as a } from './c';",
        'lib/c.ts': field.replace('const a', 'const c'),
      },
    ],
    [
      'tsconfig paths',
      {
        'server.ts': user('@/a'),
        'src/a.ts': field,
        'tsconfig.json': '{ "extends": "./base" }',
        'base.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"], } } } // ok',
      },
    ],
    [
      'subpath imports',
      {
        'server.ts': user('#lib/a'),
        'src/a.ts': field,
        'package.json': '{ "imports": { "#lib/*": "./dist/*.js" } }',
      },
    ],
    [
      'a workspace package',
      {
        'server.ts': user('@acme/fields'),
        'fields/src/index.ts': field,
        'fields/package.json':
          '{ "name": "@acme/fields", "exports": { ".": { "import": "./dist/index.js" } } }',
      },
    ],
    [
      'CommonJS',
      {
        'server.js': `const { a } = require('./a');\n${tool('{ a }')}`,
        'a.js': `const z = require('zod'); module.exports = { a: ${LEAF} };`,
      },
    ],
    [
      'a default export',
      {
        'server.ts': `import input from './a.js';\n${tool('input')}`,
        'a.ts': `${Z}export default ${OBJECT};`,
      },
    ],
    [
      'a re-export of zod',
      {
        'server.ts': `import { z } from './deps.js';\n${tool(OBJECT)}`,
        'deps.ts': "export { z } from 'zod';",
      },
    ],
    [
      'an import cycle',
      {
        'server.ts': `${user('./a.js')}\nexport const NAME = 'A';`,
        'a.ts': `import { NAME } from './server.js';\n${field.replace("'A'", 'NAME')}`,
      },
    ],
    [
      'a wrapper that never sees the key',
      {
        'server.ts': `${Z}import { add } from './add.js';\nadd('t', () => ({ a: ${LEAF} }));`,
        'add.ts':
          'export const add = (name, shape) => server.registerTool(name, { inputSchema: shape() }, handle);',
      },
    ],
    [
      'an imported JSON file',
      {
        'server.ts':
          "import inputSchema from './a.json' with { type: 'json' };\nexport const t = { name: 't', inputSchema };",
        'a.json':
          '{ "type": "object", "properties": { "a": { "allOf": [{ "type": "string", "x-mcp-header": "A" }] } } }',
      },
    ],
  ])('through %s', (_, files) => expectFixable(files));

  test('with the schema that an update gives it', async () => {
    const { tools } = await run(
      `const handle = ${tool('{}')}\nhandle.update({ paramsSchema: ${OBJECT} });`,
    );
    expect(tools.map(({ verdict }) => verdict)).toEqual(['conforms', 'dropped']);
  });

  test('for each schema that a condition chooses', () =>
    expectFixable(tool(`process.env.WIDE ? z.object({ a: ${LEAF}, b: z.int() }) : ${OBJECT}`), [
      't',
      't',
    ]));
});

describe('takes no tool from', () => {
  test.each([
    ['an output schema', `export const t = { outputSchema: ${OBJECT} };`],
    ['a prompt', `server.registerPrompt('p', { argsSchema: ${OBJECT} }, handle);`],
    [
      'a schema that only parses',
      `const Config = ${OBJECT}; export const config = Config.parse(process.env);`,
    ],
    [
      'a bag of fields',
      "export const fields = { a: z.string().meta({ H: 'A' }), b: z.int().meta({ H: 'A' }) };",
    ],
    [
      'a factory that nothing calls',
      'export const routed = (name: string) => z.object({ a: z.string().meta({ H: name }) });',
    ],
    [
      'a wrapper that nothing calls',
      '// x-mcp-header\nexport const add = (tool) => server.registerTool(tool.name, { inputSchema: tool.schema }, handle);',
    ],
    [
      'a property named inputSchema',
      '// x-mcp-header\nexport const Tool = z.object({ name: z.string(), inputSchema: z.object({}) });',
    ],
  ])('%s', async (_, source) => expect((await run(source)).tools).toEqual([]));

  test('a file with no annotation in reach, unless it is named', async () => {
    const files = { 'server.ts': Z + tool('{ a: z.string() }'), 'broken.ts': 'const = ;' };
    expect(await run(files)).toMatchObject({ tools: [], errors: [] });
    expect(await run(files, {}, ['server.ts', 'broken.ts'])).toMatchObject({
      verdicts: { t: 'conforms' },
      errors: [{ message: expect.stringContaining('syntax error') }],
    });
  });

  test('a test that only imports the tools', async () => {
    const files = {
      'a.ts': `${Z}export const A = ${OBJECT};\n${tool('A')}`,
      'a.test.ts':
        "import { A } from './a.js';\ntest('m', () => mock.registerTool('m', { inputSchema: A }));",
    };
    expect((await run(files)).verdicts).toEqual({ t: 'dropped' });
  });
});

describe('what cannot be read', () => {
  const packages = {
    'node_modules/plain/index.js': 'export const Id = {};',
  };
  const withImports = (input: string) =>
    run({
      ...packages,
      'server.ts': `${Z}import * as plain from 'plain'; import * as gone from './gone.js';\n${tool(input)}`,
    });
  const A = "a: z.string().meta({ H: 'A' })";

  test.each([
    `{ ${A}.describe(gone.text).max(gone.limit).regex(gone.pattern).default(gone.fallback).refine(gone.check) }`,
    `{ ${A}, b: plain.Id.optional(), ...plain.shape }`,
    `{ ${A}, b: z.literal(gone.value), c: z.nativeEnum(gone.Kind), d: z.instanceof(gone.Class) }`,
    `{ ${A}, b: gone.flag ? z.string() : z.int() }`,
    `{ a: z.enum(gone.list()).meta({ description: gone.text, H: 'A' }) }`,
    `{ a: z.string({ error: gone.message }).transform(gone.clean).meta({ H: 'A' }) }`,
  ])('does not block %s', async (input) =>
    expect((await withImports(input)).verdicts).toEqual({ t: 'conforms' }),
  );

  test.each([
    ['{ a: z.string().meta({ H: process.env.NAME }) }', 'process.env'],
    [`{ ${A}, b: z.string().meta(gone.meta) }`, 'gone'],
    [`{ ${A}, b: gone.Schema }`, 'gone'],
    [`{ ${A}, ...gone.shape }`, 'gone'],
    ["{ a: plain.Id.meta({ H: 'A' }) }", 'plain'],
    ["{ a: z.union([plain.Id, z.null()]).meta({ H: 'A' }) }", 'plain'],
    ["{ a: z.enum(plain.Level).meta({ H: 'A' }) }", 'plain'],
    [`z.object({ ${A} }).and(plain.Paged)`, 'plain'],
    [`plain.wrap(z.object({ ${A} }))`, 'plain'],
    ["{ type: 'object', properties: { a: { type: gone.type, H: 'A' } } }", 'gone'],
  ])('leaves %s undecided, with the place', async (input, cause) => {
    const { tools, files, changes } = await withImports(input);
    expect(tools.map(({ verdict }) => verdict)).toEqual(['unknown']);
    const [{ place }] = tools[0]!.findings;
    expect(
      files['server.ts']!.slice(place.offset).startsWith(cause),
      files['server.ts']!.slice(place.offset),
    ).toBe(true);
    expect(changes).toEqual([]);
  });
});

describe('warns of an annotation that is lost', () => {
  const warnings = async (result: ReturnType<typeof run>) =>
    (await result).tools.flatMap(({ findings }) =>
      findings.map(({ rule, message }) => `${rule}: ${message}`),
    );
  const [on42, on41] = [fixer('zod-4.2'), fixer('zod-4.1')];

  test.each([
    [run, tool("{ a: z.string().pipe(z.string().meta({ H: 'A' })) }"), 'side of a pipe'],
    [run, tool("{ a: z.enum(['x', 'y']).meta({ H: 'A' }).exclude(['y']) }"), '.exclude()'],
    [run, tool("{ a: z.string().register(z.registry(), { H: 'A' }) }"), 'registry'],
    [run, tool("{ a: z.string().describe(JSON.stringify({ H: 'A' })) }"), 'description'],
    [
      run,
      `server.tool('t', z.object({ a: z.string().meta({ H: 'A' }) }).transform(String), handle);`,
      '1.x SDK',
    ],
    [on42, tool("{ a: z.string().meta({ H: 'A' }).min(1) }"), 'zod 4.2'],
    [on41, tool("{ a: z.string().meta({ H: 'A' }) }"), 'Upgrade zod'],
  ])('%#: %2$s', async (runner, source, words) => {
    expect(await warnings(runner(source))).toEqual([
      expect.stringMatching(/^lost-annotation: "A" never/),
    ]);
    expect((await warnings(runner(source)))[0]).toContain(words);
  });

  test.each([
    "z.object({ a: z.string().meta({ H: 'A' }), b: z.int() }).omit({ a: true })",
    "{ a: z.string().meta({ H: 'A' }).optional().meta({ H: 'B' }) }",
    "{ a: z.array(z.string().meta({ H: 'A' }).meta({ H: undefined })) }",
  ])('but not of %s', async (input) => expect(await warnings(run(tool(input)))).toEqual([]));
});

test('reads reachable() as the schema that it advertises', async () => {
  const source = (input: string) =>
    `import { reachable } from 'mcp-header-fix/reachable';\n${tool(input)}`;
  const { tools, changes } = await run(source(`reachable(${OBJECT})`));
  expect(tools).toMatchObject([{ verdict: 'conforms', headers: [{ name: 'A', path: ['a'] }] }]);
  expect(changes).toEqual([]);

  const required = OBJECT.replace('nullish', 'nullable');
  expect((await run(source(`reachable(${required}, { unsafe: true })`))).verdicts).toEqual({
    t: 'conforms',
  });
  expect((await run(source(`reachable(${required})`))).tools).toMatchObject([
    { verdict: 'dropped', outcome: { kind: 'refused' } },
  ]);
});

test('honours an override that a conversion is given', async () => {
  const override =
    "override: ({ jsonSchema }) => { if (jsonSchema.H_) jsonSchema.type = 'integer'; }".replace(
      '.H_',
      spelled('[H]'),
    );
  const input = `z.toJSONSchema(z.object({ a: z.number().meta({ H: 'A' }) }), { ${override} })`;
  expect((await run(`export const t = { name: 't', inputSchema: ${input} };`)).verdicts).toEqual({
    t: 'conforms',
  });
});

test('points at the use that is at fault, and at a name where it is written', async () => {
  const { tools, sources } = await run({
    'fields.ts': `${Z}export const good = z.string().meta({ H: 'A' });\nexport const bad = z.string().meta({ H: 'B b' });`,
    'server.ts': `${Z}import { bad, good } from './fields.js';\n${tool('{\n  a: good.nullish(),\n  b: bad,\n}')}`,
  });
  const places = tools[0]!.findings.map(
    ({ place }) => `${sources.label(place.file)}:${sources.locate(place).line}`,
  );
  expect(places.sort()).toEqual(['fields.ts:3', 'server.ts:4']);
});
