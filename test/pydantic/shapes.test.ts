import { describe, expect, test } from 'vitest';
import { check, FAST, H, schema, server, SITE, table, TYPES } from './servers.js';
import { fix, type Files } from './support.js';

const tool = (type: string) => `@mcp.tool()\ndef t(a: ${type}): ...\n`;
const marked = (type: string) => tool(`Annotated[${type}, Field(json_schema_extra=${H})]`);
const importing = (line: string, more: Files, type = 'Bad'): Files => ({
  'server.py': `${line}\nfrom mcp.server import MCPServer\nmcp = MCPServer("s")\n${tool(type)}`,
  ...more,
});
const dropped = (cases: [string, Files][]) =>
  table(cases.map(([name, files]) => [name, files, 't dropped']));

describe('an annotation is found', () => {
  const plugin = `${TYPES}def setup(s):\n    @s.tool()\n    def t(a: Bad): ...\n`;
  const host = (body: string) => `import mcp.server\napp = mcp.server.MCPServer("s")\n${body}`;
  dropped([
    ...['py312/lib', 'envs/dev/lib', '.venv/lib64'].map((prefix): [string, Files] => [
      `in ${prefix}`,
      importing('from acme import Bad', { [`${prefix}/python3.12/site-packages/acme.py`]: TYPES }),
    ]),
    [
      'in a package with the name of a library',
      importing('from agents.kinds import Bad', { 'agents/kinds.py': TYPES }),
    ],
    [
      'in one of two namesakes',
      importing('from common import Bad', { 'a/common.py': '', 'b/common.py': TYPES }),
    ],
    [
      'through the package of an imported module',
      importing(
        'import acme.base',
        {
          [`${SITE}/acme/__init__.py`]: 'from . import kinds',
          [`${SITE}/acme/base.py`]: '',
          [`${SITE}/acme/kinds.py`]: TYPES,
        },
        'acme.kinds.Bad',
      ),
    ],
    [
      'in a module that a package loads on demand',
      importing('from acme import Bad', {
        [`${SITE}/acme/__init__.py`]:
          'import importlib\ndef __getattr__(name):\n    return getattr(importlib.import_module("acme.a.b"), name)',
        [`${SITE}/acme/a/b.py`]: TYPES,
      }),
    ],
    [
      'in a plugin that is imported by name',
      {
        'server.py': host('import importlib\nimportlib.import_module("plug").setup(app)'),
        [`${SITE}/plug.py`]: plugin,
      },
    ],
    [
      'behind an entry point',
      {
        'server.py': host(
          'from importlib.metadata import entry_points\nfor each in entry_points(group="acme.tools"):\n    each.load()(app)',
        ),
        [`${SITE}/plug-1.dist-info/entry_points.txt`]: '[acme.tools]\na = plug:setup\n',
        [`${SITE}/plug.py`]: plugin,
      },
    ],
    [
      "in a package's server that is only started",
      { 'main.py': 'from acme import mcp', [`${SITE}/acme.py`]: server(tool('Bad'))['server.py']! },
    ],
    ...['"-".join(["x", "mcp", "header"])', '"x-mcp-%s" % "header"', '"x-mcp" + "-header"'].map(
      (key): [string, Files] => [
        `under ${key}`,
        importing(
          'from pydantic import Field',
          {},
          `float = Field(json_schema_extra=dict.fromkeys([${key}], "H"))`,
        ),
      ],
    ),
  ]);

  test('elsewhere in the repository', async () => {
    const files = importing('from acme import Bad', { 'libs/acme/src/acme/__init__.py': TYPES });
    expect(await check(files, 'server.py')).toBe('t dropped');
  });
});

describe('a type is the one that Python gets', () => {
  dropped([
    [
      'past TYPE_CHECKING',
      server(`if TYPE_CHECKING:\n    K = str\nelse:\n    K = float\n${marked('K')}`),
    ],
    ['from a later wildcard', importing('Bad = str\nfrom kinds import *', { 'kinds.py': TYPES })],
    [
      'from a subscript of a class',
      server(
        `class R:\n    def __class_getitem__(cls, kind):\n        return Bad\n${tool('R[str]')}`,
      ),
    ],
    ['from a namespace', server(`import types\nK = types.SimpleNamespace(a=Bad)\n${tool('K.a')}`)],
    [
      'from make_dataclass',
      server(
        `import dataclasses\nK = dataclasses.make_dataclass("K", [("a", Good)])\n${tool('K')}`,
      ),
    ],
    [
      'with GetPydanticSchema',
      server(
        `import pydantic\n${tool(`Annotated[float, pydantic.GetPydanticSchema(None, lambda s, h: h(s) | ${H})]`)}`,
      ),
    ],
    [
      'with grouped metadata',
      server(
        `import annotated_types\nclass G(annotated_types.GroupedMetadata):\n    def __iter__(self):\n        yield Field(json_schema_extra=${H})\n${tool('Annotated[float, G()]')}`,
      ),
    ],
    ['of **options, which the SDK lists', server('@mcp.tool()\ndef t(**a: Bad): ...')],
  ]);
  table([
    [
      'if a try may have failed',
      server(
        `K = Bad\ntry:\n    import hub\n    K = Good\nexcept ImportError:\n    pass\n${tool('K')}`,
      ),
      't unknown',
    ],
    [
      'if its failure is suppressed',
      server(
        `import contextlib\nK = Bad\nwith contextlib.suppress(ImportError):\n    import hub\n    K = Good\n${tool('K')}`,
      ),
      't unknown',
    ],
    [
      'if an imported module may fail',
      server(
        `try:\n    from kinds import Good as K\nexcept ImportError:\n    K = Bad\n${tool('K')}`,
        { 'kinds.py': `import hub\n${TYPES}` },
      ),
      't unknown',
    ],
    ['if a list was sorted', server(tool('sorted([(2, Good), (1, Bad)])[0][1]')), 't unknown'],
    [
      'with a starred Literal beside it',
      server(tool('Good, b: Literal[*["x", "y"]]')),
      't conforms',
    ],
    [
      'with a default from a file beside it',
      server(tool('Good, b: int = json.load(open("a.json"))["b"]')),
      't conforms',
    ],
  ]);
});

describe('every handler is registered', () => {
  const handlers = 'def u(a: Good): ...\ndef t(a: Bad): ...\ndef cli():\n    t(1)\n';
  table(
    Object.entries({
      'by a while loop':
        'all = [u, t]\ni = 0\nwhile i < len(all):\n    mcp.add_tool(all[i])\n    i += 1',
      'off a stack': 'all = [u, t]\nwhile all:\n    mcp.add_tool(all.pop())',
      'from a slice': 'for f in [cli, u, t][1:]:\n    mcp.add_tool(f)',
      'from a subclass of dict':
        'class R(dict): ...\nr = R(u=u)\nr["t"] = t\nfor f in r.values():\n    mcp.add_tool(f)',
      'from __iter__':
        'class R:\n    def __iter__(self):\n        yield from (u, t)\nfor f in R():\n    mcp.add_tool(f)',
      'from named tuples':
        'import collections\nS = collections.namedtuple("S", "n f")\nfor n, f in [S("u", u), S("t", t)]:\n    mcp.add_tool(f, name=n)',
      'from an enum':
        'import enum\nclass E(enum.Enum):\n    A = (u, 1)\n    B = (t, 2)\n    def __init__(self, f, n):\n        self.f = f\nfor e in E:\n    mcp.add_tool(e.f)',
      'by a metaclass':
        'class M(type):\n    def __new__(m, name, bases, ns):\n        made = super().__new__(m, name, bases, ns)\n        mcp.add_tool(made.__dict__["f"])\n        return made\nclass A(metaclass=M):\n    f = u\nclass B(A):\n    f = t',
      'by reduce': 'for f in (u, t):\n    functools.reduce(lambda f, d: d(f), [mcp.tool()], f)',
    }).map(([name, body]) => [name, server(handlers + body), 't dropped, u conforms']),
  );
  table([
    [
      'or else flagged, in a thread',
      server(
        `${tool('Good')}import threading\ndef u(a: Bad): ...\nthreading.Thread(target=mcp.add_tool, args=[u])`,
      ),
      't conforms, unaccounted',
    ],
    [
      'from a folder of modules',
      {
        ...server(
          'import importlib, pathlib\nfor p in (pathlib.Path(__file__).parent / "jobs").glob("*.py"):\n    mcp.add_tool(importlib.import_module(f"jobs.{p.stem}").run, name=p.stem)',
        ),
        'jobs/t.py': `${TYPES}def run(a: Bad): ...`,
      },
      't dropped',
    ],
  ]);

  test('although one is named like a test', async () => {
    const files = {
      'server.py':
        'def build(mcp):\n    @mcp.tool()\n    def test_link(a: str):\n        assert a\n',
    };
    expect(await check(files, undefined, true)).toBe('test_link conforms');
  });
});

describe('a stated signature', () => {
  const wrapped = (parameters: string, own: string, before = '') =>
    server(
      `import inspect\n${before}def wrap(f):\n    old = inspect.signature(f)\n    all = list(old.parameters.values())\n    @functools.wraps(f)\n    def w(*a, **k): ...\n    w.__signature__ = old.replace(parameters=${parameters})\n    return w\n@mcp.tool()\n@wrap\ndef t(${own}): ...`,
    );
  table([
    [
      'adds a parameter',
      wrapped(
        '[*all, inspect.Parameter("z", inspect.Parameter.KEYWORD_ONLY, annotation=Bad)]',
        'a: int',
      ),
      't dropped',
    ],
    ['hides one', wrapped('[p for p in all if p.name != "b"]', 'a: Good, b: Good'), 't conforms'],
    [
      'makes one nullable',
      wrapped('[p.replace(annotation=Optional[p.annotation]) for p in all]', 'a: Good'),
      't dropped',
    ],
    [
      'does not decide a type under FastMCP',
      wrapped('[p.replace(annotation=Good) for p in all]', 'a: str', FAST),
      't lost-annotation',
    ],
  ]);
});

describe('FastMCP lists a tool', () => {
  const imports = `${FAST}from fastmcp.server import create_proxy\nfrom fastmcp.server.providers import LocalProvider, FileSystemProvider\nfrom fastmcp.server.transforms import Namespace, ToolTransform\nfrom fastmcp.tools.tool_transform import ArgTransform, ArgTransformConfig, ToolTransformConfig\n`;
  const fast = (body: string, more?: Files) => server(imports + body, more);
  table([
    [
      'of a provider',
      fast(
        'p = LocalProvider()\n@p.tool\ndef t(a: Site): ...\nFastMCP("s", dereference_schemas=False).add_provider(p, namespace="n")',
      ),
      'n_t dropped',
    ],
    [
      'of a folder',
      fast('FastMCP("s", providers=[FileSystemProvider("jobs")], dereference_schemas=False)', {
        'jobs/a.py': `${TYPES}from fastmcp.tools import tool\n@tool\ndef t(a: Site): ...`,
      }),
      't dropped',
    ],
    [
      'of a proxy',
      fast(`${tool('Good')}FastMCP("top").mount(create_proxy(mcp), "n")`),
      'n_t conforms',
    ],
    ['in a namespace', fast(`${tool('Good')}mcp.add_transform(Namespace("n"))`), 'n_t conforms'],
    [
      'as a transform leaves it',
      fast(
        `${tool('Bad')}mcp.add_transform(ToolTransform({"t": ToolTransformConfig(name="v", arguments={"a": ArgTransformConfig(hide=True)})}))`,
      ),
      'v conforms',
    ],
    [
      'with another type',
      fast(
        'def t(a: Good): ...\nmcp.add_tool(fastmcp.tools.Tool.from_tool(t, transform_args={"a": ArgTransform(type=float)}))',
      ),
      't dropped',
    ],
  ]);
});

describe('a schema as data', () => {
  const loading = (text: string, name = 'a.json'): Files => ({
    's.py': `import json, pathlib, mcp\nmcp.Tool(name="t", input_schema=json.loads((pathlib.Path(__file__).parent / "${name}").read_text()))`,
    [name]: text,
  });
  table([
    ['in a file', loading(schema('number')), 't dropped'],
    [
      'in a string',
      {
        's.py': `import json, mcp\nmcp.Tool(name="t", input_schema=json.loads('${schema('number')}'))`,
      },
      't dropped',
    ],
    [
      "in a package's YAML",
      {
        's.py': 'import mcp, acme\nmcp.Tool(name="t", input_schema=acme.SCHEMA)',
        [`${SITE}/acme/__init__.py`]: 'import yaml\nSCHEMA = yaml.safe_load(open(HERE / "a.yaml"))',
        [`${SITE}/acme/a.yaml`]: schema('number'),
      },
      't unknown',
    ],
    [
      'that is rebuilt without its annotation',
      server(
        'P = Site.model_json_schema()["properties"]\nTool(name="t", input_schema={"type": "object", "properties": {n: {"type": p["type"]} for n, p in P.items()}})',
      ),
      't lost-annotation',
    ],
  ]);

  test('is fixed in its file, as JSON', async () => {
    const leaf = { anyOf: [{ type: 'string' }, { type: 'null' }], 'x-mcp-header': 'H' };
    const { after } = await fix(
      loading(JSON.stringify({ type: 'object', properties: { a: leaf } })),
    );
    expect(JSON.parse(after['a.json']!)).toEqual(JSON.parse(schema('string')));
  });
});

describe('no alarm is raised', () => {
  table([
    [
      'by a test with a stand-in for the server',
      server('def setup(s):\n    @s.tool()\n    def t(a: Good): ...\nsetup(mcp)', {
        'test_t.py':
          'from server import setup\nclass Fake:\n    def tool(self):\n        return lambda f: f\ndef test_t():\n    assert setup(Fake()) or Fake().tool()',
      }),
      't conforms',
    ],
    [
      "by a host that converts tools for a model's API",
      server(
        `${tool('Good')}def strict(s):\n    s["type"] = ["object", "null"]\nasync def list_tools():\n    return [strict(each.input_schema) for each in await mcp.list_tools()]`,
      ),
      't conforms',
    ],
    [
      'by a plain tool with the arguments of an annotated one',
      server(
        'Tool(name="t", input_schema=Site.model_json_schema())\nTool(name="u", input_schema={"type": "object", "properties": dict(zone={"type": "string"})})',
      ),
      't conforms, u conforms',
    ],
  ]);
});

test('a type that only a type checker sees keeps the server from starting', async () => {
  const guarded = 'from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from kinds import Good';
  const checked = (line: string) => check(importing(line, { 'kinds.py': TYPES }, '"Good"'));
  expect(await checked(guarded)).toBe('t list-rejected');
  expect(await checked(`${guarded}\nelse:\n    from kinds import Good`)).toBe('t conforms');
});

describe('an annotated parameter of a dependency', () => {
  const depending = (parameter: string, use = 'Depends(get)', more = '', own = '') =>
    server(
      `${FAST}from fastmcp.dependencies import Depends, CallArgument\ndef get(${parameter}): ...\n${more}\n@mcp.tool\ndef t(${own}c=${use}): ...\n`,
    );
  const ZONE = 'zone: Good = "a"';
  const LOST = 't conforms, unaccounted';
  table([
    ['sends no header', depending(ZONE), LOST],
    [
      'nor behind another',
      depending(ZONE, 'Depends(outer)', 'def outer(c=Depends(get)): ...'),
      LOST,
    ],
    [
      'nor if another tool has its type',
      depending(ZONE, undefined, '@mcp.tool\ndef u(a: Good): ...'),
      't conforms, u conforms, unaccounted',
    ],
    ["may repeat the tool's own", depending(ZONE, undefined, '', 'zone: Good, '), 't conforms'],
    ['may be bound', depending(ZONE, 'Depends(get, zone="b")'), 't conforms'],
    ['may be an argument', depending('zone: Good = CallArgument()'), 't conforms'],
    ['may be injected', depending('site: Site = Depends(dict)'), 't conforms'],
    [
      'may serve a route',
      depending(ZONE, undefined, 'import fastapi\nfastapi.FastAPI().get("/")(get)'),
      't conforms',
    ],
    ['may serve a tool', depending(ZONE, undefined, 'mcp.tool(get)'), 'get conforms, t conforms'],
  ]);
});

describe('options that cannot be read, and may turn dereference_schemas off,', () => {
  const served = (type: string, stated = '', more = '') =>
    server(
      `${FAST}mcp = FastMCP("s", ${stated}**json.loads(os.environ["OPTIONS"]))\n${tool(type)}${more}`,
    );
  table([
    ['decide on a nested annotation', served('Site'), 't unknown'],
    ['do not on a plain one', served('Good'), 't conforms'],
    ['do not on one that is dropped anyway', served('list[Site]'), 't dropped'],
    ['yield to the keyword', served('Site', 'dereference_schemas=True, '), 't conforms'],
    ['yield to a parent that inlines', served('Site', '', 'FastMCP("p").mount(mcp)'), 't conforms'],
  ]);
});
