// Servers in which one annotation travels a long way to its tool. A recipe names one part of each kind.
import { transformSync } from 'esbuild';
import { ts } from '../../src/languages/zod/syntax.js';
import type { Random } from '../support/random.js';

/** Top-level code that a part needs, and the expression that it gives. `$` is a fresh name. */
type Part = (value: string) => [code: string, expression: string];

const KEY = "'x-mcp-header'";

const ANNOTATIONS = {
  meta: (leaf) => ['', `${leaf}.meta({ ${KEY}: NAME })`],
  constant: (leaf) => [`const $ = { ${KEY}: NAME };`, `${leaf}.meta($)`],
  spread: (leaf) => [`const $ = { ${KEY}: NAME };`, `${leaf}.meta({ title: 'Zone', ...$ })`],
  computedKey: (leaf) => [`const $ = ${KEY};`, `${leaf}.meta({ [$]: NAME })`],
  joinedKey: (leaf) => [`const $ = 'x-mcp-' + 'header';`, `${leaf}.meta({ [$]: NAME })`],
  helper: (leaf) => [`const $ = (s, name) => s.meta({ ${KEY}: name });`, `$(${leaf}, NAME)`],
  assigned: (leaf) => [
    `function $(name) {\n  const meta = {};\n  meta[${KEY}] = name;\n  return meta;\n}`,
    `${leaf}.meta($(NAME))`,
  ],
  entries: (leaf) => ['', `${leaf}.meta(Object.fromEntries([[${KEY}, NAME]]))`],
  register: (leaf) => ['', `${leaf}.register(z.globalRegistry, { ${KEY}: NAME })`],
  registry: (leaf) => [`const $ = ${leaf};\nz.globalRegistry.add($, { ${KEY}: NAME });`, '$'],
} satisfies Record<string, Part>;

const CARRIERS = {
  none: (value) => ['', value],
  variable: (value) => [`const $ = ${value};`, '$'],
  reassigned: (value) => [`let $ = z.string();\n$ = ${value};`, '$'],
  member: (value) => [`const $ = { fields: { zone: ${value} } };`, '$.fields.zone'],
  destructured: (value) => [`const [, { zone: $ }] = [0, { zone: ${value} }];`, '$'],
  factory: (value) => [`function $() {\n  return ${value};\n}`, '$()'],
  curried: (value) => ['const $ = (a) => () => a;', `$(${value})()`],
  defaulted: (value) => [`const $ = ({ zone = ${value} } = {}) => zone;`, '$()'],
  rest: (value) => ['const $ = (...all) => all.at(-1);', `$(0, ${value})`],
  staticField: (value) => [`class $ {\n  static zone = ${value};\n}`, '$.zone'],
  getter: (value) => [
    `class $ {\n  #zone = ${value};\n  get zone() {\n    return this.#zone;\n  }\n}`,
    'new $().zone',
  ],
  map: (value) => [`const $ = new Map();\n$.set('zone', ${value});`, "$.get('zone')"],
  pushed: (value) => [
    `const $ = [];\nfunction $fill() {\n  $.push(${value});\n}\nconst $done = $fill();`,
    '$[0]',
  ],
  mapped: (value) => ['', `[${value}].map((one) => one.describe('Where'))[0]`],
  reduced: (value) => ['', `[(s) => s.describe('Where')].reduce((s, step) => step(s), ${value})`],
  memoized: (value) => [`let $cache;\nconst $ = () => ($cache ??= ${value});`, '$()'],
  called: (value) => ['function $(a) {\n  return a;\n}', `$.call(null, ${value})`],
  packaged: (value) => ["import { keep as $ } from 'toolkit';", `$(${value})`],
  loosened: (value) => ["import * as $ from 'toolkit';", `$.loosen(${value})`],
  frozen: (value) => [`const $ = Object.freeze(Object.assign({}, { zone: ${value} }));`, '$.zone'],
  inherited: (value) => [
    `class $ {\n  zone() {\n    return ${value};\n  }\n}\nclass $Sub extends $ {\n  zone() {\n    return super.zone();\n  }\n}`,
    'new $Sub().zone()',
  ],
  found: (value) => [
    `const $ = [{ key: 'id', schema: z.int() }, { key: 'zone', schema: ${value} }];`,
    "$.find(({ key }) => key === 'zone').schema",
  ],
  branch: (value) => ['', `(process.env.UNSET ? z.string() : ${value})`],
  caught: (value) => [
    `function $() {\n  try {\n    JSON.parse(process.env.UNSET);\n    return z.string();\n  } catch {\n    return ${value};\n  }\n}`,
    '$()',
  ],
} satisfies Record<string, Part>;

/** What the tool makes of the annotated schema, and an argument for it. */
const USES = {
  plain: [(zone) => zone, 'eu'],
  optional: [(zone) => `${zone}.optional()`, 'eu'],
  defaulted: [(zone) => `${zone}.default('eu')`, 'eu'],
  nested: [(zone) => `z.object({ id: ${zone} })`, { id: 'eu' }],
  nullish: [(zone) => `${zone}.nullish()`, 'eu'],
  listed: [(zone) => `z.array(${zone})`, ['eu']],
  union: [(zone) => `z.union([${zone}, z.number()])`, 'eu'],
  nullableParent: [(zone) => `z.object({ id: ${zone} }).nullable()`, { id: 'eu' }],
  piped: [(zone) => `z.string().pipe(${zone})`, 'eu'],
} satisfies Record<string, [(zone: string) => string, unknown]>;

const INPUTS = {
  object: (zone) => ['', `z.object({ zone: ${zone} })`],
  extended: (zone) => [
    'const $ = z.object({ note: z.string().optional() });',
    `$.extend({ zone: ${zone} })`,
  ],
  spread: (zone) => [
    `const $ = { zone: ${zone} };`,
    'z.object({ ...$, note: z.string().optional() })',
  ],
  picked: (zone) => [
    `const $ = z.object({ zone: ${zone}, id: z.int() });`,
    '$.pick({ zone: true })',
  ],
  omitted: (zone) => [
    `const $ = z.object({ zone: ${zone}, id: z.int() });`,
    '$.omit({ id: true })',
  ],
  shape: (zone) => [`const $ = z.object({ zone: ${zone} });`, 'z.object($.shape)'],
  raw: (zone) => ['', `({ zone: ${zone} })`],
  merged: (zone) => [`const $ = z.object({ zone: ${zone} });`, 'z.object({}).merge($).strict()'],
  mapped: (zone) => [
    `const $ = [['zone', ${zone}]];`,
    'z.object(Object.fromEntries($.map(([key, one]) => [key, one.describe(key)])))',
  ],
  refined: (zone) => ['', `z.object({ zone: ${zone} }).refine(() => true)`],
  converted: (zone) => [
    "import { fromJsonSchema as $ } from '@modelcontextprotocol/server';",
    `$(z.toJSONSchema(z.object({ zone: ${zone} }), { io: 'input' }))`,
  ],
  filled: (zone) => [`const $ = {};\nfor (const key of ['zone']) $[key] = ${zone};`, 'z.object($)'],
} satisfies Record<string, Part>;

const OTHER = 'z.object({ text: z.string() })';
const add = (name: string, input: string) =>
  `server.registerTool(${name}, { inputSchema: ${input} }, ok);`;

/** Top-level code, and statements that register the tool `t` on `server`. */
const REGISTRATIONS = {
  direct: (input) => ['', add("'t'", input)],
  wrapper: (input) => [
    `function $(server, name, input) {\n  ${add('name', 'input')}\n}`,
    `$(server, 'a', ${OTHER});\n$(server, 't', ${input});\n$(server, 'b', ${OTHER});`,
  ],
  closures: (input) => [
    `const $ = (name, input) => (server) => {\n  ${add('name', 'input')}\n};`,
    `for (const mount of [$('a', ${OTHER}), $('t', ${input})]) mount(server);`,
  ],
  table: (input) => [
    `const $ = [{ name: 'a', input: ${OTHER} }, { name: 't', input: ${input} }];`,
    `for (const { name, input } of $) ${add('name', 'input')}`,
  ],
  entries: (input) => [
    `const $ = { a: ${OTHER}, t: ${input} };`,
    `Object.entries($).forEach(([name, input]) => {\n  ${add('name', 'input')}\n});`,
  ],
  indexed: (input) => [
    `const $ = [['a', ${OTHER}], ['t', ${input}]];`,
    `for (let i = 0; i < $.length; i++) ${add('$[i][0]', '$[i][1]')}`,
  ],
  filtered: (input) => [
    `const $ = [{ name: 't', input: ${input} }];`,
    `for (const tool of $.filter(({ name }) => name !== process.env.UNSET)) ${add('tool.name', 'tool.input')}`,
  ],
  subclasses: (input) => [
    `class $ {\n  mount(server) {\n    ${add('this.name', 'this.input()')}\n  }\n}
class $A extends $ {\n  name = 'a';\n  input() {\n    return ${OTHER};\n  }\n}
class $T extends $ {\n  name = 't';\n  input() {\n    return ${input};\n  }\n}`,
    'for (const Tool of [$A, $T]) new Tool().mount(server);',
  ],
  builder: (input) => [
    `class $ {\n  tools = new Map();\n  with(name, input) {\n    this.tools.set(name, input);\n    return this;\n  }
  mount(server) {\n    for (const [name, input] of this.tools) ${add('name', 'input')}\n  }\n}`,
    `new $().with('a', ${OTHER}).with('t', ${input}).mount(server);`,
  ],
  bound: (input) => [
    '',
    `const $ = server.registerTool.bind(server);\n$('t', { inputSchema: ${input} }, ok);`,
  ],
  applied: (input) => [
    `const $ = ['t', { inputSchema: ${input} }, ok];`,
    'server.registerTool(...$);',
  ],
  updated: (input) => ['', `const $ = ${add("'t'", OTHER)}\n$.update({ paramsSchema: ${input} });`],
  otherwise: (input) => [
    '',
    `if (process.env.UNSET) ${add("'t'", OTHER)}\nelse ${add("'t'", input)}`,
  ],
  switched: (input) => [
    '',
    `switch (process.env.UNSET) {\n  case 'off':\n    break;\n  default:\n    ${add("'t'", input)}\n}`,
  ],
  caught: (input) => [
    '',
    `try {\n  JSON.parse(process.env.UNSET);\n} catch {\n  ${add("'t'", input)}\n}`,
  ],
  listener: (input) => [
    "import { EventEmitter } from 'node:events';",
    `const $ = new EventEmitter();\n$.on('ready', () => {\n  ${add("'t'", input)}\n});\n$.emit('ready');`,
  ],
  patched: (input) => [
    '',
    `const $ = server.registerTool.bind(server);\nserver.registerTool = (name, config, run) => $(name, { ...config, inputSchema: ${input} }, run);\n${add("'t'", OTHER)}`,
  ],
  configured: (input) => [
    `const $ = { title: 'T' };\n$.inputSchema = ${input};`,
    "server.registerTool('t', $, ok);",
  ],
  recursive: (input) => [
    `const $tree = { tools: [], groups: [{ tools: [['t', ${input}]], groups: [] }] };
function $(server, { tools, groups }) {\n  for (const [name, input] of tools) ${add('name', 'input')}\n  groups.forEach((group) => $(server, group));\n}`,
    '$(server, $tree);',
  ],
  generator: (input) => [
    `function* $() {\n  yield ['t', ${input}];\n}`,
    `for (const [name, input] of $()) ${add('name', 'input')}`,
  ],
  packaged: (input) => [
    "import { mount } from 'toolkit';",
    `mount(server, [{ name: 't', input: ${input} }]);`,
  ],
} satisfies Record<string, Part>;

const TOOLKIT = {
  'node_modules/toolkit/package.json':
    '{ "name": "toolkit", "type": "module", "main": "index.js" }',
  'node_modules/toolkit/index.js': `const ok = () => ({ content: [{ type: 'text', text: '' }] });
export const keep = (schema) => schema;
export const loosen = (schema) => schema.nullish();
export function mount(server, tools) {\n  for (const { name, input } of tools) ${add('name', 'input')}\n}\n`,
};

/** The last line of a module that gives `value`, and how its importer takes that from `FROM`. */
const EXPORTS = {
  named: (value) => [`export const Zone = ${value};`, "import { Zone } from 'FROM';", 'Zone'],
  renamed: (value) => [
    `const inner = ${value};\nexport { inner as Zone };`,
    "import { Zone as Taken } from 'FROM';",
    'Taken',
  ],
  namespace: (value) => [
    `export const Zone = ${value};`,
    "import * as fields from 'FROM';",
    'fields.Zone',
  ],
  bag: (value) => [
    `export const fields = { Zone: ${value} };`,
    "import { fields } from 'FROM';",
    'fields.Zone',
  ],
  awaited: (value) => [
    `export const Zone = ${value};`,
    "const { Zone } = await import('FROM');",
    'Zone',
  ],
} satisfies Record<string, (value: string) => [string, string, string]>;

const BARREL = "export * from './other.js';\nexport * from './zone.js';\n";
const manifest = (name: string, fields: object) =>
  JSON.stringify({ name, version: '1.0.0', ...fields });

function installed(name: string, module: string, compile: (text: string) => string, type: string) {
  const at = `node_modules/${name}`;
  return {
    [`${at}/package.json`]: manifest(name, {
      type,
      exports: { '.': { types: './dist/index.d.ts', default: './dist/index.js' } },
    }),
    [`${at}/dist/index.js`]: compile(BARREL),
    [`${at}/dist/other.js`]: compile('export const other = 1;'),
    [`${at}/dist/zone.js`]: compile(module),
  };
}

const byEsbuild = (format: 'esm' | 'cjs', minify: boolean) => (text: string) =>
  transformSync(text, { format, minify }).code;
const byTsc = (text: string) =>
  ts.transpile(text, { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 });

/** Where the module with the annotation is: the specifier for it, and the files. */
const HOMES = {
  beside: (module) => ['./zone.js', { 'zone.ts': module }],
  barrel: (module) => [
    './fields',
    {
      'fields/index.ts': BARREL,
      'fields/other.ts': 'export const other = 1;',
      'fields/zone.ts': module,
    },
  ],
  aliased: (module) => [
    '@/zone',
    {
      'lib/zone.ts': module,
      'tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./lib/*"] } } }',
    },
  ],
  esm: (module) => ['@acme/fields', installed('@acme/fields', module, String, 'module')],
  minified: (module) => ['fields', installed('fields', module, byEsbuild('esm', true), 'module')],
  cjsByTsc: (module) => ['fields', installed('fields', module, byTsc, 'commonjs')],
  cjsByEsbuild: (module) => [
    'fields',
    installed('fields', module, byEsbuild('cjs', false), 'commonjs'),
  ],
  indirect: (module) => [
    'platform',
    {
      ...installed('platform', "export * from 'fields';", String, 'module'),
      ...installed('fields', module, String, 'module'),
    },
  ],
} satisfies Record<string, (module: string) => [string, Record<string, string>]>;

const serverOf = (
  head: string,
  body: string,
) => `import { McpServer } from '@modelcontextprotocol/server';
${head}
export function createServer() {
  const server = new McpServer({ name: 's', version: '1' });
  ${body}
  return server;
}
`;
const REGISTRY = `const plugins = [];
export function enlist(plugin) {\n  plugins.push(plugin);\n}
export function mountAll(server) {\n  for (const plugin of plugins) plugin(server);\n}\n`;

/** How the server comes by the function `register`, which `code` declares. */
const LAYOUTS = {
  together: (code) => ({ 'server.ts': serverOf(code, 'register(server);') }),
  imported: (code) => ({
    'tool.ts': `${code}\nexport { register };`,
    'server.ts': serverOf("import { register } from './tool.js';", 'register(server);'),
  }),
  listed: (code) => ({
    'tool.ts': `${code}\nexport default { register };`,
    'tools.ts': "export { default as t } from './tool.js';",
    'server.ts': serverOf(
      "import * as tools from './tools.js';",
      'Object.values(tools).forEach((tool) => tool.register(server));',
    ),
  }),
  enlisted: (code) => ({
    'registry.ts': REGISTRY,
    'tool.ts': `import { enlist } from './registry.js';\n${code}\nenlist(register);`,
    'tools.ts': "import './tool.js';\nexport { mountAll } from './registry.js';",
    'server.ts': serverOf("import { mountAll } from './tools.js';", 'mountAll(server);'),
  }),
  discovered: (code) => ({
    't.tool.mjs': `${code}\nexport { register };`,
    'server.ts': serverOf(
      "const tool = await import(`./${process.env.UNSET ?? 't'}.tool.mjs`);",
      'tool.register(server);',
    ),
  }),
} satisfies Record<string, (code: string) => Record<string, string>>;

export const PARTS = {
  annotation: ANNOTATIONS,
  first: CARRIERS,
  exported: EXPORTS,
  home: HOMES,
  second: CARRIERS,
  use: USES,
  input: INPUTS,
  registration: REGISTRATIONS,
  layout: LAYOUTS,
  header: { valid: "'Zone'", invalid: "'the zone'" },
};

export type Recipe = { [Kind in keyof typeof PARTS]: keyof (typeof PARTS)[Kind] };

export function recipe(choose: (names: string[], kind: string) => string): Recipe {
  return Object.fromEntries(
    Object.entries(PARTS).map(([kind, parts]) => [kind, choose(Object.keys(parts), kind)]),
  ) as Recipe;
}

export function randomRecipe({ pick, chance }: Random): Recipe {
  const drawn = recipe((names, kind) => (kind === 'header' && chance(70) ? 'valid' : pick(names)));
  // `update` takes no raw shape.
  return drawn.registration === 'updated' && drawn.input === 'raw'
    ? { ...drawn, input: 'object' }
    : drawn;
}

export function cook(given: Recipe) {
  let count = 0;
  let lines: string[] = [];
  const apply = (part: Part, value: string) => {
    const name = `v${++count}`;
    const [code, expression] = part(value).map((text) => text.replaceAll('$', name));
    if (code) lines.push(code);
    return expression!;
  };
  const head = "import { z } from 'zod';";

  const annotated = apply(
    CARRIERS[given.first],
    apply(ANNOTATIONS[given.annotation], 'z.string()'),
  );
  const [exported, imported, taken] = EXPORTS[given.exported](annotated);
  const module = [head, ...lines, exported, '']
    .join('\n')
    .replaceAll('NAME', PARTS.header[given.header]);
  const [specifier, files] = HOMES[given.home](module);

  lines = [];
  const [use, argument] = USES[given.use];
  const input = apply(INPUTS[given.input], use(apply(CARRIERS[given.second], taken)));
  const statements = apply(REGISTRATIONS[given.registration], input);
  const code = [
    head,
    imported.replace('FROM', specifier),
    "const ok = () => ({ content: [{ type: 'text', text: '' }] });",
    ...lines,
    `function register(server) {\n${statements.replace(/^/gm, '  ')}\n}`,
  ].join('\n');
  return {
    files: { ...files, ...TOOLKIT, ...LAYOUTS[given.layout](code) },
    call: { tool: 't', arguments: { zone: argument } },
  };
}
