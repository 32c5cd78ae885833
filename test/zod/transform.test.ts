import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/paths.js';
import { filesIn, fix, fixer, FIXTURES, spelled } from './support.js';

const { home, write } = fixer();

function jscodeshift(cwd: string, ...args: string[]) {
  const bin = join(ROOT, 'node_modules/jscodeshift/bin/jscodeshift.js');
  return spawnSync(
    process.execPath,
    [bin, '-t', join(ROOT, 'transforms/zod.cjs'), '--cpus=2', ...args],
    { cwd, encoding: 'utf8' },
  ).stdout;
}

const SPANNING = '-in-two-files/';
const server = (leaf: string) =>
  spelled(
    `import { z } from 'zod';\nserver.registerTool('t', { inputSchema: { a: z.string().meta({ H: 'A' })${leaf} } });\n`,
  );

test('writes the same bytes as fix, and reports a fix that spans files', async () => {
  const sources = readdirSync(FIXTURES).flatMap((name) =>
    Object.entries(filesIn(join(FIXTURES, name)))
      .filter(([file]) => file.endsWith('.ts'))
      .map(([file, text]) => [`${name}/${file}`, text]),
  );
  const files = {
    ...Object.fromEntries(sources),
    'windows.ts': `\uFEFF// é\n${server('.nullable()')}`.replaceAll('\n', '\r\n'),
  };
  const dir = home.write(files);
  const fixed = (await fix(dir)).files;
  const output = jscodeshift(dir, '.');

  const untouched = Object.entries(files).filter(([file]) => file.includes(SPANNING));
  expect(filesIn(dir)).toEqual({ ...fixed, ...Object.fromEntries(untouched) });
  expect(fixed['windows.ts']).toContain('.default(null)');
  expect(output).toMatch(
    /query: not fixed\. Its fix needs edits in \S+ and \S+\. Run "mcp-header-fix fix"/,
  );
  expect(output).toContain('0 errors');
});

test("takes fix's flags, and leaves a file that it cannot read", () => {
  const dir = write({
    'a.ts': server(".nullable().default('x')"),
    'bad.ts': `${server('.nullish()')}const = 1;`,
  });
  const latin1 = Buffer.from(`// é\n${server('.nullish()')}`, 'latin1');
  writeFileSync(join(dir, 'latin1.ts'), latin1);
  const before = filesIn(dir);

  const output = jscodeshift(dir, '.');
  expect(output).toContain('--unsafe');
  expect(output).toContain('syntax error');
  expect(output).toContain('2 errors');
  expect(filesIn(dir)).toEqual(before);

  jscodeshift(dir, '.', '--unsafe=true');
  expect(filesIn(dir)['a.ts']).toContain("type: 'string'");
  expect(readFileSync(join(dir, 'latin1.ts'))).toEqual(latin1);
});

test('passes over no file that it is given', () => {
  const dir = write({
    'outside/package.json': '{}',
    'outside/server.ts': server('.nullish()'),
    'inside/.mcp-header-fix-ignore': 'ignored.ts',
    'inside/ignored.ts': server('.nullish()'),
    'inside/odd.es6': server('.nullish()'),
    'inside/undecided.ts': server('.nullish()').replace("'A'", 'process.env.NAME'),
  });
  const given = ['../outside/server.ts', 'ignored.ts', 'odd.es6'];
  const output = jscodeshift(join(dir, 'inside'), '--extensions=ts,es6', ...given, 'undecided.ts');

  for (const file of given)
    expect(readFileSync(join(dir, 'inside', file), 'utf8')).toContain("type: 'string'");
  expect(output).toMatch(/REP .*undecided\.ts/);
});
