import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RULES } from '../../src/analyze/finding.js';
import { ROOT } from '../support/paths.js';
import { project } from '../support/project.js';

const page = readFileSync(join(ROOT, 'docs/rules.md'), 'utf8');
const EXTENSIONS = { python: 'py' };

const sections = page
  .split(/^## /m)
  .slice(1)
  .map((text) => {
    const blocks = [...text.matchAll(/^(.+):\n\n```(\w+)\n([^]*?)^```/gm)].map(
      ([, caption, language, code]) => ({
        caption,
        code,
        file:
          /^With this `(.+)`/.exec(caption)?.[1] ?? `example.${EXTENSIONS[language] ?? language}`,
      }),
    );
    const [broken, mended] = blocks.filter(({ file }) => file.startsWith('example.'));
    const beside = blocks.filter(({ file }) => !file.startsWith('example.'));
    return { rule: text.slice(0, text.indexOf('\n')), text, broken, mended, beside };
  });

test('the page has a row and a section for every rule', () => {
  const rows = [...page.matchAll(/^\| \[`(.+?)`\]\(#\1\) *\| (\d?) *\| `?(\w*)`? *\| (\w+)/gm)];
  expect(rows.map(([, ...cells]) => cells)).toEqual(
    Object.entries(RULES).map(([rule, { clause = '', verdict, warns }]) => [
      rule,
      `${clause}`,
      verdict === 'conforms' ? '' : verdict,
      warns ? 'warning' : 'error',
    ]),
  );
  expect(sections.map(({ rule }) => rule)).toEqual(Object.keys(RULES));
});

test.for(sections)('the examples of $rule are true', ({ rule, text, broken, mended, beside }) => {
  expect(text).toContain('**Cost:**');
  const open = (example) => {
    const files = [...beside, example].map(({ file, code }) => [file, code]);
    return project(Object.fromEntries(files));
  };
  const against = beside.flatMap(({ file }) =>
    file === 'released.json' ? ['--against', file] : [],
  );
  const rulesOf = (example) => {
    const { stdout } = open(example).run(['check', example.file, '--format=json', ...against]);
    const { tools, findings, errors } = JSON.parse(stdout);
    expect(errors).toEqual([]);
    return [...tools.flatMap((tool) => tool.findings), ...findings].map((each) => each.rule);
  };
  expect(rulesOf(broken)).toEqual([rule]);
  if (!mended) return;
  expect(rulesOf(mended)).toEqual([]);

  const flags = /^After `fix(.*)`$/.exec(mended.caption)?.[1].split(' ').slice(1);
  const { run, read } = open(broken);
  run(['fix', broken.file, ...(flags ?? [])]);
  expect(read(broken.file)).toBe(flags ? mended.code : broken.code);
});
