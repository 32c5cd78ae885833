import { describe, expect, test } from 'vitest';
import { fix, read, type Files } from './support.js';

const H = 'json_schema_extra={"x-mcp-header": "H"}';
const HEAD = `import os, functools
from typing import *
from mcp.server import MCPServer, Server
from mcp.types import Tool
from pydantic import BaseModel, Field, WithJsonSchema, ConfigDict, TypeAdapter
mcp = MCPServer("s")
Good = Annotated[str, Field(${H})]
Bad = Annotated[str | None, Field(${H})]
`;
const MODEL = `from pydantic import BaseModel, Field\nclass M(BaseModel):\n    a: str = Field(${H})\n`;

const server = (body: string): Files => ({ 'server.py': HEAD + body });
const tool = (parameters: string, before = '') =>
  server(`${before}\n@mcp.tool()\ndef t(${parameters}): ...\n`);
const outcomes = async (files: Files, named = false) => {
  const result = await fix(files, {}, named);
  expect(result.errors).toEqual([]);
  return result.outcomes;
};

describe('a tool is found', () => {
  test.each<[string, Files]>([
    [
      'by a call of the decorator',
      server('def t(a: Bad = None): ...\nmcp.tool(description="d")(t)'),
    ],
    [
      'in a function that nothing calls',
      server('def register(app):\n    @app.tool()\n    async def t(a: Bad = None): ...'),
    ],
    [
      'on a server that is an attribute',
      server(
        'class S:\n    def setup(self):\n        self.app.add_tool(self.t)\n    def t(self, a: Bad = None): ...',
      ),
    ],
    [
      'on a subclass of the server',
      server(
        'class S(MCPServer):\n    def __init__(self):\n        super().__init__("s")\n        self.tool(name="t")(self.run_t)\n    def run_t(self, a: Bad = None): ...',
      ),
    ],
    [
      'under a condition',
      server('if os.environ.get("X"):\n    @mcp.tool()\n    def t(a: Bad = None): ...'),
    ],
    [
      'in a table',
      server(
        'def f(a: Bad = None): ...\nfor name, fn in {"t": f}.items():\n    mcp.add_tool(fn, name=name)',
      ),
    ],
    [
      'through a registry',
      server(
        'ALL = []\ndef expose(fn):\n    ALL.append(fn)\n    return fn\n@expose\ndef t(a: Bad = None): ...\ndef main():\n    for fn in ALL:\n        mcp.add_tool(fn)',
      ),
    ],
    [
      'through a helper that an entry point calls',
      server(
        'def t(a: Bad = None): ...\ndef offer(fn):\n    mcp.add_tool(fn)\ndef main():\n    offer(t)',
      ),
    ],
    [
      'as a partial',
      server('def f(db, a: Bad = None): ...\nmcp.add_tool(functools.partial(f, 1), name="t")'),
    ],
    [
      'under a decorator from a library',
      server('from tenacity import retry\n@mcp.tool()\n@retry(stop=3)\ndef t(a: Bad = None): ...'),
    ],
    [
      'under a wrapper that depends on the handler',
      server(
        'import inspect\ndef timed(fn):\n    @functools.wraps(fn)\n    async def a(*args): ...\n    @functools.wraps(fn)\n    def b(*args): ...\n    return a if inspect.iscoroutinefunction(fn) else b\n@mcp.tool()\n@timed\ndef t(a: Bad = None): ...',
      ),
    ],
    [
      'by the decorator of a package that is not here',
      server('from company.mcp import tool\n@tool\ndef t(a: Bad = None): ...'),
    ],
    ['by its signature alone', server(`def t(a: str | None = Field(None, ${H})): ...`)],
    [
      'in the constructor of FastMCP',
      server('import fastmcp\ndef t(a: Bad = None): ...\napp = fastmcp.FastMCP("s", tools=[t])'),
    ],
    [
      'by Tool.from_function',
      server(
        'import fastmcp\ndef t(a: Bad = None): ...\napp = fastmcp.FastMCP("s")\napp.add_tool(fastmcp.tools.Tool.from_function(t))',
      ),
    ],
    [
      'with the schema of a TypeAdapter',
      server(
        'class M(TypedDict, total=False):\n    a: Bad\nTool(name="t", input_schema=TypeAdapter(M).json_schema())',
      ),
    ],
    [
      'in a plain dict',
      server(
        'TOOLS = [{"name": "t", "inputSchema": {"type": "object", "properties": {"a": {"type": ["string", "null"], "x-mcp-header": "H"}}}}]',
      ),
    ],
    [
      'with a type statement',
      tool('a: Maybe[Name] = None', 'type Name = Good\ntype Maybe[T] = T | None'),
    ],
    ['with type parameters', tool('a: Page', 'class Page[T = Good](BaseModel):\n    item: T')],
    [
      'with a generic alias',
      tool('a: Maybe[Good] = None', 'T = TypeVar("T")\nMaybe = Optional[T]'),
    ],
    [
      'with a field that has the name of its type',
      tool(
        'a: M',
        'from datetime import date\nclass M(BaseModel):\n    date: Annotated[date, Field(' +
          H +
          ')] = None',
      ),
    ],
    [
      'with the old Config class',
      tool(
        'a: M',
        'class M(BaseModel):\n    b: str\n    class Config:\n        @staticmethod\n        def json_schema_extra(schema, model):\n            schema["properties"]["b"]["x-mcp-header"] = "H"',
      ),
    ],
    ['with a free keyword of Field', tool('a: str | None = Field(None, **{"x-mcp-header": "H"})')],
    [
      'with a quoted type',
      tool(`a: "Annotated[M, Field(description='d')]"`, 'class M(BaseModel):\n    b: Good'),
    ],
    [
      'when its function is in another file',
      {
        'server.py':
          'from mcp.server import MCPServer\nimport jobs\nMCPServer("s").add_tool(jobs.t)\n',
        'jobs.py': 'from models import M\ndef t(m: M): ...\n',
        'models.py': MODEL,
      },
    ],
    [
      'behind a decorator of the project that does not say tool',
      {
        'app.py': 'from mcp.server import MCPServer\nexpose = MCPServer("s").tool()\n',
        'jobs.py': 'from app import expose\nfrom models import M\n@expose\ndef t(m: M): ...\n',
        'models.py': MODEL,
      },
    ],
    [
      'in a src layout, with modules that import each other',
      {
        'src/p/__init__.py': 'from .server import mcp\n',
        'src/p/server.py':
          'from mcp.server import MCPServer\nmcp = MCPServer("s")\nfrom p import tools\n',
        'src/p/tools.py':
          'from p.server import mcp\nfrom p import models as m\n@mcp.tool()\ndef t(a: m.M): ...\n',
        'src/p/models.py': MODEL,
      },
    ],
    [
      'with a model from another package of the repository',
      {
        'apps/a/server.py':
          'from mcp.server import MCPServer\nfrom core.models import M\n@MCPServer("s").tool()\ndef t(a: M): ...\n',
        'libs/core/core/__init__.py': '',
        'libs/core/core/models.py': MODEL,
      },
    ],
  ])('%s', async (_, files) => {
    expect(await outcomes(files)).toEqual({ t: 'fixed' });
  });
});

describe('what cannot affect an annotation does not block', () => {
  test.each<[string, Files]>([
    ['a computed description', tool(`a: str = Field(description=f"{os.getcwd()}", ${H})`)],
    ['a computed default', tool('a: Good, n: int = int(os.environ["N"])')],
    [
      'a setting',
      tool(
        'a: Good, n: int = settings.n',
        'from pydantic_settings import BaseSettings\nclass S(BaseSettings):\n    n: int = Field(3)\nsettings = S()',
      ),
    ],
    ['computed choices elsewhere', tool('a: Good, b: Literal[tuple(os.listdir())]')],
    [
      'a type of the standard library',
      tool('a: Good, b: Fraction', 'from fractions import Fraction'),
    ],
    [
      'a validator from another package',
      tool(
        'a: Annotated[Good, pydantic.AfterValidator(check)]',
        'import pydantic\nfrom other import check',
      ),
    ],
    ['a name that is bound again later', server('@mcp.tool()\ndef t(a: Good): ...\nGood = Bad')],
    [
      'an injected parameter',
      tool('a: Good, ctx: Context | None = None', 'from mcp.server.mcpserver import Context'),
    ],
    ['the key as data', tool('a: Good, b: dict = {"x-mcp-header": 1}')],
    [
      'an endless loop',
      tool(
        'a: Good',
        'def spin(n):\n    while True:\n        n = spin(n + 1) + spin(n + 2)\nx = spin(0)',
      ),
    ],
  ])('%s', async (_, files) => {
    expect(await outcomes(files)).toEqual({ t: 'conforms' });
  });
});

describe('what could affect an annotation is unknown, at its place', () => {
  test.each<[string, Files, string]>([
    [
      'a computed name',
      tool('a: str = Field(json_schema_extra={"x-mcp-header": os.environ["H"]})'),
      '"x-mcp-header": os',
    ],
    ['a model from another package', tool('a: Site', 'from other import Site'), 'Site)'],
    [
      'a base class from another package',
      tool('a: M', 'from other import Base\nclass M(Base): ...'),
      'class M',
    ],
    [
      'a Field from another package',
      tool('a: str = routed("H")', 'from other import routed'),
      'routed("H")',
    ],
    [
      'metadata from another package',
      tool('a: Annotated[str, Routed()]', 'from other import Routed'),
      'str, Routed',
    ],
    ['a spread', tool('a: str = Field(**json.load(open("f")))', 'import json'), 'json.load'],
    [
      'a type that a condition chooses',
      tool('a: T', 'if os.name == "nt":\n    T = Good\nelse:\n    T = Bad'),
      'if os.name',
    ],
    [
      'an annotation under a condition',
      tool(
        'a: str = Field(json_schema_extra=e)',
        'e = {}\nif os.name:\n    e["x-mcp-header"] = "H"',
      ),
      'e["x-mcp',
    ],
    [
      'an annotated type whose schema is not known',
      tool(`a: Fraction = Field(${H})`, 'from fractions import Fraction'),
      'Fraction =',
    ],
    [
      'an alias that is computed',
      tool('a: M', 'class M(BaseModel):\n    b: Good = Field(alias=os.name)'),
      'b: Good',
    ],
    [
      'a TypedDict under two alias generators',
      tool(
        'a: M, b: list[D]',
        'class D(TypedDict):\n    z: Good\nclass M(BaseModel, alias_generator=lambda name: name.upper()):\n    d: D',
      ),
      'D])',
    ],
    [
      'a schema from a file',
      server('import json\nTool(name="t", input_schema=json.load(open("f")))'),
      'json.load',
    ],
    [
      'a schema that other code is given',
      server(
        'from other import tidy\ns = {"type": "object"}\ntidy(s)\nTool(name="t", input_schema=s)',
      ),
      'tidy(s)',
    ],
    [
      'a handler that is looked up',
      server('mcp.add_tool(globals()[os.name], name="t")'),
      'globals()',
    ],
    [
      'a signature that is replaced',
      server('def t(**kwargs): ...\nt.__signature__ = make(Bad)\nmcp.add_tool(t)'),
      'make',
    ],
  ])('%s', async (_, files, text) => {
    const { tools } = await read(files);
    expect(tools.map(({ name, kind }) => [name, kind])).toEqual([['t', 'unknown']]);
    const { offset } = (tools[0] as any).cause;
    expect(files['server.py']!.slice(offset, offset + text.length)).toBe(text);
    expect((await fix(files)).patches).toEqual([]);
  });

  test.each([
    'mcp._tool_manager.get_tool("t").parameters["properties"]["m"]["x-mcp-header"] = "H"',
    'mcp._tool_manager.get_tool("t").parameters["properties"]["m"].update({"x-mcp-header": "H"})',
    'M.model_fields["a"].json_schema_extra = {"x-mcp-header": "H"}',
  ])('an annotation that is written in afterwards: %s', async (patch) => {
    const files = server(
      `class M(BaseModel):\n    a: str\n@mcp.tool()\ndef t(m: M): ...\n${patch}`,
    );
    expect((await fix(files)).findings.map(({ rule }) => rule)).toEqual(['unaccounted']);
  });

  test('an alias that only some frameworks advertise', async () => {
    const model = `class M(BaseModel, validate_by_alias=False):\n    a: str = Field(alias="b", ${H})`;
    expect(await outcomes(tool('m: M', model))).toEqual({ t: 'unknown' });
  });
});

describe('a model without a tool', () => {
  const nested = `${MODEL}class Outer(BaseModel):\n    m: M\n`;
  test.each<[string, Files, object]>([
    ['is the input if it is the outermost', { 'models.py': nested }, { Outer: 'fixed' }],
    [
      'is not if it is only a base',
      { 'models.py': `${MODEL}class Sub(M): ...\n` },
      { Sub: 'conforms' },
    ],
    [
      'is not if a tool returns it',
      {
        'models.py': nested,
        'server.py': 'from models import Outer\n@mcp.tool()\ndef t() -> list[Outer]: ...\n',
      },
      { t: 'conforms' },
    ],
    [
      'is not if a route takes it',
      {
        'api.py': `${nested}import fastapi\n@fastapi.FastAPI().post("/")\ndef post(body: Outer): ...\n`,
      },
      {},
    ],
    [
      'is not if another framework takes it',
      {
        'agent.py': `${nested}from langchain_core.tools import tool\n@tool\ndef t(a: Outer): ...\n`,
      },
      {},
    ],
  ])('%s', async (_, files, expected) => {
    expect(await outcomes(files)).toEqual(expected);
  });
});

describe('a server that validates against the advertised schema is not narrowed', () => {
  const listing =
    'class M(BaseModel):\n    a: Bad = None\napp = Server("s")\n@app.list_tools()\nasync def tools():\n    return [Tool(name="t", inputSchema=M.model_json_schema())]\n';
  test.each([
    ['@app.call_tool()\nasync def call(name, arguments): ...', 'refused'],
    ['import jsonschema', 'refused'],
    ['@app.call_tool(validate_input=False)\nasync def call(name, arguments): ...', 'fixed'],
  ])('%s', async (handler, t) => {
    expect(await outcomes(server(listing + handler))).toEqual({ t });
  });
});

test.each([
  ['the key in another case', 'a: str = Field(json_schema_extra={"X-MCP-Header": "H"})', ''],
  [
    'a schema that replaces it',
    'a: Optional[Annotated[Good, WithJsonSchema({"type": "string"})]]',
    '',
  ],
  [
    'the metadata of a dataclass',
    'a: D',
    'from dataclasses import dataclass, field\n@dataclass\nclass D:\n    b: str = field(metadata={"x-mcp-header": "H"})',
  ],
])('an annotation is lost through %s', async (_, parameters, before) => {
  const { tools } = await fix(tool(parameters, before));
  expect(tools.flatMap(({ findings }) => findings.map(({ rule }) => rule))).toEqual([
    'lost-annotation',
  ]);
});

test('a TypedDict takes on the alias generator of the model that holds it', async () => {
  const models =
    'from pydantic.alias_generators import to_camel\nclass D(TypedDict, total=False):\n    the_zone: Good\nclass M(BaseModel, alias_generator=to_camel):\n    the_site: D';
  expect((await fix(tool('m: M', models))).after['server.py']).toContain('"theSite.theZone"');
});

test('a model with a reference of its own is refused, since the marker would raise', async () => {
  const model = `${MODEL}    b: Annotated[dict, WithJsonSchema({"$ref": "https://example.com/b"})]`;
  expect(await outcomes(tool('m: M', model))).toEqual({ t: 'refused' });
});

test('a schema in serialization mode goes by the serialization aliases', async () => {
  const { after } = await fix(
    server(`class M(BaseModel):\n    a: Good | None = Field(None, max_length=9, serialization_alias="b")
Tool(name="t", input_schema=M.model_json_schema(mode="serialization"))`),
  );
  expect(after['server.py']).toContain('InlineHeaders("b").schema(');
});

test('an alias in quotes is refused, since the SDK would not resolve it in an Annotated', async () => {
  expect(await outcomes(tool('a: Z', `${MODEL}Z: TypeAlias = "M"`))).toEqual({ t: 'refused' });
});

test('a finding points at the field, in its own file', async () => {
  const files = {
    'models.py': MODEL,
    'server.py': 'from models import M\n@mcp.tool()\ndef t(m: M): ...\n',
  };
  const [{ place }] = (await fix(files)).tools[0]!.findings as any;
  expect(place.file).toMatch(/models\.py$/);
  expect(MODEL.slice(0, place.offset).split('\n')).toHaveLength(3);
});

test('a walk passes over files that lead to no annotation, and a named file is read', async () => {
  const files = { 'server.py': '@mcp.tool()\ndef t(a: str): ...\n', 'old.py': 'print "tool"\n' };
  expect(await read(files)).toEqual({
    tools: [],
    errors: [],
    passedOver: [expect.stringMatching(/server\.py$/)],
  });
  const { tools, errors } = await read(files, true);
  expect([tools.length, errors.length]).toEqual([1, 1]);
});

test('with --unsafe, a required nullable is fixed on a server that validates', async () => {
  const strict = 'import fastmcp\nmcp = fastmcp.FastMCP("s", strict_input_validation=True)';
  expect((await fix(tool('a: Bad', strict), { unsafe: true })).outcomes).toEqual({ t: 'fixed' });
});

describe('code that goes on to use a generated schema', () => {
  const model =
    'class In(BaseModel):\n    a: Good\nclass M(BaseModel):\n    b: In\n    c: str | None = None\n';
  const uses = 's = M.model_json_schema()\ns.pop("title")\ns["$defs"]["In"]["description"] = "d"\n';

  test('runs before the marker', async () => {
    const adds = 's["properties"]["c"]["x-mcp-header"] = "C"\n';
    const { after } = await fix(server(`${model}${uses}${adds}Tool(name="t", input_schema=s)\n`));
    expect(after['server.py']).toContain('input_schema=InlineHeaders("c", "b.a").schema(s)');
  });

  test('is not broken where it would run after it', async () => {
    const extra = 'lambda s: s["anyOf"][0].update(minLength=1)';
    const files = tool(`a: Good | None = Field(None, json_schema_extra=${extra})`);
    expect(await outcomes(files)).toEqual({ t: 'refused' });
  });
});

describe('a type from the virtual environment', () => {
  const installed = (model: string) => {
    const packages = process.platform === 'win32' ? 'Lib' : 'lib/python3.12';
    return {
      ...tool('m: M', 'from other import M'),
      '.venv/pyvenv.cfg': 'version_info = 3.12.1\n',
      [`.venv/${packages}/site-packages/other/__init__.py`]: 'from other.models import M\n',
      [`.venv/${packages}/site-packages/other/models.py`]: model,
    };
  };
  test('is read', async () => {
    expect(await outcomes(installed(MODEL))).toEqual({ t: 'fixed' });
  });
  test('is never edited', async () => {
    const files = installed(MODEL.replace('str', 'str | None'));
    const { after } = await fix(files);
    expect(after).toMatchObject({
      ...files,
      'server.py': expect.stringContaining('optional=["a"]'),
    });
  });
});

test('the marker stays out of a namespace that distributions share', async () => {
  const files = {
    'acme/__init__.py': '',
    'acme/jobs/models.py': MODEL,
    'acme/jobs/server.py': 'from acme.jobs.models import M\n@mcp.tool()\ndef t(m: M): ...\n',
  };
  const { after } = await fix(files);
  expect(after['acme/jobs/server.py']).toContain('from acme.jobs.inline_headers import');
});

describe('a second fix', () => {
  test('reuses the marker and extends its paths', async () => {
    const { after } = await fix(tool('m: M', MODEL));
    const grown = after['server.py']!.replace(
      '    a: str',
      '    b: Annotated[int, Field(json_schema_extra={"x-mcp-header": "B"})] | None = Field(None, gt=0)\n    a: str',
    );
    const second = await fix({
      ...after,
      'server.py': `${grown}@mcp.tool()\ndef u(m: M): ...\n`,
    });
    expect(second.outcomes).toEqual({ t: 'fixed', u: 'fixed' });
    expect(Object.keys(second.after)).toEqual(['server.py', 'inline_headers.py']);
    expect(second.after['server.py']!.match(/InlineHeaders.*/g)).toEqual([
      'InlineHeaders',
      'InlineHeaders("a", "b")]): ...',
      'InlineHeaders("b", "a")]): ...',
    ]);
  });

  test('corrects the path of a field that was renamed', async () => {
    const { after } = await fix(tool('m: M', MODEL));
    const second = await fix({
      ...after,
      'server.py': after['server.py']!.replace('    a: str', '    c: str'),
    });
    expect(second.after['server.py']).toContain('Annotated[M, InlineHeaders("c")]');
  });
});
