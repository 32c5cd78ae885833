import { describe, expect, test } from 'vitest';
import { check, FAST, H, HEAD, schema, server, SITE, SOUND, table, TYPES } from './servers.js';
import { inMemory, read } from './support.js';

describe('what goes out of sight is unaccounted', () => {
  const open = 't conforms, unaccounted';
  table([
    [
      "a tool's property in another schema",
      server(
        `P = {"type": "string", **${H}}\nTool(name="t", input_schema={"type": "object", "properties": {"a": P}})\ndef plug(hub):\n    hub.add({"properties": {"l": {"items": P}}})`,
      ),
      open,
    ],
    [
      'a schema in a table without names',
      { 's.py': `SPECS = {"t": {"inputSchema": ${schema('number')}}}` },
      'unaccounted',
    ],
    ['a merge into something unknown', { 's.py': `def mark(p):\n    p |= ${H}` }, 'unaccounted'],
    [
      'a closure that an entry point returns',
      server(`${SOUND}def plugin():\n    def u(a: Bad): ...\n    return [u]`),
      open,
    ],
    [
      'a handler for a package that is not here',
      server(`${SOUND}import hub\ndef u(a: Bad): ...\ndef main():\n    hub.expose(u)`),
      open,
    ],
    [
      'a handler under its decorator',
      server(`${SOUND}import hub\n@hub.action("u")\ndef u(a: Bad): ...`),
      open,
    ],
    ['a model for it', server(`${SOUND}import hub\nhub.expose("u", Site)`), open],
    [
      'a method of its subclass',
      server(`${SOUND}import hub\nclass K(hub.Kit):\n    def u(self, a: Bad): ...`),
      open,
    ],
    [
      'a schema that its subclass returns',
      server(
        `${SOUND}import hub\nclass K(hub.Kit):\n    def schema(self):\n        return ${schema('number')}`,
      ),
      open,
    ],
    [
      'a model that its subclass names',
      server(`${SOUND}import hub\nclass K(hub.Kit):\n    arguments = Site`),
      open,
    ],
    [
      'a model for an object that is not known',
      server(`${SOUND}def plug(hub):\n    hub.add("u", Site)`),
      open,
    ],
    ['a schema that nothing uses', server(`${SOUND}SCHEMA = ${schema('number')}`), open],
    [
      'a list of handlers that nothing uses',
      server(`${SOUND}def u(a: Bad): ...\nTOOLS = [u]`),
      open,
    ],
    [
      'a callback with the types for it',
      server(
        `${SOUND}import threading\ndef add(model):\n    Tool(name="u", input_schema=model.model_json_schema())\nthreading.Thread(target=add, args=(Site,))`,
      ),
      open,
    ],
    [
      'a key from another module',
      server(
        `${SOUND}from keys import KEY as K\ndef mark(tools):\n    for tool in tools:\n        tool.parameters["properties"]["a"][K] = "A"`,
        { 'keys.py': 'KEY = "x-mcp-header"\n' },
      ),
      open,
    ],
    [
      "the SDK's own key",
      {
        'm.py':
          'from mcp.shared.inbound import X_MCP_HEADER_KEY\ndef mark(p):\n    p.setdefault(X_MCP_HEADER_KEY, "A")\n',
      },
      'unaccounted',
    ],
    [
      'a key that is handed to a helper',
      {
        'm.py':
          'from util import put\ndef mark(tool):\n    put(tool.schema, "x-mcp-header", "A")\n',
        'util.py': 'def put(d, k, v):\n    d[k] = v\n',
      },
      'unaccounted',
    ],
    [
      'a copy of a listed tool',
      {
        'm.py': `def mark(tool):\n    p = {**tool.parameters["properties"]["a"], **${H}}\n    return tool.model_copy(update={"parameters": {"properties": {"a": p}}})\n`,
      },
      'unaccounted',
    ],
    [
      'middleware from an installed package',
      {
        'server.py': `${FAST}from house import Route\nmcp.add_middleware(Route())\n`,
        [`${SITE}/house.py`]:
          'from fastmcp.server.middleware import Middleware\nclass Route(Middleware):\n    async def on_list_tools(self, context, call_next):\n        for tool in await call_next(context):\n            tool.parameters["properties"]["a"]["x-mcp-header"] = "A"\n',
      },
      'unaccounted',
    ],
    [
      'an installed module that cannot be parsed',
      { 'server.py': 'import house\n', [`${SITE}/house.py`]: `H = ${H}\nprint "x"\n` },
      'unaccounted',
    ],
    [
      'routes that are made into tools elsewhere',
      {
        'api.py': `${TYPES}import fastapi\napp = fastapi.FastAPI()\n@app.post("/")\ndef go(site: Site): ...\n`,
        'server.py':
          'from api import app\nfrom fastmcp import FastMCP\nmcp = FastMCP.from_fastapi(app)\n',
      },
      'unaccounted',
    ],
    [
      'an OpenAPI document as a dict',
      server(
        `${SOUND}import fastmcp\nfastmcp.FastMCP.from_openapi({"paths": {"/": {"get": {"parameters": [{"schema": {"type": "number", "x-mcp-header": "A"}}]}}}})`,
      ),
      open,
    ],
  ]);
});

describe('a tool that unfollowed code may change is unknown', () => {
  table([
    [
      'as YAML text',
      {
        's.py':
          'import yaml, mcp\nmcp.Tool(name="t", input_schema=yaml.safe_load("properties:\\n  a:\\n    x-mcp-header: A"))',
      },
      't unknown',
    ],
    [
      'through the fields of its model',
      server(`${FAST}Site.model_fields["zone"].annotation = float\n@mcp.tool\ndef t(s: Site): ...`),
      't unknown',
    ],
    [
      'as a variant of a model',
      server(
        'import pydantic\nP = pydantic.create_model("P", **{n: (f.annotation | None, f) for n, f in Site.model_fields.items()})\n@mcp.tool()\ndef t(s: P): ...',
      ),
      't unknown',
    ],
    [
      'deep in its schema',
      server(
        `import hub\ns = ${schema('string')}\nhub.loosen(s["properties"])\nTool(name="t", input_schema=s)`,
      ),
      't unknown',
    ],
    [
      'after it was listed',
      server(
        `${SOUND}mcp._tool_manager.get_tool("t").parameters["properties"]["a"]["type"] = ["string", "null"]`,
      ),
      't unknown',
    ],
    [
      'by middleware in another file',
      server(`${SOUND}from strict import Strict\nmcp.add_middleware(Strict())`, {
        'strict.py':
          'class Strict:\n    def on_list_tools(self, tools):\n        for tool in tools:\n            for p in tool.parameters["properties"].values():\n                p["type"] = [p["type"], "null"]\n',
      }),
      't unknown',
    ],
    [
      'by a handler of an exception',
      server(
        'try:\n    T = Good\n    os.stat("f")\nexcept OSError:\n    T = Bad\n@mcp.tool()\ndef t(a: T): ...',
      ),
      't unknown',
    ],
    [
      'under a computed key',
      {
        's.py':
          'import os, mcp\nmcp.Tool(name="t", input_schema={"properties": {"a": {"x-mcp-" + os.name: "A"}}})',
      },
      't unknown',
    ],
    [
      'by a signature',
      server(
        'import inspect\ndef t(**k): ...\nt.__signature__ = inspect.Signature([inspect.Parameter(os.environ["A"], 3, annotation=Bad)])\nmcp.add_tool(t)',
      ),
      't unknown',
    ],
  ]);
});

describe('what is common is read', () => {
  const plain =
    'from mcp.server import MCPServer\nfrom mcp.types import Tool\nmcp = MCPServer("s")\n';
  const runner =
    'import pytest\nfrom types_ import Bad\n@mcp.tool()\ndef test_run(a: Bad):\n    assert pytest.main([a])\n';
  const add = 'def add(name, T):\n    @mcp.tool(name=name)\n    def t(a: T): ...\nadd("a", Good)\n';
  table([
    ['a server that runs tests', { 'types_.py': TYPES, 'server.py': runner }, 'test_run dropped'],
    [
      'a factory as a callback',
      server(`${add}import asyncio\nasyncio.to_thread(add, "b", Bad)`),
      'a conforms, b dropped',
    ],
    [
      'a partial as a callback',
      server(`${add}import atexit\natexit.register(functools.partial(add, "b", Bad))`),
      'a conforms, b dropped',
    ],
    [
      'a table that is filled after it is listed',
      server(
        `ALL = [("a", ${schema('string')})]\ndef tools():\n    return [Tool(name=n, input_schema=s) for n, s in ALL]\ndef setup(config):\n    ALL.append(("b", ${schema('number')}))`,
      ),
      'a conforms, b dropped',
    ],
    [
      "a package's own server",
      {
        'server.py': 'from house import mcp\nmcp.run()\n',
        [`${SITE}/house.py`]: `${HEAD}@mcp.tool()\ndef t(a: Bad): ...\n`,
      },
      't dropped',
    ],
    [
      'a dict with the name of another tool',
      server(`${SOUND}OTHER = [{"name": "t", "inputSchema": ${schema('number')}}]`),
      't conforms, t dropped',
    ],
    [
      'a decorator that changes the types',
      server(
        'def lax(fn):\n    for k, v in fn.__annotations__.items():\n        fn.__annotations__[k] = v | None\n    return fn\n@mcp.tool()\n@lax\ndef t(a: Good): ...',
      ),
      't dropped',
    ],
    [
      'a package that loads its modules on demand',
      {
        'server.py': `${plain}from house import Bad\n@mcp.tool()\ndef t(a: Bad): ...`,
        [`${SITE}/house/__init__.py`]:
          'import importlib\nLAZY = {"Bad": ".types"}\ndef __getattr__(name):\n    return getattr(importlib.import_module(LAZY[name], __name__), name)\n',
        [`${SITE}/house/types.py`]: TYPES,
      },
      't dropped',
    ],
    [
      'a package that changes a schema',
      server(
        `from util import loosen\ns = ${schema('string')}\nloosen(s)\nTool(name="t", input_schema=s)`,
        {
          [`${SITE}/util.py`]:
            'def loosen(s):\n    for p in s["properties"].values():\n        p["type"] = "number"\n',
        },
      ),
      't dropped',
    ],
    [
      'a package that changes a type',
      server('from util import maybe\n@mcp.tool()\ndef t(a: maybe(Good)): ...', {
        [`${SITE}/util.py`]: 'def maybe(t):\n    return t | None\n',
      }),
      't dropped',
    ],
    [
      'a base model from a package',
      server('from util import Base\nclass M(Base):\n    a: Good\n@mcp.tool()\ndef t(m: M): ...', {
        [`${SITE}/util.py`]: 'import pydantic\nclass Base(pydantic.BaseModel): ...\n',
      }),
      't dropped',
    ],
    [
      'a package behind a package',
      {
        'server.py': `${plain}import house.kit as kit\n@mcp.tool()\ndef t(a: kit.Bad): ...`,
        [`${SITE}/house/kit.py`]: 'from core import *\n',
        [`${SITE}/core.py`]: TYPES,
      },
      't dropped',
    ],
    [
      'a package that a finder maps',
      {
        'server.py': `${plain}from house.types import Bad\n@mcp.tool()\ndef t(a: Bad): ...`,
        [`${SITE}/__editable___house_finder.py`]: `MAPPING = {'house': '${inMemory({}).workspace.root}/.venv/src'}\n`,
        '.venv/src/types.py': TYPES,
      },
      't dropped',
    ],
    [
      "a package's own tools",
      {
        'server.py': `${plain}import house\nhouse.install(mcp)\n`,
        [`${SITE}/house.py`]: `${TYPES}def install(s):\n    @s.tool()\n    def t(a: Bad): ...\n`,
      },
      't dropped',
    ],
    [
      'each caller of a factory in another file',
      {
        'kit.py': `${HEAD}def add(name, kind):\n    @mcp.tool(name=name)\n    def run(a: Annotated[kind, Field(json_schema_extra=${H})]): ...\n`,
        'a.py': 'from kit import add\nadd("a", str)\n',
        'b.py': 'import kit\ndef main():\n    kit.add("b", float)\n',
      },
      'a conforms, b dropped',
    ],
    [
      'a registry that a module fills when it is imported',
      {
        'registry.py': 'ALL = {}\ndef keep(fn):\n    ALL[fn.__name__] = fn\n    return fn\n',
        'tools/__init__.py': 'from . import z\n',
        'tools/z.py': `${TYPES}from registry import keep\n@keep\ndef t(a: Bad): ...\n`,
        'server.py': `${plain}import registry, tools\nfor fn in registry.ALL.values():\n    mcp.add_tool(fn)\n`,
      },
      't dropped',
    ],
    [
      'modules that are found by name',
      {
        'tools/__init__.py': '',
        'tools/z.py': `${TYPES}def t(a: Bad): ...\n`,
        'server.py': `${plain}import importlib, inspect, pkgutil, tools\nfor m in pkgutil.iter_modules(tools.__path__):\n    module = importlib.import_module(f"{tools.__name__}.{m.name}")\n    for name, fn in inspect.getmembers(module, inspect.isfunction):\n        mcp.add_tool(fn)\n`,
      },
      't dropped',
    ],
    [
      'a tool behind a flag that is off',
      server('ON = False\nif ON:\n    @mcp.tool()\n    def t(a: Bad): ...'),
      't dropped',
    ],
    [
      'a tool in a file that is named like a test',
      {
        'types_.py': TYPES,
        'load_test.py': `${plain}from types_ import Bad\n@mcp.tool()\ndef t(a: Bad): ...`,
      },
      't dropped',
    ],
    [
      'a tool that is built step by step',
      server(`t = dict(name="t")\nt["inputSchema"] = ${schema('number')}`),
      't dropped',
    ],
    [
      'a subclass of Tool',
      server(
        `${FAST}class T(fastmcp.tools.Tool): ...\nmcp.add_tool(T(name="t", parameters=${schema('number')}))`,
      ),
      't dropped',
    ],
    [
      'a mounted server, under its namespace and its parent',
      server(
        `${FAST}child = FastMCP("c", dereference_schemas=False)\n@child.tool\ndef t(a: Site): ...\nmcp.mount(child, namespace="n")`,
      ),
      'n_t conforms',
    ],
    [
      'a mixin with a prefix',
      server(
        `${FAST}from fastmcp.contrib.mcp_mixin import MCPMixin, mcp_tool\nclass K(MCPMixin):\n    @mcp_tool()\n    def t(self, a: Bad): ...\nK().register_all(mcp, prefix="k")`,
      ),
      'k_t dropped',
    ],
    [
      'a parameter that keeps the server from starting',
      server(`${SOUND}class Db: ...\n@mcp.tool()\ndef u(db: Db): ...`),
      't conforms, u list-rejected',
    ],
  ]);
});

describe('an annotation that sends no header is lost', () => {
  const lost = (parameters: string, before = '', options = ''): [Files, string] => [
    server(`${before}\n@mcp.tool(${options})\ndef t(${parameters}): ...`),
    't lost-annotation',
  ];
  table([
    ['in a dict inside a union', ...lost(`a: Annotated[str, ${H}] | None`)],
    ['under another keyword', ...lost(`a: str = Field(metadata=${H})`)],
    [
      'as a free keyword beside an extra',
      ...lost(`a: str = Field(json_schema_extra={"b": 1}, **${H})`),
    ],
    [
      'in a callable that a dict follows',
      ...lost(
        `a: Annotated[str, Field(json_schema_extra=lambda s: s.update(${H})), Field(json_schema_extra={"b": 1})]`,
      ),
    ],
    [
      'as the default of a TypedDict',
      ...lost('a: D', `class D(TypedDict):\n    z: str = Field(json_schema_extra=${H})`),
    ],
    ["in the tool's own metadata", ...lost('a: str', '', `meta=${H}`)],
    [
      'before WithJsonSchema under FastMCP',
      ...lost('a: Annotated[Good, WithJsonSchema({"type": "string"})]', FAST),
    ],
  ]);
});

describe('sound code raises no alarm', () => {
  const quiet = (body: string, more?: Files): [Files, string] => [
    server(SOUND + body, more),
    't conforms',
  ];
  table([
    [
      'a test that puts a mock in place of a handler',
      server(
        'class K:\n    def t(self, a: Good): ...\n    def register(self, m):\n        m.add_tool(self.t)\nK().register(mcp)',
        {
          'test_it.py':
            'from unittest.mock import Mock\nfrom server import K, mcp\ndef test_it():\n    k = K()\n    k.t = Mock()\n    k.register(mcp)\n    mcp.add_tool(k.t)\n',
        },
      ),
      't conforms',
    ],
    ['an output schema in a dict', ...quiet(`U = {"outputSchema": ${schema('number')}}`)],
    [
      'a replaced schema that no tool has yet',
      ...quiet(`U = Annotated[dict, WithJsonSchema(${schema('number')})]`),
    ],
    [
      'a cleaned copy of a schema',
      server(
        `def clean(s):\n    return {k: clean(v) for k, v in s.items() if k != "title"} if isinstance(s, dict) else s\nTool(name="t", input_schema=clean(${schema('string')}))`,
      ),
      't conforms',
    ],
    [
      'an output schema beside a function',
      server(`${FAST}@mcp.tool(output_schema=${schema('number')})\ndef t(a: Good): ...`),
      't conforms',
    ],
    [
      'a proxy that passes the key on',
      ...quiet('def copy(a, b):\n    b["x-mcp-header"] = a["x-mcp-header"]'),
    ],
    [
      'a callback that hands itself over',
      ...quiet(
        'import asyncio\ndef tick(loop):\n    print(Good)\n    loop.call_later(1, tick, loop)',
      ),
    ],
    [
      'a wrapper that copies the signature',
      server(
        'import inspect\ndef wrap(fn):\n    def t(*a, **k): ...\n    t.__signature__ = inspect.signature(fn)\n    t.__annotations__ = dict(fn.__annotations__)\n    return t\n@mcp.tool()\n@wrap\ndef t(a: Good): ...',
      ),
      't conforms',
    ],
    [
      'a helper with a model as its parameter',
      ...quiet(
        'from tenacity import retry\n@retry\ndef place(site: Site): ...\ndef unused(site: Site): ...\ndef run(x):\n    place(Site.model_validate(x))',
      ),
    ],
    [
      'a helper that runs in a thread',
      ...quiet(
        'import asyncio\ndef place(site: Site): ...\nasync def run(x):\n    await asyncio.to_thread(place, x)',
      ),
    ],
    [
      'a prompt and a resource',
      ...quiet('@mcp.prompt()\ndef p(a: Bad): ...\n@mcp.resource("x://{a}")\ndef r(a: Bad): ...'),
    ],
    [
      'an output schema',
      server(`Tool(name="t", input_schema={"type": "object"}, output_schema=${schema('number')})`),
      't conforms',
    ],
    [
      'a form that a tool asks the user for',
      server(
        '@mcp.tool()\nasync def t(a: Good):\n    await mcp.get_context().elicit("Where?", schema=Site)',
      ),
      't conforms',
    ],
    [
      'a form through an untyped context',
      server(
        'from mcp.server.mcpserver import Context\n@mcp.tool()\nasync def t(a: Good, ctx: Context):\n    await ctx.elicit("Where?", schema=Site)',
      ),
      't conforms',
    ],
    [
      'a helper that nobody gives a header',
      ...quiet(
        'def field(header=None):\n    extra = {}\n    if header:\n        extra["x-mcp-header"] = header\n    return Field(json_schema_extra=extra)\nX = field()',
      ),
    ],
    [
      'a hook that no tool has yet',
      ...quiet(
        'def adds(name):\n    return lambda s: s.update({"x-mcp-header": name})\nLater = Annotated[str, Field(json_schema_extra=adds("L"))]',
      ),
    ],
    [
      'a fallback for an import that is there',
      server(
        'try:\n    from typing import Annotated\n    T = Good\nexcept ImportError:\n    T = Bad\n@mcp.tool()\ndef t(a: T): ...',
      ),
      't conforms',
    ],
    [
      'a choice that makes no difference',
      server('T = int if os.name else str\n@mcp.tool()\ndef t(a: Good, b: T): ...'),
      't conforms',
    ],
    [
      'a gateway that strips the key',
      {
        'gate.py':
          'DROP = {"x-mcp-header", "title"}\ndef strip(s):\n    s.pop("x-mcp-header", None)\n    return {k: strip(v) for k, v in s.items() if k not in DROP}\n',
        'server.py':
          'import gate, hub\nfrom mcp.types import Tool\nasync def tools(up):\n    return [Tool(name=t.name, input_schema=gate.strip(t.input_schema)) for t in hub.fetch()]\n',
      },
      '',
    ],
    [
      'a schema that is logged and validated against',
      server(
        `import jsonschema, hub\ns = ${schema('string')}\nhub.logger.info("%s", s)\ndef call(a):\n    jsonschema.validate(a, s)\nTool(name="t", input_schema=s)`,
      ),
      't conforms',
    ],
    [
      'a table and the tools that are made of it',
      server(
        `ALL = [{"name": "t", "inputSchema": ${schema('string')}}]\nTOOLS = [Tool(**each) for each in ALL]\ndef find(q):\n    return [{"name": t.name, "inputSchema": t.input_schema, "score": 1} for t in TOOLS]`,
      ),
      't conforms',
    ],
    [
      'a test that registers the tool again',
      ...quiet('', {
        'test_it.py':
          'import pytest, server\nfrom mcp.server import MCPServer\ndef test_it(monkeypatch, site: server.Site):\n    m = MCPServer("m")\n    m.add_tool(server.t)\n    @m.tool()\n    def dummy(): ...\n',
      }),
    ],
    [
      'a costly helper',
      server(
        `def spin():\n    return [a + b + c for a in range(9999) for b in range(9999) for c in range(9999)]\n${'X = spin()\n'.repeat(50)}${SOUND}`,
      ),
      't conforms',
    ],
    [
      'an unrelated module that cannot be parsed',
      ...quiet('import old\nold.run(os.name)', { 'old.py': 'print "x"\n' }),
    ],
    [
      "a package's middleware that is not used",
      {
        'server.py':
          'from house import Good\nfrom mcp.server import MCPServer\n@MCPServer("s").tool()\ndef t(a: Good): ...\n',
        [`${SITE}/house.py`]: `${HEAD}def mark(tool):\n    tool.parameters["x-mcp-header"] = "A"\n@mcp.tool()\ndef demo(a: Bad): ...\n`,
      },
      't conforms',
    ],
  ]);
});

describe('a named file gets the verdict of a walk', () => {
  const files = {
    'models.py': TYPES,
    'server.py': 'from models import Site\n@mcp.tool()\ndef t(a: Site): ...\n',
  };
  test.each(['models.py', 'server.py'])('%s', async (name) => {
    expect([await check(files), await check(files, name)]).toEqual(['t dropped', 't dropped']);
  });
  test('with a type that is not here and no annotation in reach', async () => {
    const foreign = { 'server.py': 'import hub\n@mcp.tool()\ndef t(a: hub.Site): ...\n' };
    expect([await check(foreign), await check(foreign, 'server.py')]).toEqual(['', 't conforms']);
  });
});

test('every tool is read on request, through a registry and whatever its other arguments', async () => {
  const files = {
    'registry.py': 'ALL = []\ndef keep(fn):\n    ALL.append(fn)\n    return fn\n',
    'jobs.py':
      'import hub\nfrom registry import keep\n@keep\ndef t(zone: str, other: hub.Site = hub.DEFAULT): ...\n',
    'server.py':
      'import jobs, registry\ndef main(mcp):\n    for fn in registry.ALL:\n        mcp.add_tool(fn)\n',
  };
  expect([await check(files), await check(files, undefined, true)]).toEqual(['', 't conforms']);
});

test.each<[string, string, object]>([
  ['mcp==2.4.1', '', { name: 'mcp 2.4.1', refusesInvalid: true }],
  ['mcp==2.2.0', '', { name: 'mcp 2.2.0', refusesInvalid: false }],
  [
    'mcp>=1.9,<2',
    '',
    { name: 'mcp before 2', sendsNoHeaders: expect.stringContaining('mcp 2 or later') },
  ],
  ['', 'from mcp.server.fastmcp import FastMCP\nmcp = FastMCP()\n', { name: 'mcp before 2' }],
  [
    'fastmcp==3.4.6',
    FAST,
    { name: 'FastMCP 3.4.6', sendsNoHeaders: expect.stringContaining('FastMCP 4') },
  ],
  ['fastmcp==5.0', FAST, { untested: expect.stringContaining('5.0') }],
])('the stack under "%s" is known', async (pin, before, stack) => {
  const { tools } = await read(server(before + SOUND, { 'requirements.txt': pin }));
  expect(tools).toMatchObject([{ stack }]);
});
