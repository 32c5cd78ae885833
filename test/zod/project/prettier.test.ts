import { existsSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { keepFormatted } from '../../../src/languages/zod/polish.js';
import { openDisk } from '../../../src/project/disk.js';
import { project } from '../../support/project.js';

const BEFORE =
  'function tool() { return { name: "t", zone: z.string().describe("The zone that the job is to be run in") } }';
const edit = (text: string) =>
  text.replace('.describe', '.nullish().meta({ type: "string" }).describe');
const OPTIONS = '{ singleQuote: true, semi: false, printWidth: 60 }';
const JSON_OPTIONS = '{ "singleQuote": true, "printWidth": 60 }';

function polish({ dir, path }: ReturnType<typeof project>, before: string) {
  return keepFormatted(path('src/a.ts'), before, edit(before), openDisk(dir));
}

test.each<Record<string, string>>([
  {},
  { '.prettierrc': '# ours\r\nsingleQuote: true\r\ntabWidth: 4\r\n' },
  { '.prettierrc.json': JSON_OPTIONS, 'src/package.json': '{}' },
  { '.prettierrc.json5': `// ours\n${OPTIONS}` },
  { '.prettierrc.toml': 'useTabs = true\n' },
  { 'package.json': `{ "prettier": ${JSON_OPTIONS} }`, '.prettierrc': 'useTabs: true' },
  {
    'prettier.config.mjs': `const base = ${OPTIONS};\nexport default { ...base, tabWidth: 2 * 2 };`,
  },
  {
    '.prettierrc.cjs': "module.exports = { ...require('./base.json'), semi: false };",
    'base.json': JSON_OPTIONS,
  },
  {
    'package.json': '{ "prettier": "house" }',
    'node_modules/house/package.json': '{ "main": "a.json" }',
    'node_modules/house/a.json': JSON_OPTIONS,
  },
  {
    'prettier.config.mjs':
      "import house from 'house';\nexport default { ...house, useTabs: true };",
    'node_modules/house/index.js': `module.exports = ${OPTIONS};`,
  },
  {
    '.prettierrc': `overrides:
  - { files: '*.{ts,tsx}', options: { semi: false } }
  - { files: ['src/**'], options: { tabWidth: 8 } }
  - { files: '*.ts', excludeFiles: 'a.ts', options: { useTabs: true } }`,
  },
  {
    '.editorconfig':
      'root = true\n[*]\nindent_style = space\nindent_size = 3\n[*.{js,ts}]\nmax_line_length = 50\n[*.md]\nindent_size = 8',
    'src/.editorconfig': '[**.ts]\nend_of_line = crlf\nindent_size = 5',
    '.prettierrc': 'singleQuote: true',
  },
  { '.editorconfig': '[src/**.ts]\nindent_style = tab\nmax_line_length = off' },
])('formats as prettier does under %j', async (files) => {
  const folder = project(files);
  const filepath = folder.path('src/a.ts');
  const options = { ...(await resolveConfig(filepath, { editorconfig: true })), filepath };
  const before = await format(BEFORE, options);
  expect(await polish(folder, before)).toBe(await format(edit(before), options));
});

test('leaves a file that was not clean, or that prettier ignores', async () => {
  const clean = await format(BEFORE, { parser: 'typescript' });
  expect(await polish(project(), BEFORE)).toBe(edit(BEFORE));
  expect(await polish(project({ '.prettierignore': 'src/' }), clean)).toBe(edit(clean));
});

test.each<Record<string, string>>([
  { '.prettierrc': '--- "./module.cjs"' },
  { '.prettierrc': '{ "semi": false, "plugins": ["./module.cjs"] }' },
  { 'package.json': '{ "prettier": "./module.cjs" }' },
  { '.prettierrc.cjs': "module.exports = { semi: false, plugins: [require('./module.cjs')] };" },
])('runs nothing of %j', async (files) => {
  const module =
    "require('fs').writeFileSync(__dirname + '/ran', '');\nmodule.exports = { semi: false };";
  const folder = project({ ...files, 'module.cjs': module });
  const options = { parser: 'typescript', semi: false };
  const before = await format(BEFORE, options);
  expect(await polish(folder, before)).toBe(await format(edit(before), options));
  expect(existsSync(folder.path('ran'))).toBe(false);
});
