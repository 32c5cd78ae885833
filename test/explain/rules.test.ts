import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RULES } from '../../src/analyze/finding.js';
import { ROOT } from '../support/paths.js';
import { project } from '../support/project.js';

const page = readFileSync(join(ROOT, 'docs/rules.md'), 'utf8');
const EXTENSIONS = { json: 'json', ts: 'ts', python: 'py' };

const sections = page
  .split(/^## /m)
  .slice(1)
  .map((text) => {
    const [broken, mended] = [...text.matchAll(/^(.+):\n\n```(\w+)\n([^]*?)^```/gm)].map(
      ([, caption, language, code]) => ({ caption, language, code }),
    );
    return { rule: text.slice(0, text.indexOf('\n')), text, broken, mended };
  });

test('the page has a row and a section for every rule', () => {
  const rows = [...page.matchAll(/^\| \[`(.+?)`\]\(#\1\) *\| (\d?) *\| `(\w+)`/gm)];
  expect(rows.map(([, ...cells]) => cells)).toEqual(
    Object.entries(RULES).map(([rule, { clause = '', verdict }]) => [rule, `${clause}`, verdict]),
  );
  expect(sections.map(({ rule }) => rule)).toEqual(Object.keys(RULES));
});

test.for(sections)('the examples of $rule are true', ({ rule, text, broken, mended }) => {
  expect(text).toContain('**Cost:**');
  const [before, after] = ['broken', 'mended'].map(
    (name) => `${name}.${EXTENSIONS[broken.language]}`,
  );
  const { run, read } = project({ [before]: broken.code, [after]: mended.code });
  const flags = /^After `fix(.*)`$/.exec(mended.caption)?.[1].split(' ').slice(1);

  const { tools } = JSON.parse(
    run(['fix', before, after, '--format=json', ...(flags ?? [])]).stdout,
  );
  expect(tools.map(({ findings }) => findings.map((each) => each.rule))).toEqual([[rule], []]);
  expect(tools[1].headers).toHaveLength(1);
  expect(read(before)).toBe(flags ? mended.code : broken.code);
});
