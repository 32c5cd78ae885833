import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { diffLines } from 'diff';
import { describe, expect, test } from 'vitest';
import type { RunOptions } from '../../src/run/run.js';
import { ROOT } from '../support/paths.js';
import { fix, MARKER, type Files } from './support.js';

const H = 'json_schema_extra={"x-mcp-header": "Zone"}';
const TYPED = 'json_schema_extra={"x-mcp-header": "Zone", "type": "string"}';
const IMPORTS = 'from typing import Annotated, Literal, Optional\nfrom pydantic import *\n';
const SDK = 'from mcp.server import MCPServer\nmcp = MCPServer("s")\n';
const FAST = 'from fastmcp import FastMCP\nmcp = FastMCP("s")\n';
const ZONE = `Zone = Annotated[str | None, Field(${H})]\n`;
const SITE = `class Site(BaseModel):\n    zone: str | None = Field(${H})\n`;
const WIDE = { 'ruff.toml': 'line-length = 200\nlint.select = []\n' };

const module = (text: string) => `${IMPORTS.replace('*', 'BaseModel, Field')}${text}\n`;
const tool = (parameters: string, name = 't', body = 'return ""') =>
  `@mcp.tool()\ndef ${name}(${parameters}) -> str:\n    ${body}\n`;
const server = (...parts: string[]): Files => ({ 'server.py': module(parts.join('')) });
const adding = (...paths: string[]) => ({ contract: { headers: { Zone: paths } } });

/** The lines that a fix writes, but for imports, once every tool is seen to be fixed. */
async function written(files: Files, options: RunOptions = {}) {
  const { after, outcomes, errors } = await fix({ ...WIDE, ...files }, options);
  expect(errors).toEqual([]);
  expect(Object.values(outcomes).filter((each) => each !== 'conforms')).toContain('fixed');
  expect(Object.values(outcomes).filter((each) => !/^(fixed|conforms)$/.test(each))).toEqual([]);
  return Object.keys(files).flatMap((name) =>
    diffLines(files[name]!, after[name]!)
      .flatMap(({ added, value }) => (added ? value.split('\n') : []))
      .map((line) => line.trim())
      .filter((line) => line && !line.startsWith('from ')),
  );
}

async function refusal(files: Files, options: RunOptions = {}) {
  const { after, tools } = await fix(files, options);
  expect(after).toEqual(files);
  const [{ reason, remedy }] = tools.flatMap(({ outcome }: any) => outcome?.refusals ?? []);
  return `${reason} ${remedy}`;
}

describe('an optional leaf is fixed once, with no helper', () => {
  const both = tool('zone: Zone = None', 'a') + tool('zone: Zone = None', 'b');

  test.each([
    ['at its alias', ZONE, `Zone = Annotated[str | None, Field(${TYPED})]`],
    [
      'at its Field constant',
      `F = Field(${H})\nZone = Annotated[str | None, F]\n`,
      `F = Field(${TYPED})`,
    ],
    [
      'at its dict constant',
      'D = {"x-mcp-header": "Zone"}\nZone = Annotated[str | None, Field(json_schema_extra=D)]\n',
      'D = {"x-mcp-header": "Zone", "type": "string"}',
    ],
    [
      'at the alias that adds None',
      `Name = Annotated[str, Field(${H})]\nZone = Optional[Name]\n`,
      'Zone = Name | SkipJsonSchema[None]',
    ],
    [
      'at the alias that calls a factory',
      'def sent(n):\n    return Field(json_schema_extra={"x-mcp-header": n})\nZone = Annotated[str | None, sent("Zone")]\n',
      'Zone = Annotated[str | SkipJsonSchema[None], sent("Zone")]',
    ],
    [
      'although helpers are annotated with it',
      `${ZONE}def find(zone: Zone) -> Zone:\n    last: Zone = zone\n    return last\nfind(None)\n`,
      `Zone = Annotated[str | None, Field(${TYPED})]`,
    ],
  ])('%s', async (_, declarations, line) => {
    expect(await written(server(SDK, declarations, both))).toEqual([line]);
  });

  test('where another file has a namesake of its own', async () => {
    const files = {
      ...server(SDK, ZONE, both),
      'db/zone.py': 'class Zone: ...\n',
      'db/__init__.py': 'from db.zone import Zone\n',
      'a.py': 'from db import Zone\nprint(Zone)\n',
      'b.py': 'import db as d\nprint(d.Zone, row.Zone)\n',
      'c.py': 'from dnspython import Zone\nfrom os import *\nprint(Zone)\n',
    };
    expect(await written(files)).toEqual([`Zone = Annotated[str | None, Field(${TYPED})]`]);
  });

  test.each([
    ['a validator', 'Annotated[str, BeforeValidator(f), Field(H)] | None = None'],
    ['a constraint around it', 'Annotated[str, Field(H)] | None = Field(None, max_length=9)'],
  ])('but not by SkipJsonSchema, if null would meet %s', async (_, type) => {
    const head = 'from pydantic import BeforeValidator\ndef f(v): return v.strip()\n';
    const [line] = await written(server(SDK, head, tool(`zone: ${type.replace('(H)', `(${H})`)}`)));
    expect(line).toContain('InlineHeaders()');
    expect(line).not.toContain('Skip');
  });
});

describe('an alias that something else uses stays as it is', () => {
  const atUse =
    'def t(zone: Annotated[Zone, Field(json_schema_extra={"type": "string"})] = None) -> str:';
  const project = (other: string): Files => ({
    ...server('from zones import Zone\n', SDK, tool('zone: Zone = None')),
    'zones.py': module(ZONE),
    'other.py': module(other),
  });

  test.each([
    ['a route', 'from zones import Zone\n@app.get("/")\ndef find(zone: Zone = None): ...'],
    [
      'a route that is added by a call',
      'from zones import Zone\ndef find(zone: Zone): ...\napp.add(find)',
    ],
    ['an adapter', 'from zones import Zone\nadapter = TypeAdapter(Zone)'],
    ['code that has it under another name', 'from zones import Zone as Z\nprint(Z)'],
    ['code that has it through its module', 'import zones\nprint(zones.Zone)'],
    ['code that has it from its importer', 'from server import Zone\nprint(Zone)'],
    ['code that has it by a wildcard', 'from zones import *\nassert Zone'],
    [
      'a response',
      'from zones import Zone\nclass Out(BaseModel):\n    z: "Zone"\n@app.get("/")\ndef f() -> list["Out"]: ...',
    ],
    ['a model for others', 'from zones import Zone\nclass Out(BaseModel):\n    zone: Zone'],
  ])('%s', async (_, other) => {
    expect(await written(project(other))).toEqual([atUse]);
  });

  test('a notebook', async () => {
    const cells = [{ cell_type: 'code', source: ['from zones import Zone\n', 'check(Zone)'] }];
    expect(await written({ ...project(''), 'a.ipynb': JSON.stringify({ cells }) })).toEqual([
      atUse,
    ]);
  });

  test('and so does one in a file that may not be edited', async () => {
    const forbids = (file: string) => (file.endsWith('zones.py') ? 'It is outside.' : undefined);
    expect(await written(project(''), { forbids })).toEqual([atUse]);
  });

  test('and what several tools need is written once, beside it', async () => {
    const files = project('from zones import Zone\nadapter = TypeAdapter(Zone)');
    files['server.py'] += tool('zone: Zone = None', 'u');
    expect(await written(files)).toEqual([
      'def t(zone: ZoneArgument = None) -> str:',
      'def u(zone: ZoneArgument = None) -> str:',
      'ZoneArgument = Annotated[Zone, Field(json_schema_extra={"type": "string"})]',
    ]);
    expect((await fix(files)).after['server.py']).toContain('from zones import ZoneArgument\n');
    const { after } = await fix({ ...files, 'more.py': 'from server import mcp, Zone\n' });
    expect(after['server.py']).toContain('from zones import Zone, ZoneArgument');
  });
});

test('an alias stays as it is for a tool that is refused, and the others share a new one', async () => {
  const tools =
    tool('zone: Zone = None', 'a') +
    tool('zone: Zone = None', 'b') +
    tool('zone: Zone = "eu"', 'c');
  const { after, outcomes } = await fix(server(SDK, ZONE, tools));
  expect(outcomes).toEqual({ a: 'fixed', b: 'fixed', c: 'refused' });
  expect(after['server.py']).toContain(`${ZONE}ZoneArgument = `);
  expect(after['server.py']!.match(/zone: \w+/g)).toEqual([
    'zone: ZoneArgument',
    'zone: ZoneArgument',
    'zone: Zone',
  ]);
});

describe('another argument keeps its null', () => {
  const sent = 'def sent(n):\n    return Field(json_schema_extra={"x-mcp-header": n})\n';

  test('where it shares the union, but not the annotation', async () => {
    const aliases = `${sent}Text = str | None\nZone = Annotated[Text, sent("Zone")]\n`;
    expect(
      await written(server(SDK, aliases, tool('zone: Zone = None, note: Text = None'))),
    ).toEqual([
      'def t(zone: Annotated[Zone, Field(json_schema_extra={"type": "string"})] = None, note: Text = None) -> str:',
    ]);
  });

  test('where it puts a constraint around the alias', async () => {
    const aliases = `Zone = Annotated[str, Field(${H})] | None\n`;
    const tools = tool('zone: Zone = None') + tool('zone: Zone = Field(None, max_length=9)', 'u');
    expect((await written(server(SDK, aliases, tools))).join()).not.toContain('Skip');
  });

  test('where it is a list of the model', async () => {
    const files = server(FAST, SITE, tool('site: Site'), tool('site: Site, more: list[Site]', 'u'));
    expect((await written(files)).join()).not.toContain('json_schema_extra');
  });
});

describe('a null default', () => {
  const filled = 'def t(site: Annotated[Site, InlineHeaders("zone", optional=["zone"])]) -> str:';
  const takes = (body = 'return site.zone') => tool('site: Site', 't', body);

  test.each(['return site.zone', 'return f"{site!r}"', 'return site.model_dump_json(indent=1)'])(
    'goes on a field that only a tool reads: %s',
    async (body) => {
      expect(await written(server(FAST, SITE, takes(body)))).toEqual([
        `zone: str | None = Field(${TYPED}, default=None)`,
      ]);
    },
  );

  test.each([
    ['is parsed elsewhere', `${SITE}def parse(raw): return Site.model_validate(raw)\n`, undefined],
    ['has a subclass for others', `${SITE}class Rack(Site):\n    rack: int\n`, undefined],
    ['has a method', `${SITE}    def model_post_init(self, _): ...\n`, undefined],
    ['is asked what was sent', SITE, 'return site.model_dump_json(exclude_unset=True)'],
    ['is handed on', SITE, 'return save(site)'],
  ])('is supplied at the tool if the model %s', async (_, declarations, body) => {
    expect(await written(server(FAST, declarations, takes(body)))).toEqual([filled]);
  });

  describe('behind a union', () => {
    const arms = ['A', 'B']
      .map((name) => `class ${name}(Site):\n    tag: Literal["${name}"]\n`)
      .join('');
    test('goes on the field, if a discriminator chooses the model', async () => {
      const files = server(
        SDK,
        SITE,
        arms,
        tool('site: Annotated[A | B, Field(discriminator="tag")]'),
      );
      expect(await written(files)).toContain(`zone: str | None = Field(${H}, default=None)`);
    });
    test('is refused if it could change the choice', async () => {
      expect(await refusal(server(SDK, SITE, arms, tool('site: A | B')))).toContain(
        'def t(site: A | B)',
      );
    });
  });

  test('is refused on a function that is also a route', async () => {
    const files = server(SDK, ZONE, '@app.get("/")\n', tool('zone: Zone'));
    expect(await refusal(files)).toContain('(`@app.get("/")`)');
    const nested = server(SDK, SITE, '@app.post("/")\n', tool('site: Site'));
    expect(await refusal(nested)).toContain('site.zone needs the default None');
    const called = server(SDK, ZONE, tool('zone: Zone'), 'mcp.prompt()(t)\n');
    expect(await refusal(called)).toContain('(`mcp.prompt()(t)`)');
  });

  test('is validated where null was', async () => {
    const head = 'from pydantic import AfterValidator\n';
    const files = server(
      head,
      SDK,
      tool(`zone: Annotated[str | None, Field(${H}), AfterValidator(f)]`),
    );
    expect(await written(files)).toEqual([
      `def t(zone: Annotated[str | None, Field(${TYPED}, validate_default=True), AfterValidator(f)] = None) -> str:`,
    ]);
  });

  test('makes the required parameters after it keyword-only, under FastMCP', async () => {
    const files = server(FAST, ZONE, tool('zone: Zone, q: str, *, n: int = 1'), 't(None, q="")\n');
    expect(await written(files)).toContain(
      'def t(zone: Zone = None, *, q: str, n: int = 1) -> str:',
    );
  });

  test('and so it does where a loop registers the function', async () => {
    const looped =
      'def t(zone: Zone, q: str): ...\ndef log(*t): print(t)\nfor each in [t]:\n    mcp.tool(each)\n';
    expect(await written(server(FAST, ZONE, looped))).toContain(
      'def t(zone: Zone = None, *, q: str): ...',
    );
  });

  test('is refused where a caller passes those by position, and names the caller', async () => {
    const files = {
      ...server(FAST, ZONE, tool('zone: Zone, q: str')),
      'cli.py': 'from server import t\nt(None, "q")\n',
    };
    expect(await refusal(files)).toContain('cli.py:2 (`t(None, "q")`)');
  });

  describe('of a function that is wrapped', () => {
    const wrapping = (parameters: string) =>
      `import functools\ndef logged(fn):\n    @functools.wraps(fn)\n    def run(${parameters}):\n        return fn(${parameters})\n    return run\n`;
    const decorated = (parameters: string) =>
      tool(parameters, 't', 'return site.zone').replace('def ', '@logged\ndef ');

    test.each([
      decorated('zone: Zone, q: str'),
      'def t(zone: Zone, q: str): ...\nmcp.tool(logged(t))\n',
    ])('is refused if the wrapper passes the next parameter by position', async (registered) => {
      const files = server(FAST, ZONE, wrapping('zone, q'), registered);
      expect(await refusal(files)).toContain('(`return fn(zone, q)`)');
    });
    test('is not if it passes on what it gets', async () => {
      const files = server(FAST, ZONE, wrapping('*a, **k'), decorated('zone: Zone, q: str'));
      expect(await written(files)).toContain('def t(zone: Zone = None, *, q: str) -> str:');
    });
    test('is supplied at the tool, since the wrapper sees the model too', async () => {
      const files = server(FAST, SITE, wrapping('*a, **k'), decorated('site: Site'));
      expect(await written(files)).toEqual([filled]);
    });
  });

  test('is refused where a method would no longer fit the one that it overrides', async () => {
    const classes =
      'class A:\n    def t(self, zone, q): ...\nclass B(A):\n    def t(self, zone: Zone, q: str): ...\nmcp.tool(B().t)\n';
    expect(await refusal(server(FAST, ZONE, classes))).toContain('(`def t(self, zone, q): ...`)');
  });

  describe('of a low-level server', () => {
    const listed = `from mcp.types import Tool\n${SITE}T = Tool(name="t", input_schema=Site.model_json_schema())\n`;
    const parses =
      'def call(name, arguments):\n    site = Site(**arguments)\n    return site.zone\n';

    test('goes on the model that parses its calls', async () => {
      expect(await written(server(listed, parses))).toEqual([
        `zone: str | None = Field(${TYPED}, default=None)`,
      ]);
    });
    test('is refused if nothing does', async () => {
      expect(await refusal(server(listed))).toContain('no call is seen to be parsed with it');
    });
    const other = { 'db.py': 'from server import Site\nrow = Site(**load())\n' };
    test('goes where its calls are parsed, if the model has another user', async () => {
      expect(await written({ ...server(listed, parses), ...other })).toEqual([
        'T = Tool(name="t", input_schema=InlineHeaders("zone", optional=["zone"]).schema(Site.model_json_schema()))',
        'site = Site(**InlineHeaders(optional=["zone"]).fill(arguments))',
      ]);
    });
    test('is refused if that place is not seen either, and the user is named', async () => {
      expect(await refusal({ ...server(listed), ...other })).toContain(
        'db.py:2 (`row = Site(**load())`)',
      );
    });
    test('is refused if the handler would miss the key', async () => {
      const files = server(listed, parses.replace('site.zone', 'arguments["zone"]'));
      expect(await refusal(files)).toContain('also reads the key itself');
    });
  });
});

describe('a FastMCP that would undo the fix', () => {
  const pinned = (fastmcp: string, python: string): Files => ({
    ...server(FAST, ZONE, tool('zone: Zone = None')),
    'requirements.txt': `fastmcp==${fastmcp}\n`,
    '.python-version': `${python}\n`,
  });
  test('is refused, with what to upgrade', async () => {
    expect(await refusal(pinned('4.0.0', '3.10'))).toContain('Upgrade FastMCP to 4.0.11');
  });
  test.each([
    ['4.0.11', '3.10'],
    ['4.0.0', '3.11'],
  ])('is not %s on Python %s', async (fastmcp, python) => {
    expect(await written(pinned(fastmcp, python))).toHaveLength(1);
  });
});

describe('a header is added', () => {
  test.each([
    ['zone: str', `zone: Annotated[str, Field(${H})]`],
    ['zone', `zone: Annotated[Any, Field(${TYPED})]`],
    ['zone: "str"', `zone: "Annotated[str, Field(${H.replaceAll('"', "'")})]"`],
    ['zone: Optional[str] = None', `zone: Annotated[Optional[str], Field(${TYPED})] = None`],
    ['zone: str | None', `zone: Annotated[str | None, Field(${TYPED})] = None`],
    ['zone: str = Field(title="Z")', `zone: str = Field(title="Z", ${H})`],
    ['zone: Annotated[str, Field()]', `zone: Annotated[str, Field(${H})]`],
    [
      'zone: str = Field(json_schema_extra={"a": 1})',
      'zone: str = Field(json_schema_extra={"a": 1, "x-mcp-header": "Zone"})',
    ],
    [
      'zone: str = Field(json_schema_extra=X)',
      'zone: str = Field(json_schema_extra={**X, "x-mcp-header": "Zone"})',
    ],
    [
      'zone: str = Field(json_schema_extra=lambda s: s.update(X))',
      'zone: Annotated[str, InlineHeaders(add={"Zone": []})] = Field(json_schema_extra=lambda s: s.update(X))',
    ],
  ])('to %s', async (parameter, result) => {
    const files = server(SDK, 'X = {"a": 1}\nprint(X)\n', tool(parameter));
    expect(await written(files, adding('zone'))).toEqual([`def t(${result}) -> str:`]);
  });

  test('with its imports', async () => {
    const { after } = await fix({ 'server.py': SDK + tool('zone: str') }, adding('zone'));
    expect(after['server.py']).toMatch(
      /^from typing import Annotated\n\nfrom mcp.*\nfrom pydantic import Field\n/,
    );
  });

  test('with its imports in order, where ruff is not asked', async () => {
    const files = { 'app.py': SDK, 'server.py': `from app import mcp\n${tool('zone: str')}` };
    expect((await fix(files, adding('zone'))).after['server.py']).toMatch(
      /^from typing import Annotated\n\nfrom pydantic import Field\n\nfrom app /,
    );
  });

  test('where one tool adds a name to the import that another adds a line after', async () => {
    const text = `${SDK}from pydantic import BaseModel\n${site}${tool('site: Site', 'a')}${tool('zone: str', 'b')}print(Site)\n`;
    const { outcomes } = await fix({ 'server.py': text }, adding('zone', 'site.zone'));
    expect(outcomes).toEqual({ a: 'fixed', b: 'fixed' });
  });

  test.each([
    ['a wildcard', 'from base import *\n', 'return ""'],
    ["a library's wildcard", 'from dataclasses import *\n', 'return Field.__name__'],
  ])('under another name, where Field comes from %s', async (_, head, body) => {
    const files = {
      'base.py': 'class Field: ...\n',
      'server.py': SDK + head + tool('zone: str', 't', body),
    };
    expect(await written(files, adding('zone'))).toEqual([
      `def t(zone: Annotated[str, _Field(${H})]) -> str:`,
    ]);
  });

  test.each([
    ['[]', `def t(zone: Annotated[Zone, Field(${H})]) -> str:`],
    ['["pydantic"]', `Zone = Annotated[Literal["a"], Field(${H})]`],
  ])('to an alias in another package only if that depends on Pydantic: %s', async (needs, line) => {
    const files = {
      ...server('from common.zones import Zone\n', SDK, tool('zone: Zone')),
      'common/pyproject.toml': `[project]\nname = "mcp-common"\ndependencies = ${needs}\n`,
      'common/zones.py': 'from typing import Literal\nZone = Literal["a"]\n',
    };
    expect(await written(files, adding('zone'))).toEqual([line]);
  });

  test('once to an alias with a description, although one tool makes it optional', async () => {
    const tools = tool('zone: Z', 'a') + tool('zone: Z | None = None', 'b');
    expect(
      await written(server(FAST, 'Z = Annotated[str, "Where"]\n', tools), adding('zone')),
    ).toContain(`Z = Annotated[str, Field(description="Where", ${H})]`);
  });

  test.each([
    [
      '@dataclass\nclass Site:\n    zone: str | None\n    n: int\n',
      `zone: Annotated[str | None, Field(default=None, ${TYPED})]`,
    ],
    [
      'class Site(BaseModel):\n    zone: str | None = Field()\n',
      `zone: str | None = Field(default=None, ${TYPED})`,
    ],
  ])('in one Field with the default that it needs', async (model, line) => {
    const files = server('from dataclasses import dataclass\n', FAST, model, tool('site: Site'));
    expect(await written(files, adding('site.zone'))).toEqual([line]);
  });

  test('with none that a condition already makes', async () => {
    const imports =
      'try:\n    from typing import Annotated\nexcept ImportError:\n    from typing_extensions import Annotated\n';
    const { after } = await fix(
      { 'server.py': imports + SDK + tool('zone: Annotated[str, 1]') + tool('zone: str', 'u') },
      adding('zone'),
    );
    expect(after['server.py']!.match(/import Annotated/g)).toHaveLength(2);
  });

  test('with none that the file makes further down', async () => {
    const { after } = await fix(
      { 'server.py': `${SDK}Maybe = int | None\n${module(tool('zone: str'))}` },
      adding('zone'),
    );
    expect(after['server.py']!.match(/import.* Field/g)).toHaveLength(1);
  });

  test('in the dict of a WithJsonSchema', async () => {
    const type = (more: string) =>
      `zone: Annotated[str, WithJsonSchema({"type": "string"${more}})]`;
    const files = server('from pydantic import WithJsonSchema\n', FAST, tool(type('')));
    expect(await written(files, adding('zone'))).toEqual([
      `def t(${type(', "x-mcp-header": "Zone"')}) -> str:`,
    ]);
  });

  test('beside the text that FastMCP takes for a description', async () => {
    expect(
      await written(server(FAST, tool('zone: Annotated[str, "Where"]')), adding('zone')),
    ).toEqual([`def t(zone: Annotated[str, Field(description="Where", ${H})]) -> str:`]);
  });

  test.each([
    ['Annotated[str, Field(title="Z")]', `Annotated[str, Field(title="Z", ${H})]`],
    ['Literal["a", "b"]', `Annotated[Literal["a", "b"], Field(${H})]`],
    ['str | None', `Annotated[str | None, Field(${TYPED})]`],
  ])('once, to the alias %s that serves only this argument', async (type, result) => {
    const files = server(
      SDK,
      `Z = ${type}\n`,
      tool('zone: Z = None', 'a'),
      tool('zone: Z = None', 'b'),
    );
    expect(await written(files, adding('zone'))).toEqual([`Z = ${result}`]);
  });

  test('once, to the Field constant that serves only this argument', async () => {
    const files = server(
      SDK,
      'Z = Field(title="Z")\n',
      tool('zone: str = Z', 'a'),
      tool('zone: Annotated[str, Z]', 'b'),
    );
    expect(await written(files, adding('zone'))).toEqual([`Z = Field(title="Z", ${H})`]);
  });

  test('to an alias that one tool makes optional', async () => {
    const files = server(
      SDK,
      'Z = Annotated[str, Field(title="Z")]\n',
      tool('zone: Z', 'a'),
      tool('zone: Z | None = None', 'b'),
    );
    expect(await written(files, adding('zone'))).toEqual([
      `Z = Annotated[str, Field(title="Z", ${H})]`,
      'def b(zone: Z | SkipJsonSchema[None] = None) -> str:',
    ]);
  });

  test.each([tool('user: Id', 'u'), 'def find(user: Id): ...\n', 'isinstance(1, Id)\n'])(
    'and not to an alias that others share: %s',
    async (other) => {
      const files = server(
        SDK,
        'Id = Annotated[str, Field(min_length=1)]\n',
        tool('zone: Id'),
        other,
      );
      expect(await written(files, adding('zone'))).toEqual([
        `def t(zone: Annotated[Id, Field(${H})]) -> str:`,
      ]);
    },
  );

  const site = 'class Site(BaseModel):\n    zone: str\n';
  test('to a field, with what makes it reachable', async () => {
    expect(await written(server(SDK, site, tool('site: Site')), adding('site.zone'))).toEqual([
      `zone: Annotated[str, Field(${H})]`,
      'def t(site: Annotated[Site, InlineHeaders("zone")]) -> str:',
    ]);
  });

  test('inside the qualifier of a key', async () => {
    const keys =
      'from typing_extensions import NotRequired, TypedDict\nclass Site(TypedDict):\n    zone: NotRequired[str]\n';
    expect(await written(server(FAST, keys, tool('site: Site')), adding('site.zone'))).toEqual([
      `zone: NotRequired[Annotated[str, Field(${H})]]`,
    ]);
  });

  test('at one use of a model that other arguments share', async () => {
    const files = server(
      SDK,
      site,
      tool('site: Site, origin: Site'),
      tool('sites: list[Site]', 'u'),
    );
    expect(await written(files, adding('site.zone'))).toEqual([
      'def t(site: Annotated[Site, InlineHeaders(add={"Zone": "zone"})], origin: Site) -> str:',
    ]);
  });

  test("to a low-level server's model", async () => {
    const files = server(
      'from mcp.types import Tool\n',
      site,
      'T = Tool(name="t", input_schema=Site.model_json_schema())\n',
    );
    expect(await written(files, adding('zone'))).toEqual([`zone: Annotated[str, Field(${H})]`]);
  });

  describe('to a dict', () => {
    const listed = (name: string, properties: string) =>
      `Tool(name="${name}", input_schema={"type": "object", "properties": {${properties}}})\n`;
    const head = 'from mcp.types import Tool\nID = {"type": "string"}\n';

    test('once, where it serves only this argument', async () => {
      const files = server(head, listed('a', '"zone": ID'), listed('b', '"zone": ID'));
      expect(await written(files, adding('zone'))).toEqual([
        'ID = {"type": "string", "x-mcp-header": "Zone"}',
      ]);
    });
    test.each(['{**COMMON, "q": ID}', 'COMMON | {"q": ID}', 'dict(COMMON, q=ID)'])(
      'once, where %s brings it in',
      async (properties) => {
        const tools = ['a', 'b'].map((name) => listed(name, '').replace('{}', properties));
        const files = server(head, 'COMMON = {"zone": {"type": "string"}}\n', ...tools);
        expect(await written(files, adding('zone'))).toEqual([
          'COMMON = {"zone": {"type": "string", "x-mcp-header": "Zone"}}',
        ]);
      },
    );
    test('where a helper is given it', async () => {
      const helper = 'def schema(**all):\n    return {"type": "object", "properties": all}\n';
      const call = (more: string) =>
        `Tool(name="a", input_schema=schema(zone={"type": "string"${more}}))`;
      expect(await written(server(head, helper, call('')), adding('zone'))).toEqual([
        call(', "x-mcp-header": "Zone"'),
      ]);
    });
    test.each([listed('b', '"user": ID'), 'KIND = ID["type"]\n'])(
      'at its use, where it is shared with %s',
      async (other) => {
        expect(
          await written(server(head, listed('a', '"zone": ID'), other), adding('zone')),
        ).toEqual([listed('a', '"zone": {**ID, "x-mcp-header": "Zone"}').trim()]);
      },
    );
  });
});

describe('a header is renamed', () => {
  const renaming = { ...adding('zone', 'site.zone'), unsafe: true };
  const old = H.replace('Zone', 'Zoen');

  test.each([
    [
      'in its alias',
      `Z = Annotated[str, Field(${old})]\n`,
      'zone: Z',
      `Z = Annotated[str, Field(${H})]`,
    ],
    [
      'in the call of a factory',
      'def sent(n):\n    return Field(json_schema_extra={"x-mcp-header": n})\n',
      'zone: str = sent("Zoen")',
      'def t(zone: str = sent("Zone")) -> str:',
    ],
    [
      'at its use, where another argument shares the alias',
      `Z = Annotated[str, Field(${old})]\n${tool('area: Z', 'u')}`,
      'zone: Z',
      `def t(zone: Annotated[Z, Field(${H})]) -> str:`,
    ],
    [
      'by the marker, where others use the model',
      `class Site(BaseModel):\n    zone: str = Field(${old})\nprint(Site)\n`,
      'site: Site',
      'def t(site: Annotated[Site, InlineHeaders(add={"Zone": "zone"})]) -> str:',
    ],
  ])('%s', async (_, declarations, parameter, line) => {
    expect(await written(server(SDK, declarations, tool(parameter)), renaming)).toEqual([line]);
  });
});

test('a header that is given up keeps the keys that came with it', async () => {
  const shared =
    'Z = Annotated[float, Field(json_schema_extra={"x-mcp-header": "Zone", "a": 1})]\n';
  expect(await written(server(SDK, shared, tool('zone: Z')), { stripUnfixable: true })).toEqual([
    'def t(zone: Annotated[Z, Field(json_schema_extra=None), Field(json_schema_extra={"a": 1})]) -> str:',
  ]);
});

describe("the first release's marker", () => {
  const released = readFileSync(join(ROOT, 'test/pydantic/released/inline_headers.py'), 'utf8');
  const project = (site: string): Files => ({
    ...server(
      'from inline_headers import InlineHeaders\n',
      SDK,
      site,
      tool('site: Annotated[Site, InlineHeaders("zone")]'),
      tool('site: Site', 'u'),
    ),
    'inline_headers.py': released,
  });

  test('goes on working, and serves the next fix', async () => {
    const { outcomes, after } = await fix(project(SITE.replace(' | None', '')));
    expect(outcomes).toEqual({ t: 'conforms', u: 'fixed' });
    expect(after['inline_headers.py']).toBe(released);
  });

  test('is brought up to date under another name too', async () => {
    const text = project(SITE)['server.py']!.replace('from inline_headers', 'from marks');
    const { after } = await fix({ 'server.py': text, 'marks.py': released });
    expect(after).toEqual({
      'server.py': expect.stringContaining('optional='),
      'marks.py': MARKER,
    });
  });

  test('is brought up to date for a fix that needs more of it', async () => {
    const { outcomes, after } = await fix(project(SITE));
    expect(outcomes.u).toBe('fixed');
    expect(after['inline_headers.py']).toBe(MARKER);
  });
});

test('an edited marker is not trusted, and not overwritten', async () => {
  const { after } = await fix(server(SDK, SITE, tool('site: Site')));
  const files = { ...after, 'inline_headers.py': `${MARKER}\nInlineHeaders._rewrite = None\n` };
  const again = await fix(files);
  expect(again.outcomes).toEqual({ t: 'unknown' });
  expect(again.after).toEqual(files);
});

test.each([
  ['[tool.setuptools]\npy-modules = ["server"]\n', 'py-modules = ["inline_headers", "server"]'],
  [
    "[tool.hatch.build]\ninclude = [\n  'LICENSE',\n  'server.py',\n]\n",
    "include = [\n  'inline_headers.py',\n  'LICENSE',",
  ],
])('a project that publishes single modules publishes the marker too', async (manifest, listed) => {
  const files = { ...server(SDK, SITE, tool('site: Site')), 'pyproject.toml': manifest };
  expect((await fix(files)).after['pyproject.toml']).toContain(listed);
});

test.each([
  ['COPY a.txt server.py ./', 'COPY inline_headers.py ./'],
  [
    'COPY --chown=app server.py /app/main.py',
    'COPY --chown=app inline_headers.py /app/inline_headers.py',
  ],
])('an image that copies single modules copies the marker too', async (line, added) => {
  const files = { ...server(SDK, SITE, tool('site: Site')), Dockerfile: `${line}\nUSER app\n` };
  expect((await fix(files)).after.Dockerfile).toBe(`${line}\n${added}\nUSER app\n`);
});
