import { basename } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fixer, spelled, summary, tool, Z, type Files } from './support.js';

const run = fixer();
// No file is clean under this configuration, so only the patcher's own text is seen.
const RAW = { '.prettierrc': 'printWidth: 1' };
const fixed = async (files: Files, ...rest: [Parameters<typeof run>[1]?, string[]?]) =>
  summary(await run({ ...RAW, ...files }, ...rest));
const ZONE = `${Z}export const Zone = z.string().meta({ H: 'Zone' });\n`;

describe('a declaration with a required nullable argument', () => {
  const declaration = `${Z}export const In = z.object({ a: z.string().nullable().meta({ H: 'A' }) });\n`;
  /** The edited declaration, where another file has this code. */
  const beside = async (code: string) => {
    const { files, tools } = await run({
      ...RAW,
      'in.ts': declaration,
      'server.ts': `import { In } from './in.js';\n${tool('In')}`,
      'other.ts': code.includes("'./in.js'") ? code : `${Z}import { In } from './in.js';\n${code}`,
    });
    expect(tools.find(({ tool }) => tool.name === 't')!.outcome).toMatchObject({ kind: 'fixed' });
    return files['in.ts']!;
  };

  test.each([
    'export type Args = z.infer<typeof In>;',
    'console.log(JSON.stringify(z.toJSONSchema(In)));',
    "const json = z.toJSONSchema(In);\nwriteFileSync('in.json', JSON.stringify(json));",
    'export const names = Object.keys(In.shape);',
    "import * as all from './in.js';\nall.other();",
  ])('gets the default beside %s', async (code) => {
    expect(await beside(code)).toContain('.default(null)');
  });

  test.each([
    'export type Args = z.input<typeof In>;',
    'export const load = (row: unknown) => In.parse(row);',
    "import { test } from 'vitest';\ntest('a', () => In.shape.a.safeParse(undefined));",
    'export const fields: { a: z.ZodNullable<z.ZodString> } = In.shape;',
    "import * as all from './in.js';\nall.In.strict().parse({});",
    "const { In: Renamed } = await import('./in.js');\nRenamed.parse({});",
    "const schemas = require('./in.js');\nschemas.In.parse({});",
    "const schemas = require('./in.js');\nschemas['In'].parse({});",
    "import('./in.js').then((schemas) => schemas.In.parse({}));",
    "import('./in.js').then(({ In }) => In.parse({}));",
    "export type Args = z.input<typeof import('./in.js').In>;",
  ])('gets the type and no default beside %s', async (code) => {
    const after = await beside(code);
    expect(after).toContain("type: 'string'");
    expect(after).not.toContain('.default(null)');
  });

  test.each([
    'export const form = useForm(zodResolver(In));',
    'export const ask = () => generateObject({ model, schema: In });',
    'export const ask = () => complete({ format: z.toJSONSchema(z.object({ all: z.array(In) })) });',
    'const alias = In;\nopenapi.register(alias);',
    "export const header = In.shape.a.meta()?.['title'];",
  ])('is left as it is beside %s', async (code) => {
    expect(await beside(code)).not.toContain('type:');
  });

  test.each([
    ['Form.vue', "<script setup>\nimport { In } from './in.js';\n</script>"],
    ['form.ts', "import { In } from '~/in';"],
  ])('has a user in %s, whose import cannot be followed', async (file, text) => {
    const server = `import { In } from './in.js';\n${tool('In')}`;
    const { files } = await run({ 'in.ts': declaration, 'server.ts': server, [file]: text });
    expect(files['in.ts']).not.toContain('type:');
    expect(files['server.ts']).toContain('.default(null)');
  });

  test('has a user behind a renaming re-export', async () => {
    const { files } = await run({
      'in.ts': declaration,
      'server.ts': `import { In } from './in.js';\n${tool('In')}`,
      'index.ts': "export { In as Row } from './in.js';",
      'all.ts': "export * from './index.js';",
      'form.ts': "import { Row } from './all.js';\nuseForm(Row);",
    });
    expect(files['in.ts']).not.toContain('type:');
    expect(files['server.ts']).toContain('.default(null)');
  });

  test.each([
    ['export const models = { host: { table: "hosts", schema: SCHEMA } };', 'models.host.schema'],
    ['export class Schemas { static readonly host = SCHEMA; }', 'Schemas.host'],
    ['export const schemas = { host: SCHEMA, other: z.int() };', 'schemas.host'],
    ['export const make = () => SCHEMA;', 'make()'],
  ])('is left as it is in %s, if that is also handed on', async (holder, name) => {
    const declared = holder.replace(
      'SCHEMA',
      "z.object({ a: z.string().nullish().meta({ H: 'A' }) })",
    );
    const alone = await fixed({ 'a.ts': `${Z}${declared}\n${tool(name)}` });
    const shared = await fixed({ 'a.ts': `${Z}${declared}\n${tool(name)}db.define(${name});` });
    expect(alone).toMatch(/^a\.ts\n- export .*\n\+ export .*type: 'string'.*$/);
    expect(shared).toMatch(/^a\.ts\n\+ t: .*type: 'string'.*$/);
  });

  test.each([
    ['let In;\nIn = SCHEMA;', 'In', 'In'],
    ["const all = new Map([['a', SCHEMA]]);", "all.get('a')", 'all.get(kind)'],
    ['const all = [{ kind: 1, schema: SCHEMA }];', 'all[0].schema', 'all[kind].schema'],
    ['const all = { a: { kind: 1, schema: SCHEMA } };', 'all.a.schema', 'all[kind].schema'],
    ['const In = SCHEMA, all = [{ kind: 1, schema: In }];', 'all[0].schema', 'kind.schema'],
    ['class A { schema = SCHEMA; }\nconst a = new A();', 'a.schema', 'a.schema'],
    ['class A { constructor() { this.schema = SCHEMA; } }', 'new A().schema', 'kind.schema'],
  ])('gets no default in %s, if rows are parsed with it too', async (kept, input, parser) => {
    const head =
      Z + kept.replace('SCHEMA', "z.object({ a: z.string().nullable().meta({ H: 'A' }) })");
    const user = `export const load = (kind, row) => ${parser}.parse(row);`;
    const { files, tools } = await run({
      ...RAW,
      'a.js': `${head}\n// end\n${tool(input)}${user}`,
    });
    expect(tools[0]!.outcome).toMatchObject({ kind: 'fixed' });
    expect(files['a.js']!.split('// end')[0]).not.toContain('.default(null)');
  });

  test('gets the default in a table from which a dispatcher parses calls', async () => {
    const table =
      "const all = [{ kind: 'a', schema: z.object({ a: z.int().nullable().meta({ H: 'A' }) }) }];";
    const user = 'export const call = (one, args) => one.schema.parse(args);';
    const { files } = await run({
      ...RAW,
      'a.js': `${Z}${table}\n${tool('all[0].schema')}${user}`,
    });
    expect(files['a.js']).toContain('.default(null) }) }];');
  });

  test('gets the default where a wrapper registers it', async () => {
    const wrapper = `const define = (name, schema) => server.registerTool(name, { inputSchema: schema }, handle);`;
    const { files } = await run({
      'server.ts': `${declaration}${wrapper}\ndefine('t', In);\ndefine('u', In);`,
    });
    expect(files['server.ts']!.match(/\.default\(null\)/g)).toHaveLength(1);
  });

  describe('that a route parses with too', () => {
    const SCHEMA = "z.object({ a: z.string().nullable().meta({ H: 'A' }) })";
    const OTHER = 'z.object({ b: z.int() })';
    const REGISTER = 'server.registerTool(name, { inputSchema: schema }, handle);';
    const route = (schema: string) => `app.post('/', (req) => save(${schema}.parse(req.body)));`;
    const wrapped = (more: string, input = SCHEMA) =>
      `function expose(name, schema) { ${REGISTER} ${more} }\nexpose('t', ${input});\nexpose('u', ${input[0] === '{' ? '{ b: z.int() }' : OTHER});`;
    const listed = (more: string, input = SCHEMA) =>
      `const tools = [{ name: 't', inputSchema: ${input} }, { name: 'u', inputSchema: ${OTHER} }];
      for (const { name, inputSchema: schema } of tools) { ${REGISTER} }\n${more}`;
    const found = 'tools.find(({ name }) => name === req.params.name).inputSchema';

    test.each([
      ['a wrapper', wrapped(route('schema'))],
      [
        'a wrapper that is given a constant',
        `const In = ${SCHEMA};${wrapped(route('schema'), 'In')}`,
      ],
      ['a wrapper that makes it strict', wrapped(route('schema.strict()'))],
      ['a wrapper of shapes', wrapped(route('z.object(schema)'), SCHEMA.slice(9, -1))],
      ['a function of zod', wrapped("app.post('/', (req) => z.parse(schema, req.body));")],
      ['any name', wrapped("app.post('/', ({ body: input }) => schema.parse(input));")],
      [
        'a validator',
        `import { zValidator } from '@hono/zod-validator';${wrapped("zValidator('json', schema);")}`,
      ],
      ['a loop over the tools', listed(`for (const one of tools) ${route('one.inputSchema')}`)],
      ['a search of the tools', listed(route(found))],
      ['a table of constants', `const In = ${SCHEMA};${listed(route(found), 'In')}`],
      ['a lookup', listed(route('tools[req.params.at].inputSchema'))],
      [
        'the table of a server that lists by itself',
        `const tools = [{ name: 't', schema: ${SCHEMA} }];
        server.setRequestHandler('tools/list', () => ({ tools: tools.map(({ name, schema }) => ({ name, inputSchema: z.toJSONSchema(schema) })) }));
        for (const one of tools) ${route('one.schema')}`,
      ],
    ])('gets no default through %s', async (_, source) => {
      const { changes, tools } = await run({ ...RAW, 'a.ts': Z + source });
      expect(changes).toEqual([]);
      expect(tools.find(({ tool }) => tool.name === 't')!.outcome).toMatchObject({
        kind: 'refused',
      });
    });

    test('gets a variant where the registration serves no other tool', async () => {
      const source = `const tools = [{ name: 't', inputSchema: ${SCHEMA} }];
        for (const { name, inputSchema: schema } of tools) { ${REGISTER} ${route('schema')} }`;
      const { files } = await run({ ...RAW, 'a.ts': Z + source });
      expect(files['a.ts']!.match(/[\w.]*\.default\(null\)/g)).toEqual([
        'schema.shape.a.default(null)',
      ]);
    });

    test.each([
      ['a dispatcher', listed('export const call = (args) => tools[0].inputSchema.parse(args);')],
      ['its handler', wrapped('').replace('handle)', '(raw) => handle(schema.parse(raw)))')],
      ['a route that names the constant', `const In = ${SCHEMA};${listed(route('In'), 'In')}`],
    ])('gets the default, or a variant with it, beside %s', async (_, source) => {
      const { files } = await run({ ...RAW, 'a.ts': Z + source });
      expect(files['a.ts']).toContain('.default(null)');
      expect(files['a.ts']).not.toMatch(/const In = [^;]*default/);
    });
  });

  test('gets no default where it is the only schema, and parses rows', async () => {
    expect(
      await fixed({ 'in.ts': `${declaration}export const load = (row) => In.parse(row);` }),
    ).toMatchInlineSnapshot(
      `"In: An edit of this schema would also change it for \`In.parse(row)\` at in.ts:3, and no variant can be written for this tool alone."`,
    );
  });
});

describe('a shared constant', () => {
  test('keeps its annotation for the next tool', async () => {
    expect(
      await fixed({
        'site.ts': `${Z}export const Site = z.object({ zone: z.string().meta({ H: 'Zone' }) });`,
        'a.ts': `import { Site } from './site.js';\n${tool('{ site: Site.nullable() }')}`,
      }),
    ).toMatchInlineSnapshot(`
      "a.ts
      + t: { site: Site.extend({ zone: Site.shape.zone.meta({ H: undefined }) }).nullable().meta({ properties: { zone: { type: 'string', H: 'Zone' } } }) }"
    `);
  });

  test.each(['export default { Zone };', 'const fields = { Zone };\nexport default fields;'])(
    'keeps it when it is handed on by %s',
    async (code) => {
      const zone = ZONE.replace('export ', '') + code;
      const user = `import fields from './zone.js';\n${tool('{ zone: fields.Zone.nullish() }')}`;
      const { changes } = await run({ 'zone.ts': zone, 'a.ts': user });
      expect(changes.map(({ file }) => basename(file))).toEqual(['a.ts']);
    },
  );

  test('gets one variant for all the ways in which tools allow null', async () => {
    const uses = [
      'Zone.nullable()',
      "Zone.describe('Where').nullish()",
      'Zone.optional().nullable()',
      'z.nullable(Zone).optional()',
      'Zone.or(z.null()).default(null)',
    ];
    expect(
      await fixed({
        'zone.ts': ZONE,
        'a.ts': `${Z}import { Zone } from './zone.js';\n${uses.map((use, at) => tool(`{ zone: ${use} }`, `t${at}`)).join('')}`,
      }),
    ).toMatchInlineSnapshot(`
      "a.ts
      - import { z } from 'zod';
      - import { Zone } from './zone.js';
      + import { ZoneOrNull } from './zone.js';
      + t0: { zone: ZoneOrNull.default(null) }
      + t1: { zone: ZoneOrNull.describe('Where').optional() }
      + t2: { zone: ZoneOrNull.optional() }
      + t3: { zone: ZoneOrNull.optional() }
      + t4: { zone: ZoneOrNull.default(null) }
      zone.ts
      + /** \`Zone\` or null, with its header where clients look for it. */
      + export const ZoneOrNull = Zone
      +   .meta({ H: undefined })
      +   .nullable()
      +   .meta({ H: 'Zone', type: 'string' });"
    `);
  });

  test('passes its variant on through lists of exports and namespaces', async () => {
    expect(
      await fixed({
        'zone.ts': `${ZONE.replace('export ', '')}export { Zone };\n`,
        'index.ts': "export {\n  Zone, // routed\n} from './zone.js';\n",
        'a.ts': `import { Zone as Where } from './index.js';\n${tool('{ zone: Where.nullish() }')}${tool('{ zone: Where }', 'u')}`,
        'b.ts': `import * as params from './index.js';\n${tool('{ zone: params.Zone.nullish() }', 'v')}`,
      }),
    ).toMatchInlineSnapshot(`
      "a.ts
      - import { Zone as Where } from './index.js';
      + import { Zone as Where, ZoneOrNull } from './index.js';
      + t: { zone: ZoneOrNull.optional() }
      index.ts
      +   ZoneOrNull,
      zone.ts
      - export { Zone };
      + /** \`Zone\` or null, with its header where clients look for it. */
      + const ZoneOrNull = Zone
      +   .meta({ H: undefined })
      +   .nullable()
      +   .meta({ H: 'Zone', type: 'string' });
      + export { Zone, ZoneOrNull };
      b.ts
      + v: { zone: params.ZoneOrNull.optional() }"
    `);
  });

  test('gets its variant beside the object that has it, and beside a base that tools extend', async () => {
    const declarations = `export const fields = { zone: z.string().meta({ H: 'Zone' }) };
export const Base = z.object({ a: z.int().nullable().meta({ H: 'A' }) });
export const load = (row) => Base.parse(row);
`;
    const inputs = [
      'Base.extend({ zone: fields.zone.nullish() })',
      'Base',
      '{ zone: fields.zone.nullable() }',
    ];
    expect(
      await fixed({
        'a.ts': Z + declarations + inputs.map((input, at) => tool(input, `t${at}`)).join(''),
      }),
    ).toMatchInlineSnapshot(`
      "a.ts
      - export const Base = z.object({ a: z.int().nullable().meta({ H: 'A' }) });
      + /** \`fields.zone\` or null, with its header where clients look for it. */
      + export const zoneOrNull = fields.zone
      +   .meta({ H: undefined })
      +   .nullable()
      +   .meta({ H: 'Zone', type: 'string' });
      + export const Base = z.object({ a: z.int().nullable().meta({ H: 'A', type: 'integer' }) });
      + /** \`Base\` as a tool's argument, with its header where clients look for it. */
      + export const BaseArgument = Base.extend({ a: Base.shape.a.default(null) });
      + t0: BaseArgument.extend({ zone: zoneOrNull.optional() })
      + t1: BaseArgument
      + t2: { zone: zoneOrNull.default(null) }"
    `);
  });

  test('has its variant used again by a later fix', async () => {
    const user = (name: string) =>
      `import { Zone } from './zone.js';\n${tool('{ zone: Zone.nullish() }', name)}`;
    const { files } = await run({ 'zone.ts': ZONE, 'a.ts': user('a'), 'b.ts': user('b') });
    expect(await fixed({ ...files, 'c.ts': user('c') })).toMatchInlineSnapshot(`
      "c.ts
      - import { Zone } from './zone.js';
      + import { ZoneOrNull } from './zone.js';
      + c: { zone: ZoneOrNull.optional() }"
    `);
  });

  test('gets a variant with a free name in its own style, inside a function too', async () => {
    const body = `const ZONE_OR_NULL = 1, ZONE = z.string().meta({ H: 'Zone' }) // routed\n${tool('{ a: ZONE.nullish() }')}${tool('{ a: ZONE.nullish() }', 'u')}`;
    expect(
      await fixed({ 'a.ts': `${Z}export function make() {\n${body.replace(/^(?=.)/gm, '\t')}}` }),
    ).toMatchInlineSnapshot(`
      "a.ts
      + 	/** \`ZONE\` or null, with its header where clients look for it. */
      + 	const ZONE_OR_NULL2 = ZONE
      + 		.meta({ H: undefined })
      + 		.nullable()
      + 		.meta({ H: 'Zone', type: 'string' })
      + 	t: { a: ZONE_OR_NULL2.optional() }
      + 	u: { a: ZONE_OR_NULL2.optional() }"
    `);
  });

  const uses = (head: string, ...zones: string[]) =>
    `${head}\n${zones.map((zone, at) => tool(`{ zone: ${zone} }`, `t${at}`)).join('')}`;

  test('gets no variant under a name that a barrel has from another module', async () => {
    const { files } = await run({
      'zone.js': ZONE,
      'other.js': 'export const ZoneOrNull = 1;',
      'index.js': "export * from './zone.js';\nexport * from './other.js';",
      'a.js': uses("import { Zone } from './index.js';", 'Zone.nullish()', 'Zone.nullish()'),
    });
    expect(files['a.js']).toContain("import { ZoneOrNull2 } from './index.js';");
  });

  test('gets no variant under the name of one that the same run writes', async () => {
    const fields = (name: string) => `const ${name} = { zone: z.string().meta({ H: 'Zone' }) };\n`;
    const zones = ['a', 'a', 'b', 'b'].map((name) => `${name}.zone.nullish()`);
    const { files } = await run({ 'a.js': uses(Z + fields('a') + fields('b'), ...zones) });
    expect(files['a.js']!.match(/const zone\w+ = \w/g)).toEqual([
      'const zoneOrNull = a',
      'const zoneOrNull2 = b',
    ]);
  });

  test.each([
    ['const Zone = ZONE;\nmodule.exports = { Zone };', 'module.exports = { Zone, ZoneOrNull };'],
    ['exports.Zone = ZONE;', 'exports.ZoneOrNull = ZoneOrNull;'],
  ])('passes its variant on through CommonJS: %s', async (code, exported) => {
    const zone = code.replace('ZONE', "z.string().meta({ H: 'Zone' })");
    const { files } = await run({
      'zone.cjs': `const { z } = require('zod');\n${zone}\n`,
      'a.cjs': uses("const { Zone } = require('./zone.cjs');", 'Zone.nullish()', 'Zone.nullable()'),
    });
    expect(files['zone.cjs']).toContain(exported);
    expect(files['a.cjs']).toContain("const { ZoneOrNull } = require('./zone.cjs');");
    expect(files['a.cjs']).not.toContain('meta');
  });

  test('gets a function where each tool makes a schema of its own from it', async () => {
    const zones = ['Zone.min(2).nullish()', "z.nullable(Zone.max(9).describe('Where'))"];
    expect(
      await fixed({
        'zone.ts': ZONE,
        'a.ts': uses("import { z } from 'zod';\nimport { Zone } from './zone.js';", ...zones),
      }),
    ).toMatchInlineSnapshot(`
      "a.ts
      - import { z } from 'zod';
      - import { Zone } from './zone.js';
      + import { nullableZone, Zone } from './zone.js';
      + t0: { zone: nullableZone(Zone.min(2)).optional() }
      + t1: { zone: nullableZone(Zone.max(9).describe('Where')).default(null) }
      zone.ts
      + /** Allows null, and moves the header Zone to where clients look for it. */
      + export function nullableZone<T extends z.ZodType>(schema: T): z.ZodNullable<T> {
      +   return schema
      +     .meta({ H: undefined })
      +     .nullable()
      +     .meta({ H: 'Zone', type: 'string' });
      + }"
    `);
  });

  test('is made by a function, whose callers get another', async () => {
    const head = `${Z}export const zone = (about) => z.string().describe(about).meta({ H: 'Zone' });`;
    expect(await fixed({ 'a.js': uses(head, "zone('From').nullish()", "zone('To').nullable()") }))
      .toMatchInlineSnapshot(`
        "a.js
        + /** Allows null, and moves the header Zone to where clients look for it. */
        + export function nullableZone(schema) {
        +   return schema
        +     .meta({ H: undefined })
        +     .nullable()
        +     .meta({ H: 'Zone', type: 'string' });
        + }
        + t0: { zone: nullableZone(zone('From')).optional() }
        + t1: { zone: nullableZone(zone('To')).default(null) }"
      `);
  });

  test('gets its variant in the file of its users where its own cannot be edited', async () => {
    const zones = ['Zone.nullish()', 'z.union([Zone, z.null()]).optional()'];
    expect(
      await fixed(
        { 'zone.ts': ZONE, 'a.ts': uses(`import { Zone } from './zone.js';\n${Z}`, ...zones) },
        { forbids: (file) => (file.endsWith('zone.ts') ? 'It lies outside.' : undefined) },
      ),
    ).toMatchInlineSnapshot(`
      "a.ts
      - import { z } from 'zod';
      + /** \`Zone\` or null, with its header where clients look for it. */
      + const ZoneOrNull = Zone
      +   .meta({ H: undefined })
      +   .nullable()
      +   .meta({ H: 'Zone', type: 'string' });
      + t0: { zone: ZoneOrNull.optional() }
      + t1: { zone: ZoneOrNull.optional() }"
    `);
  });

  test.each([
    "import * as all from './zone.js';\nexport const Row = z.object(all);",
    "const all = require('./zone.js');\nObject.values(all).forEach(document);",
    "import './a.js';\nvi.mock('./zone.js', () => ({ Zone: z.string() }));",
  ])('gives its module no further export beside %s', async (code) => {
    const { files } = await run({
      'zone.ts': ZONE,
      'other.ts': Z + code,
      'a.ts': uses("import { Zone } from './zone.js';", 'Zone.nullish()', 'Zone.nullish()'),
    });
    expect(files['zone.ts']).toBe(spelled(ZONE));
    expect(files['a.ts']).toContain('const ZoneOrNull');
  });

  test('gets its variant although a module that uses it is mocked', async () => {
    const head = "import { Zone } from './zone.js';\nexport { other } from './other.js';";
    const { files } = await run({
      'zone.ts': ZONE,
      'other.ts': 'export const other = 1;',
      'a.ts': uses(head, 'Zone.nullish()', 'Zone.nullish()'),
      'a.test.ts': "import './a.js';\nvi.mock('./a.js', () => ({}));",
    });
    expect(files['zone.ts']).toContain('export const ZoneOrNull');
  });

  test('leaves a sorted list of imports sorted', async () => {
    const { files } = await run({
      ...RAW,
      'zone.ts': `${ZONE}export const A = 1, pad = 2;`,
      'a.ts': uses("import { A, pad, Zone } from './zone.js';", 'Zone.min(1).nullish()'),
      'b.ts': `import {\n  Zone,\n} from './zone.js';\n${tool('{ a: Zone.min(2).nullish() }', 'b')}`,
    });
    expect(files['a.ts']).toContain('{ A, nullableZone, pad, Zone }');
    expect(files['b.ts']).toContain('{\n  nullableZone,\n  Zone,\n}');
  });

  test('gets a variant that states its type if it does', async () => {
    const { files } = await run({
      'zone.ts': ZONE.replace('Zone =', 'Zone: z.ZodString ='),
      'a.ts': uses("import { Zone } from './zone.js';", 'Zone.nullish()', 'Zone.nullish()'),
    });
    expect(files['zone.ts']).toContain('const ZoneOrNull: z.ZodNullable<typeof Zone> =');
  });

  test('gets the null default once if every use needs it', async () => {
    expect(
      await fixed({
        'a.ts': `${ZONE.replace(');\n', ').nullable();\n')}${tool('{ a: Zone }')}${tool('{ b: Zone }', 'u')}`,
      }),
    ).toMatchInlineSnapshot(`
      "a.ts
      - export const Zone = z.string().meta({ H: 'Zone' }).nullable();
      + export const Zone = z.string().nullable().meta({ H: 'Zone', type: 'string' }).default(null);"
    `);
  });

  test('is not edited in a file that is forbidden', async () => {
    expect(
      await fixed(
        {
          'zone.ts': `${Z}export const Zone = z.string().nullish().meta({ H: 'Zone' });`,
          'a.ts': `import { Zone } from './zone.js';\n${tool('{ a: Zone }')}${tool('{ a: Zone }', 'u')}`,
        },
        { forbids: (file) => (file.endsWith('zone.ts') ? 'It lies outside.' : undefined) },
      ),
    ).toMatchInlineSnapshot(`
      "a.ts
      + t: { a: Zone.meta({ type: 'string' }) }
      + u: { a: Zone.meta({ type: 'string' }) }"
    `);
  });

  test('loses its id once where only tools use it', async () => {
    const user = (name: string) =>
      `import { Site } from './site.js';\n${tool(`{ ${name}: Site }`, name)}`;
    expect(
      await fixed({
        'site.ts': `${Z}export const Site = z.object({ zone: z.string().meta({ H: 'Zone' }).nullable() }).meta({ id: 'Site' });`,
        'a.ts': user('a'),
        'b.ts': user('b'),
      }),
    ).toMatchInlineSnapshot(`
      "site.ts
      - export const Site = z.object({ zone: z.string().meta({ H: 'Zone' }).nullable() }).meta({ id: 'Site' });
      + export const Site = z.object({ zone: z.string().nullable().meta({ H: 'Zone', type: 'string' }).default(null) });"
    `);
  });

  test('keeps its id where the whole registry is converted', async () => {
    expect(
      await fixed({
        'a.ts': `${Z}const Site = z.object({ zone: z.string().meta({ H: 'Zone' }) }).meta({ id: 'Site' });\n${tool('{ site: Site }')}`,
        'openapi.ts': `${Z}import './a.js';\nexport const { schemas } = z.toJSONSchema(z.globalRegistry);`,
      }),
    ).toMatchInlineSnapshot(`
      "a.ts
      + t: { site: Site.clone(Site.def) }"
    `);
  });

  test('is named with its other user in a refusal', async () => {
    expect(
      await fixed({
        'tree.ts': `${Z}export const Tree = z.object({ id: z.int().meta({ H: 'A' }), get next() { return Tree.optional(); } });\n${tool('{ root: Tree }')}`,
        'plugin.ts': "import { Tree } from './tree.js';\n\nplugins.expose(Tree);",
      }),
    ).toMatchInlineSnapshot(
      `"t: An edit of this schema would also change it for \`plugins.expose(Tree)\` at plugin.ts:3, and no variant can be written for this tool alone."`,
    );
  });
});

describe('a null default', () => {
  const leaf = "z.string().meta({ H: 'A' })";
  const method = async (input: string) => {
    const { files, tools } = await run(tool(input.replace('LEAF', leaf)));
    const { outcome } = tools[0]!;
    return outcome?.kind === 'fixed'
      ? /(\w+)\(\s*null\s*\)/.exec(files['server.ts']!)?.[1]
      : outcome?.kind;
  };

  test.each([
    ['{ a: LEAF.trim().refine(ok).nullable().readonly() }', 'default'],
    ['{ a: LEAF.nullable().refine(ok) }', 'prefault'],
    ["{ a: z.union([LEAF, z.null().transform(() => 'none')]) }", 'prefault'],
    [
      '{ a: z.preprocess((v) => (typeof v === "string" ? v.trim() : v), LEAF.nullable()) }',
      'prefault',
    ],
    ['{ a: z.preprocess((v) => v || null, LEAF.nullable()) }', 'prefault'],
    ["{ a: z.preprocess((v) => (v === undefined ? 'eu' : v), LEAF.nullable()) }", 'refused'],
    ['{ a: z.preprocess(normalize, LEAF.nullable()) }', 'refused'],
    ["{ a: LEAF.nullable().catch('eu') }", 'refused'],
    [
      '{ p: z.preprocess((v) => (typeof v === "string" ? JSON.parse(v) : v), z.object({ a: LEAF.nullable() })) }',
      'default',
    ],
    [
      "{ p: z.preprocess((v) => ({ a: 'eu', ...v }), z.object({ a: LEAF.nullable() })) }",
      'refused',
    ],
  ])('in %s: %s', async (input, expected) => {
    expect(await method(input)).toBe(expected);
  });
});

describe('what an edit leaves unused', () => {
  test('goes, with what only it used, and its comments stay', async () => {
    expect(
      await fixed({
        'names.ts': "export const PREFIX = 'Zo', OTHER = 1;",
        'a.ts': `${Z}import { PREFIX } from './names.js';\n// Agreed with the gateway.\nconst name = /* sic */ () => PREFIX + 'ne';\nconst unusedBefore = 1;\nconst Site = z.object({ zone: z.string().meta({ H: name() }) });\n${tool('{ site: Site.nullable() }')}`,
      }),
    ).toMatchInlineSnapshot(`
      "a.ts
      - import { PREFIX } from './names.js';
      - const name = /* sic */ () => PREFIX + 'ne';
      - const Site = z.object({ zone: z.string().meta({ H: name() }) });
      + /* sic */
      + const Site = z.object({ zone: z.string() });
      + t: { site: Site.nullable().meta({ properties: { zone: { type: 'string', H: 'Zone' } } }) }"
    `);
  });

  test('is not a constant that names the header', async () => {
    const { files } = await run({
      ...RAW,
      'a.ts': `${Z}const NAME = 'Zone';\nconst Site = z.object({ zone: z.string().meta({ H: NAME }) });\n${tool('{ site: Site.nullable() }')}`,
    });
    expect(files['a.ts']).toContain(spelled("{ zone: { type: 'string', H: NAME } }"));
  });

  test('is not a helper that can move with the annotation', async () => {
    expect(
      await fixed({
        'a.ts': `${Z}const header = (name) => ({ H: name });\n${tool("{ p: z.object({ a: z.int().meta(header('A')) }).nullish() }")}`,
      }),
    ).toMatchInlineSnapshot(`
      "a.ts
      + t: { p: z.object({ a: z.int() }).nullish().meta({ properties: { a: { type: 'integer', ...header('A') } } }) }"
    `);
  });
});
