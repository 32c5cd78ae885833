import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { project } from '../support/project.js';
import { hasPython, INTERPRETER } from '../support/python.js';
import { fix, type Files } from './support.js';

const MODELS = `"""What the tools take."""

from pydantic import BaseModel, Field


class Site(BaseModel):
    """A place."""

    zone: str | None = Field(json_schema_extra={"x-mcp-header": "Zone"})  # where
`;

const SERVER = `"""The tools."""

import json
from typing import Annotated, Optional

from mcp.server import MCPServer
from pydantic import Field

from MODELS import Site

mcp = MCPServer("s")
Pool = Annotated[str, Field(json_schema_extra={"x-mcp-header": "Pool"})]


@mcp.tool()
def place(site: Site, replicas: int = 1, image: str = "latest", spot: str = "no") -> str:
    """Place a job."""
    return json.dumps([site.zone, replicas, image, spot])


@mcp.tool()
def drain(
    host: str,  # which one
    # left out, all of them
    pool: Optional[Pool] = None,  # or one
) -> str:
    """Drain a host."""
    return json.dumps([host, pool])
`;

const FLAT = { 'server.py': SERVER.replace('MODELS', 'models'), 'models.py': MODELS };
const PACKAGE = {
  'src/shop/__init__.py': '"""A shop."""\n',
  'src/shop/models.py': MODELS,
  'src/shop/server.py': SERVER.replace('MODELS', 'shop.models'),
};
const comments = (text: string) => text.match(/# (?!noqa).*/g) ?? [];

describe.skipIf(!hasPython)('a project that was clean under ruff stays clean', () => {
  test.each<[string, Files]>([
    ['with no settings', FLAT],
    [
      'in a package',
      { ...PACKAGE, 'pyproject.toml': '[tool.ruff.lint]\nselect = ["E", "F", "I"]\n' },
    ],
    [
      'with nearly every rule',
      { ...PACKAGE, 'ruff.toml': '[lint]\nselect = ["ALL"]\nignore = ["CPY", "D203", "D213"]\n' },
    ],
    [
      'with short lines, single quotes and tabs',
      {
        ...FLAT,
        '.ruff.toml':
          'line-length = 60\nlint.select = ["E", "F", "I"]\n[format]\nquote-style = "single"\nindent-style = "tab"\n',
      },
    ],
    [
      'with imports sorted its own way, in a file that it extends',
      {
        ...FLAT,
        'pyproject.toml': '[tool.ruff]\nextend = "base.toml"\nline-length = 120\n',
        'base.toml':
          'select = ["I", "F"]\n[isort]\nforce-single-line = true\nforce-sort-within-sections = true\nlines-after-imports = 2\n',
      },
    ],
    [
      'with postponed annotations, whose imports ruff would hide from the server',
      {
        ...PACKAGE,
        'ruff.toml':
          '[lint]\nselect = ["I", "F", "TC", "RUF100"]\nisort.required-imports = ["from __future__ import annotations"]\n',
      },
    ],
    [
      'with rules that are off for the file',
      {
        ...PACKAGE,
        'ruff.toml':
          '[lint]\nselect = ["I", "TC", "RUF100"]\nisort.required-imports = ["from __future__ import annotations"]\nper-file-ignores = { "src/*/server.py" = ["TC"] }\n',
      },
    ],
    ['with CRLF', { ...FLAT, 'ruff.toml': 'format.line-ending = "cr-lf"\n' }],
  ])('%s', (_, files) => {
    const { dir, run, read } = project(files);
    const ruff = (...args: string[]) =>
      spawnSync(INTERPRETER, ['-m', 'ruff', ...args, '--no-cache'], { cwd: dir, encoding: 'utf8' });
    const objections = () =>
      [ruff('check', '--output-format=concise'), ruff('format', '--diff')].flatMap(
        ({ status, stdout }) => (status === 0 ? [] : [stdout]),
      );
    for (const step of [
      ['check', '--fix'],
      ['format'],
      ['check', '--fix'],
      ['format'],
      ['check', '--add-noqa'],
    ])
      ruff(...step);
    expect(objections()).toEqual([]);
    const name = Object.keys(files).find((each) => each.endsWith('server.py'))!;
    const before = read(name);

    expect(run(['fix']).status).toBe(0);
    expect(objections()).toEqual([]);
    expect(comments(read(name))).toEqual(comments(before));
    expect(read(name)).toContain('InlineHeaders(');
    expect(run(['check']).status).toBe(0);
  });
});

test('the rest of a file that was not formatted stays as it is', async () => {
  const untidy = FLAT['server.py']
    .replace('import json', 'import sys,json')
    .replace('("s")', "( 's' )");
  const { after } = await fix({ ...FLAT, 'server.py': untidy });
  expect(after['server.py']).toContain('import sys,json\nfrom typing import Annotated\n');
  expect(after['server.py']).toContain("( 's' )");
  expect(after['server.py']).toContain('def place(\n    site: Annotated[');
});

test.each(['', 'x  = 1\n'])("a type checker's comment stays on the line of def", async (untidy) => {
  const server = FLAT['server.py'].replace(
    /def place.*/,
    'def place(site: Site, replicas=1, image="latest", spot="no"):  # type: ignore[no-untyped-def]',
  );
  const { after } = await fix({ ...FLAT, 'server.py': server + (untidy && `\n\n${untidy}`) });
  expect(after['server.py']).toContain(
    'def place(  # type: ignore[no-untyped-def]\n    site: Annotated[',
  );
});

describe('a comment for a line that would be wrapped', () => {
  const signature = async (line: string) => {
    const server = FLAT['server.py'].replace(/def place.*/, line);
    const { after } = await fix({
      ...FLAT,
      'server.py': server,
      'ruff.toml': 'lint.select = ["A", "E"]\n',
    });
    return /def place[^]*?(?=\n    """)/.exec(after['server.py']!)![0];
  };

  test("keeps it whole if it is a type checker's", async () => {
    expect(
      await signature('def place(site: Site, replicas: list, image="", spot=""):  # type: ignore'),
    ).toMatch(/^def place.*:  # type: ignore  # fmt: skip  # noqa: E501$/);
  });

  test('follows what ruff objects to', async () => {
    const wrapped = await signature(
      'def place(site: Site, replicas=1, id=1, image="latest", spot="no"):  # noqa: A002',
    );
    expect(wrapped.match(/.*noqa.*/g)).toEqual(['    id=1,  # noqa: A002']);
  });
});

describe('a project with no sign of ruff', () => {
  const loose = FLAT['server.py'].replace('("s")', "('s')");
  const placeIn = async (files: Files) =>
    /def place.*/.exec((await fix({ ...FLAT, ...files })).after['server.py']!)![0];

  test('keeps its long lines, if it is not formatted', async () => {
    expect(await placeIn({ 'server.py': loose })).toMatch(/InlineHeaders.*-> str:$/);
  });

  test("keeps to another linter's width", async () => {
    const flake8 = '[flake8]\nmax-line-length = 100\n';
    expect(await placeIn({ 'server.py': loose, '.flake8': flake8 })).toBe('def place(');
  });

  test('loses the import that a fix leaves unused, unless another file takes it', async () => {
    const files = { ...FLAT, 'server.py': loose };
    expect((await fix(files)).after['server.py']).not.toContain('Optional');
    const other = 'from server import *\ndef f():\n    return Optional\n';
    const { after } = await fix({ ...files, 'other.py': other });
    expect(after['server.py']).toContain('from typing import Annotated, Optional\n');
  });
});

describe('a constant whose last use a fix takes away', () => {
  const server = `from mcp.types import Tool

DEFS = {
    # A place.
    "Site": {"type": "object", "properties": {"zone": {"type": "string", "x-mcp-header": "Zone"}}},
}

TOOL = Tool(
    name="t",
    input_schema={"type": "object", "properties": {"site": {"$ref": "#/$defs/Site"}}, "$defs": DEFS},
)
`;

  test('goes, and its comments do not', async () => {
    const { after, outcomes } = await fix({ 'server.py': server });
    expect(outcomes).toEqual({ t: 'fixed' });
    expect(after['server.py']).not.toContain('DEFS');
    expect(comments(after['server.py']!)).toEqual(['# A place.']);
  });

  test('goes with the last of the tools that share it', async () => {
    const second = server.slice(server.indexOf('TOOL')).replace('TOOL', 'U').replace('"t"', '"u"');
    const { after, outcomes } = await fix({ 'server.py': server + second });
    expect(outcomes).toEqual({ t: 'fixed', u: 'fixed' });
    expect(after['server.py']).not.toContain('DEFS');
  });

  test('stays if another file takes it', async () => {
    const { after } = await fix({ 'server.py': server, 'docs.py': 'from server import DEFS\n' });
    expect(after['server.py']).toContain('DEFS = {');
  });
});
