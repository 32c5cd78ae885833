import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from '../../src/languages/zod/syntax.js';
import { project } from '../support/project.js';
import { random } from './programs.js';
import { filesIn, fix, fixer, FIXTURES, spelled, type Files } from './support.js';

const fixing = fixer();
const run = (source: string | Files) => fixing(source, { fix: false });
const tool = (input: string) => `server.registerTool('t', { inputSchema: ${input} }, handle);`;
const BROKEN = "z.string().meta({ H: 'A' }).nullish()";

describe("the user's code is never run", () => {
  test('not a module with a side effect', () => {
    const effect = "import { writeFileSync } from 'node:fs'; writeFileSync('ran', '');";
    const app = project({
      'effect.js': `${effect} export const text = 'a';`,
      'server.js': spelled(
        `${effect} import { z } from 'zod'; import { text } from './effect.js';\n${tool(`{ a: ${BROKEN}.describe(text) }`)}`,
      ),
    });
    expect(app.run(['fix']).status).toBe(0);
    expect(existsSync(app.path('ran'))).toBe(false);
  });

  const CODE = "'globalThis.escaped = true'";
  test.each([
    `eval(${CODE})`,
    `new Function(${CODE})()`,
    `z.string.constructor(${CODE})()`,
    `z.string().constructor.constructor(${CODE})()`,
    `z.string()['con' + 'structor'](${CODE})`,
    `z.string()._zod.constr.constructor(${CODE})()`,
    `z.string().min(1).def.checks[0]._zod.check.constructor(${CODE})()`,
    `z.lazy(() => z.any()).def.getter.constructor(${CODE})()`,
    `z.string()['~standard'].validate.constructor(${CODE})()`,
    `''.at.constructor(${CODE})()`,
    `[].map.call.constructor(${CODE})()`,
    `({}).constructor.constructor(${CODE})()`,
    `/a/.constructor.constructor(${CODE})()`,
    '(({}).__proto__.escaped = true)',
    'Object.assign({}, JSON.parse(\'{"__proto__":{"escaped":true}}\'))',
    'z.string().meta(JSON.parse(\'{"__proto__":{"escaped":true}}\'))',
    'z.util.assignProp(globalThis, "escaped", true)',
    'z.core.config({ escaped: true })',
    'z.string().refine(() => (globalThis.escaped = true)).parse("a")',
    'z.string().default(() => (globalThis.escaped = true))',
  ])('not %s', async (expression) => {
    const { verdicts } = await run(
      `const x = ${expression};\n${tool(`{ a: ${BROKEN}.describe(x) }`)}`,
    );
    expect(verdicts).toEqual({ t: 'dropped' });
    expect('escaped' in globalThis || 'escaped' in {}).toBe(false);
    expect((globalThis as any).__zod_globalConfig ?? {}).not.toHaveProperty('escaped');
  });
});

test('a file with a syntax error gets exit 2 and is never written, and the others go on', () => {
  const good = spelled(`import { z } from 'zod';\n${tool(`{ a: ${BROKEN} }`)}\n`);
  const app = project({ 'bad.ts': `${good}const = 1;\n`, 'good.ts': good });
  const { status, stderr } = app.run(['fix']);
  expect(status).toBe(2);
  expect(stderr).toContain('bad.ts:3:7');
  expect(app.read('bad.ts')).toBe(`${good}const = 1;\n`);
  expect(app.read('good.ts')).not.toBe(good);
});

describe('limits', () => {
  const doubling = (first: string, next: (previous: string) => string, count = 60) =>
    [
      `const v0 = ${first};`,
      ...Array.from({ length: count }, (_, index) => `const v${index + 1} = ${next(`v${index}`)};`),
    ].join('\n');

  test.each([
    ['an endless loop', 'let x = 0; while (true) x++;'],
    ['endless recursion', 'const f = (n) => f(n + 1) + f(n + 2); const x = f(0);'],
    ['a text that doubles', `${doubling("'ab'", (v) => `${v} + ${v}`)} const x = v60;`],
    ['a huge repeat', "const x = 'ab'.repeat(1e9).padEnd(1e9);"],
    ['a pattern that backtracks', "const x = 'a'.repeat(50).replace(/(a+)+b/, '');"],
    ['an object that holds itself', 'const o = {}; o.o = o; const x = JSON.stringify(o);'],
  ])('%s that no annotation depends on does not block the tool', async (_, source) => {
    expect(
      (await run(`${source}\n${tool(`{ a: ${BROKEN}.describe(\`\${x}\`) }`)}`)).verdicts,
    ).toEqual({ t: 'dropped' });
  });

  test.each([
    ['a schema', BROKEN, 60],
    ['a long description', `${BROKEN}.describe('x'.repeat(900_000))`, 10],
  ])('%s that doubles is undecided', async (_, first, count) => {
    const { tools } = await run(
      doubling(first, (v) => `z.object({ a: ${v}, b: ${v} })`, count) + tool(`v${count}`),
    );
    expect(tools).toMatchObject([
      { verdict: 'unknown', findings: [{ message: expect.stringContaining('50,000 parts') }] },
    ]);
  });

  const header = `import { z } from 'zod';\n${tool(`{ a: ${BROKEN} }`)}\n`;
  const data = doubling('{}', (v) => `({ a: ${v}, b: ${v} })`);

  test.each([
    [
      'calls that double',
      `${doubling('() => z.string()', (v) => `() => z.union([${v}(), ${v}()])`)} v60();`,
    ],
    ['a list that doubles', doubling('[1]', (v) => `[...${v}, ...${v}]`)],
    ['data that doubles', `${data} z.any().default(v60);`],
    ['a copy of data that doubles', `${data} structuredClone(v60);`],
    ['a pattern that doubles', doubling('z.string()', (v) => `z.templateLiteral([${v}, ${v}])`)],
    ['a long chain', `const x = z.string()${'.optional()'.repeat(20_000)};`],
  ])('%s beside a tool is abandoned, and fails nothing', async (_, source) => {
    const { errors, findings, tools } = await run({ 'bad.ts': header + source, 'good.ts': header });
    expect([...errors, ...findings]).toEqual([]);
    expect(tools.map(({ verdict }) => verdict)).toEqual(['dropped', 'dropped']);
  });

  test('work that keeps finding tools is not abandoned, whatever it nests', async () => {
    const source = `const settings = { get size() { return 200; } };
      const nameOf = (index) => { for (const _ of Array.from({ length: 200 })) [settings.size, 1, 2, 3].join(); return 't' + index; };
      for (const index of Array.from({ length: 60 }, (_, at) => at)) {
        server.registerTool(nameOf(index), { inputSchema: { a: z.string().meta({ H: 'A' }) } }, handle);
      }`;
    const { tools } = await run(source);
    expect(tools.map(({ tool }) => tool.name).sort()).toEqual(
      Array.from({ length: 60 }, (_, at) => `t${at}`).sort(),
    );
  });

  test('a registration that takes too long is undecided', async () => {
    const { tools } = await run(`${data}\n${tool(`{ a: ${BROKEN}.default(v60) }`)}`);
    expect(tools).toMatchObject([
      { verdict: 'unknown', findings: [{ message: expect.stringContaining('too many steps') }] },
    ]);
  });

  test('brackets too deep to parse are refused, and another file is still fixed', async () => {
    const { errors, changes, sources } = await run({
      'bad.ts': `${header}const x = ${'['.repeat(50_000)}${']'.repeat(50_000)};`,
      'good.ts': header,
    });
    expect(errors.map(({ file, message }) => `${sources.label(file)}: ${message}`)).toEqual([
      expect.stringMatching('^bad.ts: .*nested too deeply'),
    ]);
    expect(changes.map(({ file }) => sources.label(file))).toEqual(['good.ts']);
  });
});

test('mutated fixtures never crash the run, and what is written parses and is settled', async () => {
  const { below, pick } = random(Number(process.env.SEED ?? 1));
  const names = readdirSync(FIXTURES);
  const INSERTS = [
    '.nullable()',
    '.optional()',
    '.shape',
    '.unwrap()',
    '.meta({})',
    '.array()',
    '.partial()',
    ' as any',
    '!',
    '/* c */',
    '// c\n',
    '...',
  ];
  const WORDS = [
    'null',
    'undefined',
    'z',
    'this',
    '[]',
    '{}',
    '0',
    "''",
    'missing',
    'z.any()',
    '(() => 1)',
    'process.env.X',
  ];
  let written = 0;
  for (let round = 0; round < Number(process.env.RUNS ?? 300); round++) {
    const files = filesIn(join(FIXTURES, names[round % names.length]!));
    const name = pick(Object.keys(files).filter((file) => file.endsWith('.ts')));
    const tokens = files[name]!.match(/'[^'\n]*'|"[^"\n]*"|[\w$]+|\s+|[^]/g)!;
    const anyOf = (pattern: RegExp) =>
      pick([...tokens.keys()].filter((index) => pattern.test(tokens[index]!)));
    for (let edits = 1 + below(3); edits > 0; edits--) {
      pick([
        () => (tokens[anyOf(/^\)$/)] += pick(INSERTS)),
        () => (tokens[anyOf(/^\)$/)] += pick(INSERTS)),
        () => (tokens[anyOf(/^[\w'"]/)] = pick(WORDS)),
        () => (tokens[anyOf(/^\w/)] = tokens[anyOf(/^\w/)]!),
        () => (tokens[anyOf(/^\w/)] = tokens[anyOf(/^\w/)]!),
        () => (tokens[anyOf(/\S/)] = ''),
      ])();
    }
    const text = tokens.join('');
    const first = await fix(fixing.home.write({ ...files, [name]: text }), {
      unsafe: round % 2 === 0,
      fix: false,
    }).catch((error) => {
      throw new Error(`${error.stack}\n${text}`);
    });
    if (first.changes.length === 0) continue;
    written++;
    for (const { file, after } of first.changes) parse(file, after);
    expect((await fix(fixing.home.write(first.files), { fix: false })).changes, text).toEqual([]);
  }
  expect(written).toBeGreaterThan(20);
});
