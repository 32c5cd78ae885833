import { describe, expect, test } from 'vitest';
import { createEnvironments } from '../../src/languages/pydantic/python/environment.js';
import { isAtLeast, isBelow } from '../../src/languages/pydantic/python/versions.js';
import { inMemory } from '../../src/run/workspace.js';

const SITE = '.venv/lib/python3.12/site-packages';

function environment(files: Record<string, string>, variables: Record<string, string> = {}) {
  const texts = new Map(Object.entries(files).map(([name, text]) => [`/app/${name}`, text]));
  const workspace = { ...inMemory(texts, '/app'), variable: (name: string) => variables[name] };
  return createEnvironments(workspace)('/app/src');
}

describe('the version of a package', () => {
  const lock =
    '[[package]]\nname = "mcp-types"\nversion = "9"\n[[package]]\nname = "mcp"\nversion = "1.9.0"\n';
  test.each<[Record<string, string>, string]>([
    [{ [`${SITE}/mcp-2.4.1.dist-info/METADATA`]: '', 'uv.lock': lock }, '2.4.1'],
    [{ 'uv.lock': lock, 'requirements.txt': 'mcp==1.0' }, '1.9.0'],
    [{ 'Pipfile.lock': '{"mcp": {"hashes": [], "version": "==1.8.0"}}' }, '1.8.0'],
    [{ 'requirements.txt': 'fastmcp==3.0\r\nmcp[cli]==2.0.0b1 \\\r\n  --hash=1' }, '2.0.0b1'],
  ])('in %j is %s', (files, version) => {
    expect(environment(files).versionOf('mcp').exact).toBe(version);
  });

  test.each([
    ['dependencies = ["mcp[cli]>=1.9,<2"]', true, false],
    ['dependencies = ["mcp~=1.9"]', true, false],
    ['dependencies = ["mcp==1.*"]', true, false],
    ['dependencies = ["mcp (>=1.9,<=1.30)"]', true, false],
    ['mcp = { extras = ["cli"], version = "^1.9" }', true, false],
    ['dependencies = ["mcp>=1.9"]', false, false],
    ['keywords = ["mcp"]\ndependencies = ["mcp>=2.1; python_version < \'3.14\'"]', false, true],
    ['[project.scripts]\nmcp = "app2.cli:main"', false, false],
  ])('under %s is before 2: %s, and from 2: %s', (text, before, from) => {
    const versions = environment({ 'pyproject.toml': text }).versionOf('mcp');
    expect([isBelow(versions, '2'), isAtLeast(versions, '2')]).toEqual([before, from]);
  });
});

test('the Python that runs may be later than the oldest that is supported', () => {
  const found = environment({
    'pyproject.toml': 'requires-python = ">=3.10"',
    [`${SITE}/a.py`]: '',
  });
  expect([found.python().exact, found.supported().lowest]).toEqual(['3.12', '3.10']);
});

test("the project's environment comes before the active one, each with its editable installs", () => {
  const { paths, mapped } = environment(
    {
      [`${SITE}/acme.pth`]: '# note\nimport hooks\n/libs/acme\r\n',
      [`${SITE}/__editable___b_1_finder.py`]: "MAPPING: dict[str, str] = {'b': '/libs/b/b'}\n",
      'conda/Lib/site-packages/c.py': '',
    },
    { CONDA_PREFIX: '/app/conda' },
  );
  expect(paths).toEqual([`/app/${SITE}`, '/libs/acme', '/app/conda/Lib/site-packages']);
  expect([...mapped]).toEqual([['b', '/libs/b/b']]);
});
