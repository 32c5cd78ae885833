import fc from 'fast-check';
import type { Call, Files } from './support.js';

/** An expression for a schema, and a way to make values that it mostly accepts. */
interface Schema {
  code: string;
  value(): unknown;
  /** Set for a plain object, which can be extended. */
  members?: Record<string, Schema>;
}

const TRANSFORMS = /\.transform\(\(value\) => (?:\[value\]|value \?\? 'none')\)/g;
const NULL_HANDLERS = [
  ".nullable().transform((value) => value ?? 'none')",
  '.nullable().refine((value) => value !== null)',
  '.nullable().catch(null)',
];
const PREPROCESSORS = [
  '(value) => value',
  '(value) => value ?? null',
  "(value) => (value === undefined ? 'ab' : value)",
  "(value) => (value === null ? 'ab' : value)",
];

export function random(seed: number) {
  const numbers = fc.sample(fc.noBias(fc.nat(1_000_002)), { seed, numRuns: 997 });
  let index = 0;
  const below = (limit: number) => numbers[index++ % numbers.length]! % limit;
  return {
    below,
    chance: (percent: number) => below(100) < percent,
    pick: <T>(items: readonly T[]) => items[below(items.length)]!,
  };
}

/** A call that sends null for some arguments, and the same call with one of those left out. */
export interface Omission {
  path: string[];
  withNull: Call;
  without: Call;
}

/**
 * A server whose tools share annotated constants, in their inputs and outputs and across two files.
 * Other code parses with them, hands them on and takes their types. What it sees is the result of
 * the tool `others`, which is called last.
 */
export function program(seed: number): { files: Files; calls: Call[]; omissions: Omission[] } {
  const { below, chance, pick } = random(seed);
  let count = 0;
  const declarations: string[] = [];
  const shared = { leaf: [] as Schema[], object: [] as Schema[] };

  const then = (inner: Schema, call: string, ...also: unknown[]): Schema => ({
    code: inner.code + call,
    value: () => (also.length > 0 && chance(40) ? pick(also) : inner.value()),
  });
  const wrap = (inner: Schema): Schema =>
    pick([
      () => then(inner, '.nullable()', null),
      () => then(inner, '.nullish()', null, undefined),
      () => then(inner, '.optional()', undefined),
      () => then(inner, `.describe('text ${count++}')`),
      () => then(inner, '.refine((value) => JSON.stringify(value) !== \'"bad"\')'),
      () => then(inner, pick(['.readonly()', '.transform((value) => [value])', '.or(z.null())'])),
      () => ({ ...then(inner, '', null), code: `z.nullable(${inner.code})` }),
      () => then(inner, pick(NULL_HANDLERS), null),
      () => ({
        ...then(inner, '', null),
        code: `z.preprocess(${pick(PREPROCESSORS)}, ${inner.code}.nullable())`,
      }),
    ])();
  const wrapped = (inner: Schema, percent: number): Schema =>
    chance(percent) ? wrapped(wrap(inner), percent / 2) : inner;
  const share = (kind: keyof typeof shared, schema: Schema): Schema => {
    if (!chance(45)) return schema;
    const name = `S${count++}`;
    const id = chance(25) ? `.meta({ id: '${name}'${chance(50) ? ", title: 'Named'" : ''} })` : '';
    declarations.push(`const ${name} = ${schema.code}${id};`);
    shared[kind].push({ ...schema, code: name });
    return shared[kind].at(-1)!;
  };

  const leaf = (): Schema => {
    if (shared.leaf.length > 0 && chance(20)) return wrapped(pick(shared.leaf), 50);
    const [code, values] = pick<[string, unknown[]]>([
      ['z.string()', ['a', 'bad']],
      ['z.string().min(2)', ['ab', 'abc']],
      ['z.int().max(9)', [1, 9]],
      ['z.boolean()', [true, false]],
      ["z.enum(['a', 'b'])", ['a', 'b']],
      ['z.literal([1, 2])', [1, 2]],
      ["z.union([z.literal('x'), z.literal('y')])", ['x', 'y']],
    ]);
    const base = wrapped({ code, value: () => pick(values) }, 25);
    const annotated = chance(55) ? then(base, `.meta({ 'x-mcp-header': 'H${count++}' })`) : base;
    return wrapped(share('leaf', wrapped(annotated, 35)), 30);
  };
  const objectOf = (members: Record<string, Schema>, code: string): Schema => ({
    code,
    members,
    value: () =>
      Object.fromEntries(Object.entries(members).map(([key, one]) => [key, one.value()])),
  });
  const shape = (depth: number): [Record<string, Schema>, string] => {
    const entries = Array.from(
      { length: 1 + below(2) },
      () => [`p${count++}`, member(depth)] as const,
    );
    return [
      Object.fromEntries(entries),
      entries.map(([key, { code }]) => `${key}: ${code}`).join(', '),
    ];
  };
  const object = (depth: number): Schema => {
    const base = shared.object.length > 0 && chance(35) ? pick(shared.object) : undefined;
    if (base && (!base.members || chance(50))) return base;
    if (base && chance(25)) return objectOf(base.members!, `${base.code}.partial()`);
    const [members, code] = shape(depth);
    const all = { ...base?.members, ...members };
    if (!base)
      return share('object', objectOf(all, `z.${pick(['object', 'strictObject'])}({ ${code} })`));
    return objectOf(
      all,
      chance(50)
        ? `${base.code}.extend({ ${code} })`
        : `z.object({ ...${base.code}.shape, ${code} })`,
    );
  };
  const member = (depth: number): Schema => {
    if (depth > 0 && chance(30)) return wrapped(object(depth - 1), 60);
    if (!chance(6)) return leaf();
    const item = leaf();
    return { code: `z.array(${item.code})`, value: () => [item.value() ?? null] };
  };

  const tools = Array.from({ length: 1 + below(3) }, (_, index) => {
    const output = [...shared.leaf, ...shared.object];
    const input = object(2);
    const extra =
      output.length > 0 && chance(30)
        ? `, outputSchema: z.object({ out: z.optional(${pick(output).code}) })`
        : '';
    return { name: `tool${index}`, input, config: `{ inputSchema: ${input.code}${extra} }` };
  });

  // A transform has no output schema, and a server that asks for one cannot list its tools.
  const hasOutput = tools.some(({ config }) => config.includes('outputSchema'));
  const listable = (text: string) => (hasOutput ? text.replace(TRANSFORMS, '') : text);
  const types: string[] = [];
  const others = [...shared.leaf, ...shared.object]
    .filter(() => chance(25))
    .map((one) => {
      const samples = JSON.stringify([null, {}, one.value() ?? null]);
      if (chance(30)) types.push(`export type Input${count++} = z.input<typeof ${one.code}>;`);
      return pick([
        `[undefined, ...${samples}].map((value) => ${one.code}.safeParse(value))`,
        `[undefined, ...${samples}].map((value) => z.object({ value: ${one.code} }).safeParse({ value }))`,
        `Reflect.apply((schema: z.ZodType) => [schema.safeParse(undefined), schema.safeParse({})], null, [${one.code}])`,
      ]);
    });
  const imported = declarations.splice(0, below(declarations.length + 1));
  const names = imported.map((line) => line.split(' ')[1]);
  const files = {
    'shared.ts': listable(
      `import { z } from 'zod';\n${imported.map((line) => `export ${line}\n`).join('')}`,
    ),
    'server.ts': listable(`import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { ${names.join(', ')} } from './shared.js';
${declarations.join('\n')}
${types.join('\n')}
const outcomes = (results: { data?: unknown }[][]) => results.flat().map(({ data }) => [data]);
const echo = (args: unknown) => ({ content: [{ type: 'text' as const, text: JSON.stringify(args) }], structuredContent: {} });
export function createServer(): McpServer {
  const server = new McpServer({ name: 'random', version: '1' });
${tools.map(({ name, config }) => `  server.registerTool('${name}', ${config}, echo);`).join('\n')}
  server.registerTool('others', {}, () => echo(outcomes([${others.join(', ')}])));
  return server;
}
`),
  };
  const calls = tools.flatMap(({ name, input }) =>
    [0, 1, 2].map(() => ({ tool: name, arguments: input.value() as object })),
  );
  const omissions = calls.flatMap((withNull) =>
    nullsIn(withNull.arguments).map((path) => {
      const without = structuredClone(withNull);
      delete path.slice(0, -1).reduce((parent: any, key) => parent[key], without.arguments)[
        path.at(-1)!
      ];
      return { path, withNull, without };
    }),
  );
  const last = { tool: 'others', arguments: {} };
  return { files, calls: [...calls, ...omissions.map(({ without }) => without), last], omissions };
}

function nullsIn(value: unknown, path: string[] = []): string[][] {
  if (value === null) return [path];
  if (typeof value !== 'object' || Array.isArray(value)) return [];
  return Object.entries(value).flatMap(([key, member]) => nullsIn(member, [...path, key]));
}
