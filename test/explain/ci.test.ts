import { Ajv } from 'ajv';
import sarifSchema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json' with { type: 'json' };
import { describe, expect, test } from 'vitest';
import { RULES } from '../../src/analyze/finding.js';
import { project } from '../support/project.js';
import { NESTED, object, toolText, ZONE } from './support.js';

const AWKWARD = 'a, b/100% ü#1.json';
const FILES = {
  [AWKWARD]: toolText('50%\n::error::x {0} [see](1)', object({ tags: { items: ZONE } })),
  'cut.json': '{"x-mcp-header": ',
  'nested.json': toolText('place', NESTED),
  'warned.json': toolText('log_in', object({ password: ZONE })),
};

describe('SARIF', () => {
  // The schema says draft-04, and uses nothing that draft-07 reads otherwise.
  const { $schema: _dialect, id: _id, ...schema } = sarifSchema;
  const uriReference = /^([\w\-.~:/?[\]@!$&'()*+,;=]|%[0-9A-F]{2})*$/;
  const formats = {
    'uri-reference': uriReference,
    uri: (text) => URL.canParse(text),
    'date-time': true,
  } as const;
  const validate = new Ajv({ formats, strict: false, unicodeRegExp: false }).compile(schema);
  const runOf = (text: string) => {
    const log = JSON.parse(text);
    validate(log);
    expect(validate.errors).toBeNull();
    return log.runs[0];
  };

  test('has each finding at its place, help for each rule, and unreadable input apart', () => {
    const { status, stdout } = project(FILES).run(['check', '--format', 'sarif']);
    const { results, tool, invocations } = runOf(stdout);
    expect(status).toBe(2);
    expect(
      results.map(({ ruleIndex, level, locations: [{ physicalLocation: at }] }) => [
        tool.driver.rules[ruleIndex].id,
        level,
        `${at.artifactLocation.uri}:${at.region.startLine}:${at.region.startColumn}`,
      ]),
    ).toEqual([
      ['unreachable', 'error', 'a%2C%20b/100%25%20%C3%BC%231.json:9:11'],
      ['unreachable', 'error', 'nested.json:16:13'],
      ['sensitive-value', 'warning', 'warned.json:8:9'],
    ]);
    expect(results[0].message.text).toMatch(/^50%\\\\u000a::error::x \{\{0}} \\\[see\\]\(1\): /);
    expect(results[1].message.text).toContain('\n"mcp-header-fix fix" can inline Site at site');
    expect(tool.driver.rules.filter(({ help }) => help.text).map(({ id }) => id)).toEqual(
      Object.keys(RULES),
    );
    expect(invocations).toMatchObject([
      { executionSuccessful: false, toolExecutionNotifications: [{ level: 'error' }] },
    ]);
  });

  test('leaves out what a fix has mended, unless nothing was written', () => {
    const { run } = project(FILES);
    const fix = ['fix', 'nested.json', '--format=sarif'];
    expect(runOf(run([...fix, '--dry-run']).stderr).results).toHaveLength(1);
    expect(runOf(run(fix).stdout).results).toEqual([]);
  });

  test('takes standard input', () => {
    const { stdout } = project().run(['check', '-', '--format=sarif'], FILES['nested.json']);
    expect(runOf(stdout).results).toHaveLength(1);
  });
});

describe('GitHub', () => {
  test('gets one command a finding, whatever the names hold', () => {
    const { run, dir } = project(FILES);
    const lines = run(['check', '--format', 'github']).stdout.replaceAll(dir, '').split('\n');
    expect(lines.map((line) => line.split('::')[1])).toEqual([
      'error title=mcp-header-fix,file=/cut.json,line=1,col=18',
      'error title=mcp-header-fix (unreachable),file=/a%2C b/100%25 ü#1.json,line=9,col=11',
      'error title=mcp-header-fix (unreachable),file=/nested.json,line=16,col=13',
      'warning title=mcp-header-fix (sensitive-value),file=/warned.json,line=8,col=9',
      undefined,
    ]);
    expect(lines[1]).toMatch(/:9:11: 50%25\\u000a::error::x .*%0ANo fix: /);
  });

  test('is given no file for standard input', () => {
    const { stdout } = project().run(['check', '-', '--format=github'], FILES['nested.json']);
    expect(stdout).toMatch(/^::error title=mcp-header-fix \(unreachable\)::<stdin>:16:13: place: /);
  });
});

describe('leaving paths out', () => {
  const names = ['src/a.json', 'src/a.bad.json', 'test/data/b.json', 'test/data/keep.json'];
  const checked = (ignores: Record<string, string>, ...args: string[]) => {
    const broken = names.map((name) => [name, FILES['nested.json']]);
    const { run } = project({ ...Object.fromEntries(broken), ...ignores });
    return JSON.parse(run(['check', '--format=json', ...args]).stdout).tools.map(
      ({ file }) => file,
    );
  };
  const IGNORE = { '.mcp-header-fix-ignore': '# test data\r\ntest/data/*\r\n!keep.json\r\n' };

  test('with --exclude', () => {
    expect(checked({}, '--exclude', 'test/', '--exclude', '*.bad.json')).toEqual(['src/a.json']);
  });

  test('with an ignore file in any folder', () => {
    expect(checked({ ...IGNORE, 'src/.mcp-header-fix-ignore': '/a.bad.json' })).toEqual([
      'src/a.json',
      'test/data/keep.json',
    ]);
  });

  test('but never a file that is named', () => {
    expect(checked(IGNORE, 'test/data/b.json', '--exclude', 'test')).toEqual(['test/data/b.json']);
  });
});
