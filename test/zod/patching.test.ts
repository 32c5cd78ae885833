import { describe, expect, test } from 'vitest';
import { format } from 'prettier';
import { filesIn, fixer, FIXTURES, spelled, tool, Z } from './support.js';

const run = fixer();

describe('writes as the file does', () => {
  test.each([
    [
      'without padding or semicolons',
      'const A = z.object({a: z.int().meta({"x-mcp-header": "A"}).nullish()})',
      'const A = z.object({a: z.int().nullish().meta({"x-mcp-header": "A", type: "integer"})})',
    ],
    [
      'a literal on several lines',
      "const A = z.object({ a: z.int().nullish().meta({\n\tH: 'A' // routed\n}) })",
      "const A = z.object({ a: z.int().nullish().meta({\n\tH: 'A', // routed\n\ttype: 'integer'\n}) })",
    ],
    [
      'a comment in the call that goes',
      "const A = z.object({ a: z.int().meta({ /* why */ H: 'A' }).nullish() })",
      "const A = z.object({ a: z.int().meta({ /* why */ }).nullish().meta({ H: 'A', type: 'integer' }) })",
    ],
    [
      'a comment before the call that goes',
      "const A = z.object({ a: z.int() // why\n  .meta({ H: 'A' })\n  .nullish() })",
      "const A = z.object({ a: z.int() // why\n  .nullish()\n  .meta({ H: 'A', type: 'integer' }) })",
    ],
    [
      'an assertion',
      "const A = z.object({ a: z.int().nullable().meta({ H: 'A' }) satisfies z.ZodType })",
      "const A = z.object({ a: z.int().nullable().meta({ H: 'A', type: 'integer' }).default(null) satisfies z.ZodType })",
    ],
    [
      'a name in a constant',
      "const N = 'A', A = z.object({ a: z.int().meta({ H: N }).nullish() })",
      "const N = 'A', A = z.object({ a: z.int().nullish().meta({ H: N, type: 'integer' }) })",
    ],
    [
      'keys that need quoting',
      "const A = z.object({ p: z.object({ 'it\\'s': z.int().meta({ H: 'A' }) }).nullable() })",
      "const A = z.object({ p: z.object({ 'it\\'s': z.int() }).nullable().meta({ properties: { 'it\\'s': { type: 'integer', H: 'A' } } }) })",
    ],
  ])('%s', async (_, before, after) => {
    const header = before.includes('"') ? 'import {z} from "zod"\n' : Z;
    expect((await run({ 'a.ts': `${header}export ${before}` })).files['a.ts']).toBe(
      spelled(`${header}export ${after}`),
    );
  });

  const saved = {
    CRLF: (text: string) => text.replaceAll('\n', '\r\n'),
    'a byte-order mark': (text: string) => `\uFEFF${text}`,
    tabs: (text: string) => text.replace(/^ +/gm, (indent) => '\t'.repeat(indent.length / 2)),
    accents: (text: string) => `// Zürich 東京 🚀\n${text.replaceAll('1.0.0', 'é🚀')}`,
    'a shebang': (text: string) => `#!/usr/bin/env node\n${text}`,
  };
  const samples = [
    'meta-then-nullable',
    'schema-in-another-file',
    'id-on-leaf',
    'json-schema-literal-ref',
    'nullable-parent',
  ];
  test.each(Object.entries(saved))('with %s', async (_, save) => {
    // No file is clean under this configuration, so only the patcher's own text is compared.
    const unformatted = { '.prettierrc': 'printWidth: 1' };
    const saveAll = (files: Record<string, string>) =>
      Object.fromEntries(
        Object.entries(files).map(([name, text]) => [
          name,
          name.endsWith('.ts') ? save(text) : text,
        ]),
      );
    for (const name of samples) {
      const files = { ...filesIn(`${FIXTURES}/${name}`), ...unformatted };
      const [clean, odd] = [await run(files), await run(saveAll(files))];
      expect(clean.changes).toHaveLength(1);
      expect(odd.files).toEqual(saveAll(clean.files));
    }
  });
});

describe('prettier', () => {
  const options = { parser: 'typescript', printWidth: 60, semi: false, tabWidth: 4 };
  const { parser: _, ...config } = options;
  const source = spelled(
    `${Z}export const A = z.object({ region: z.string().meta({ H: 'A' }).nullable() });`,
  );

  test.each([
    { '.prettierrc.json': JSON.stringify(config) },
    {
      '.prettierrc': '# ours\nprintWidth: 60\nsemi: false\ntabWidth: 4\nplugins: [./boom.cjs]',
      'boom.cjs': 'process.exit(9)',
    },
    { 'package.json': JSON.stringify({ prettier: config }) },
    {
      'prettier.config.mjs': `process.exit(9);\nconst config = ${JSON.stringify(config)};\nexport default config;`,
    },
    { '.prettierrc.cjs': `module.exports = ${JSON.stringify(config)};` },
  ])('keeps a file clean under %o', async (files) => {
    const after = (await run({ ...files, 'a.ts': await format(source, options) })).files['a.ts']!;
    expect(after).toContain('.default(null)');
    expect(after).toBe(await format(after, options));
  });

  test.each(['"./boom.cjs"', './boom.cjs'])(
    'does not load the configuration that %s names',
    async (text) => {
      const { files } = await run({
        '.prettierrc': text,
        'boom.cjs': 'globalThis.configRan = true;',
        'a.ts': source,
      });
      expect(files['a.ts']).toContain('.default(null)');
      expect(globalThis).not.toHaveProperty('configRan');
    },
  );

  test('leaves the rest of a file that was not clean', async () => {
    expect((await run({ 'a.ts': `${source}\nconst  odd   = 1` })).files['a.ts']).toMatch(
      /\.default\(null\) }\);\nconst {2}odd {3}= 1$/,
    );
  });
});

describe('a run on one file', () => {
  const fields = `${Z}export const Shared = z.object({ a: z.string().nullable().meta({ H: 'A' }) });\n`;
  const user = (text: string) => `${Z}import { Shared } from './fields.js';\n${text}`;

  test('leaves a shared schema as it is for a user outside the run', async () => {
    const files = {
      'fields.ts': fields,
      'a.ts': user(tool('Shared')),
      'b.ts': user("server.registerTool('u', { outputSchema: Shared }, handle);"),
    };
    const { changes, sources } = await run(files, {}, ['a.ts']);
    expect(changes.map(({ file }) => sources.label(file))).toEqual(['a.ts']);
    expect(changes[0]!.after).toContain(
      "Shared.extend({ a: Shared.shape.a.meta({ type: 'string' }).default(null) })",
    );
  });

  test('fixes a schema whose tool is registered elsewhere, as a run on all files does', async () => {
    const files = { 'fields.ts': fields, 'a.ts': user(tool('Shared')) };
    const alone = await run(files, {}, ['fields.ts']);
    expect(alone.changes).toHaveLength(1);
    expect(alone.files).toEqual((await run(files)).files);
  });

  test('does not narrow a schema that is only an output elsewhere', async () => {
    const files = {
      'fields.ts': fields,
      'b.ts': user("server.registerTool('u', { outputSchema: Shared }, handle);"),
    };
    expect((await run(files, {}, ['fields.ts'])).changes).toEqual([]);
  });
});

describe('a server that converts and parses by itself', () => {
  const source = (options: string, more = '') =>
    `const A = z.object({ a: z.string().nullable().meta({ H: 'A' }) });\nexport const t = { name: 't', inputSchema: z.toJSONSchema(A${options}), run: (args) => A.parse(args) };\n${more}`;

  test('gets the null default in the schema that it parses with', async () => {
    expect((await run(source(", { io: 'input' }"))).files['server.ts']).toContain(
      "type: 'string' }).default(null) });",
    );
  });

  test('lists the argument as optional, though it converts the output side', async () => {
    const { files } = await run(source(''));
    expect(files['server.ts']).toMatch(/\.default\(null\)\s*\.optional\(\)/);
    expect((await run(files)).schemas.t).not.toHaveProperty('required');
  });

  test('gets no null default that nothing would apply', async () => {
    const { tools, changes } = await run(
      source(", { io: 'input' }", "server.setRequestHandler('tools/call', t.run);").replace(
        'A.parse',
        'JSON.parse',
      ),
    );
    expect(tools[0]!.outcome).toMatchObject({
      refusals: [{ remedy: expect.stringContaining('Parse the arguments') }],
    });
    expect(changes).toEqual([]);
  });

  test('gets it where a dispatcher in another file parses', async () => {
    const { changes } = await run({
      'tool.ts': `${Z}const schema = z.object({ a: z.int().nullable().meta({ H: 'A' }) });\nexport const t = { name: 't', schema, inputSchema: z.toJSONSchema(schema, { io: 'input' }) };`,
      'all.ts': "import { t } from './tool.js';\nexport const all = [t];",
      'main.ts':
        "import { all } from './all.js';\nserver.setRequestHandler('tools/call', ({ at, args }) => all[at].schema.parse(args));",
    });
    expect(changes[0]!.after).toContain('.default(null)');
  });

  test('gets it where the handler of calls parses by name', async () => {
    const handler = "server.setRequestHandler('tools/call', ({ given }) => A.safeParse(given));";
    const { changes } = await run(source(", { io: 'input' }", handler));
    expect(changes[0]!.after).toContain('.default(null)');
  });

  test('is told to part with another user of that schema', async () => {
    const { tools, changes } = await run(
      source(", { io: 'input' }", 'export const Patch = A.partial();'),
    );
    expect(tools[0]!.outcome).toMatchObject({
      refusals: [{ remedy: expect.stringContaining('a schema of its own') }],
    });
    expect(changes).toEqual([]);
  });
});

test('adds a header to properties that an earlier fix restated', async () => {
  const first = await run(
    tool("{ p: z.object({ a: z.int().meta({ H: 'A' }), b: z.int() }).nullable() }"),
  );
  const second = await run({
    'server.ts': first.files['server.ts']!.replace('b: z.int()', "b: z.int().meta({ H: 'B' })"),
  });
  expect((await run(second.files)).tools[0]!.headers.map(({ name }) => name)).toEqual(['A', 'B']);
});

test('imports zod where an edit needs it', async () => {
  const { files } = await run({
    'tree.ts': `${Z}export const Tree = z.object({ id: z.int().meta({ H: 'A' }), get next() { return Tree.optional(); } });`,
    'server.ts': `import { Tree } from './tree.js';\n${tool('{ root: Tree }')}`,
  });
  expect(files['server.ts']).toMatch(
    /^import \* as z from 'zod\/v4';\n[^]*root: z\s*\.lazy\(\(\) => Tree\)/,
  );
});

test.each([
  ['const A: z.ZodType = z.object({ a: LEAF });', 'A, outputSchema: A'],
  ['const A: z.ZodRawShape = { a: LEAF };', '{ ...A }, outputSchema: A'],
  [
    'function make(): z.ZodType { return z.object({ a: LEAF }); } const A = make();',
    'A, outputSchema: A',
  ],
])('reaches into a schema whose type hides its members: %s', async (declaration, input) => {
  const { files, changes } = await run(
    `declare const server: any, handle: any;\n${declaration.replace('LEAF', "z.string().nullish().meta({ H: 'A' })")}${tool(input)}`,
    { compile: true },
  );
  expect(changes).toHaveLength(1);
  expect(files['server.ts']).toContain('(A as z.ZodObject');
});

test('keeps a default out of a declaration that names its classes', async () => {
  const declarations =
    "const A: z.ZodNullable<z.ZodString> = z.string().nullable().meta({ H: 'A', type: 'string' });\nconst shape: { a: z.ZodNullable<z.ZodString> } = { a: A };\n";
  const { files } = await run(declarations.replace(", type: 'string'", '') + tool('shape'));
  const [declared, registered] = files['server.ts']!.split('server.');
  expect(declared).not.toContain('.default(null)');
  expect(registered).toContain('.default(null)');
});

test('needs --unsafe for a default that zod leaves out after a transform', async () => {
  const { tools, changes } = await run(
    tool("{ a: z.string().meta({ H: 'A' }).nullable().transform(String).default('x') }"),
  );
  expect(tools[0]!.outcome).toMatchObject({
    refusals: [{ liftedBy: { option: 'level', unsafe: true } }],
  });
  expect(changes).toEqual([]);
});

test('clamps integer bounds with --unsafe', async () => {
  const { files } = await run(
    tool("{ a: z.number().max(1e18).meta({ type: 'integer', H: 'A' }) }"),
    { unsafe: true },
  );
  expect(files['server.ts']).toContain('maximum: 9007199254740991');
});

describe('a null default in one branch', () => {
  const A = "const A = z.string().meta({ H: 'A' });\n";

  test.each([
    ["z.discriminatedUnion('k', BRANCHES)", 'A'],
    ['z.union(BRANCHES)', 'A.nullish()'],
  ])('goes to that branch alone in %s beside %s', async (union, other) => {
    const branches = `[z.object({ k: z.literal(1), a: A.nullable() }), z.object({ k: z.literal(2), a: ${other} })]`;
    const { files } = await run(A + tool(union.replace('BRANCHES', branches)));
    const [first, second] = files['server.ts']!.split('z.literal(2)');
    expect(first).toContain('.default(null)');
    expect(second).not.toContain('.default(null)');
  });

  test('is declined where it would take calls from a later one', async () => {
    const branches = '[z.object({ a: A.nullable() }), z.object({ b: z.int(), a: A.nullish() })]';
    const { tools, changes } = await run(A + tool(`z.union(${branches})`));
    expect(tools[0]!.outcome).toMatchObject({
      refusals: [{ remedy: expect.stringContaining('alike in every branch') }],
    });
    expect(changes).toEqual([]);
  });
});

test("declines a null default that would replace a parent's fallback", async () => {
  const parent = "z.object({ a: z.string().nullable().meta({ H: 'A' }) }).catch({ a: 'x' })";
  const { tools, changes } = await run(tool(`{ p: ${parent} }`));
  expect(tools[0]!.outcome).toMatchObject({
    refusals: [{ reason: expect.stringContaining('fallback') }],
  });
  expect(changes).toEqual([]);
});

test('writes no cast in JavaScript', async () => {
  const { files } = await run({
    'server.js': `${Z}const A = z.object({ a: z.int().nullable().meta({ H: 'A' }) }).refine(ok);\n${tool('A, outputSchema: A')}`,
  });
  expect(files['server.js']).toContain("a: A.shape.a.meta({ type: 'integer' }).default(null) }");
});

test('leaves a description where moving it would hide another', async () => {
  const { files } = await run(
    `const M = { H: 'A', description: 'inner' };\n${tool("{ a: z.int().meta(M).nullish().describe('outer') }")}`,
  );
  expect(files['server.ts']).toContain(
    spelled(".meta(M).meta({ H: undefined }).nullish().describe('outer').meta({ H: 'A', type"),
  );
});

test('deletes a statement that only gives an id', async () => {
  const declaration = "const A = z.object({ a: z.int().meta({ H: 'A' }) });\n";
  const { files } = await run(
    `${declaration}A.register(z.globalRegistry, { id: 'A' });\n${tool('{ p: A }')}`,
  );
  expect(files['server.ts']).toBe(spelled(Z + declaration + tool('{ p: A }')));
});

test('fixes a tool that a decorator defines', async () => {
  const { files, verdicts } = await run(
    "import { Tool } from '@rekog/mcp-nest';\nexport class Jobs { @Tool({ name: 't', parameters: z.object({ a: z.int().meta({ H: 'A' }).nullish() }) }) run() {} }",
  );
  expect(Object.keys(verdicts)).toEqual(['t']);
  expect(files['server.ts']).toContain("type: 'integer'");
});
