import { dice } from './programs.js';
import type { Files } from './support.js';

export const SITE_PACKAGES = '.venv/lib/python3.12/site-packages';

export type Fault = 'none' | 'name' | 'type' | 'lost';

const HEAD = `import asyncio, functools, importlib, inspect, itertools, sys
from typing import Annotated
from pydantic import BaseModel, Field
`;

const indent = (text: string) => text.replace(/^(?=.)/gm, '    ');

/** Ways to make the type `Zone`, given the source of its type and of its extra. */
const ALIASES: Record<string, (type: string, extra: string) => string> = {
  alias: (type, extra) => `Zone = Annotated[${type}, Field(json_schema_extra=${extra})]`,
  factory: (type, extra) =>
    `def routed(kind):\n    return Annotated[kind, Field(json_schema_extra=${extra})]\nZone = routed(${type})`,
  hook: (type, extra) =>
    `def mark(schema):\n    schema.update(${extra})\nZone = Annotated[${type}, Field(json_schema_extra=mark)]`,
  'named key': (type, extra) =>
    `KEY = "x-mcp-header"\nextra = {}\nextra[KEY] = ${extra.slice(extra.indexOf(':') + 1, -1)}\nZone = Annotated[${type}, Field(json_schema_extra=extra)]`,
  'joined key': (type, extra) =>
    `Zone = Annotated[${type}, Field(json_schema_extra=${extra.replace('mcp-header', 'mcp-" + "header')})]`,
  'class attribute': (type, extra) =>
    `class Routing:\n    extra = ${extra}\n    @classmethod\n    def field(cls):\n        return Field(json_schema_extra=cls.extra)\nZone = Annotated[${type}, Routing.field()]`,
  table: (type, extra) =>
    `KINDS = {"zone": Annotated[${type}, Field(json_schema_extra=${extra})], "other": int}\nZone = KINDS["zone"]`,
};

const HANDLER = (name: string, type = 'Zone') =>
  `def ${name}(zone: ${type}) -> str:\n    return ""`;

/**
 * Ways to register the tool `probe` on `mcp`. Each also registers `sound` with the type `Sound`,
 * where the way is a shared one, so that one good use of it cannot hide a bad one.
 */
const REGISTRATIONS: Record<string, string> = {
  decorator: `@mcp.tool()\n${HANDLER('probe')}`,
  wrapper: `def timed(fn):
    @functools.wraps(fn)
    def wrapper(*args, **kwargs):
        return fn(*args, **kwargs)
    return wrapper
@mcp.tool()
@timed
${HANDLER('probe')}`,
  'own decorator': `def expose(name):
    def add(fn):
        mcp.tool(name=name)(fn)
        return fn
    return add
@expose("probe")
${HANDLER('run')}`,
  factory: `def make(kind):\n${indent(HANDLER('handler', 'kind'))}
    return handler
mcp.tool(name="sound")(make(Sound))
mcp.tool(name="probe")(make(Zone))`,
  loop: `for name, kind in {"sound": Sound, "probe": Zone}.items():
    @mcp.tool(name=name)\n${indent(HANDLER('handler', 'kind'))}`,
  callbacks: `def later(name, kind):
    def start():
        @mcp.tool(name=name)\n${indent(indent(HANDLER('handler', 'kind')))}
    return start
async def boot():
    loop = asyncio.get_running_loop()
    for name, kind in [("sound", Sound), ("probe", Zone)]:
        loop.call_soon(later(name, kind))
    await asyncio.sleep(0)
asyncio.run(boot())`,
  generator: `def handlers():\n${indent(HANDLER('probe'))}
    yield probe
for fn in itertools.chain(handlers(), []):
    mcp.tool()(fn)`,
  registry: `ALL = []
def keep(fn):
    ALL.append(fn)
    return fn
@keep
${HANDLER('probe')}
for fn in ALL:
    mcp.tool()(fn)`,
  subclasses: `class Endpoint:
    def attach(self, server):
        server.tool(name=type(self).__name__.lower())(self.run)
class Probe(Endpoint):
    def run(self, zone: Zone) -> str:
        return ""
class Other(Endpoint):
    def run(self, zone: Sound) -> str:
        return ""
for each in Endpoint.__subclasses__():
    each().attach(mcp)`,
  members: `def marked(fn):
    fn._is_tool = True
    return fn
class Service:
    @marked
    def probe(self, zone: Zone) -> str:
        return ""
    def helper(self, zone: float) -> None: ...
for _, method in inspect.getmembers(Service(), inspect.ismethod):
    if getattr(method, "_is_tool", False):
        mcp.tool()(method)`,
  condition: `if sys.platform != "nowhere":\n    @mcp.tool()\n${indent(HANDLER('probe'))}`,
  except: `try:
    importlib.import_module("not_installed")
except ImportError:\n    @mcp.tool()\n${indent(HANDLER('probe'))}`,
  'chosen handler': `${HANDLER('first', 'Sound')}\n${HANDLER('second')}
mcp.tool(name="probe")(first if len(sys.path) == 0 else second)`,
  'entry point': `def setup(server):\n    @server.tool()\n${indent(HANDLER('probe'))}
def main():
    setup(mcp)
main()`,
  annotations: `def probe(zone) -> str:\n    return ""\nprobe.__annotations__["zone"] = Zone\nmcp.tool()(probe)`,
  'package that registers': `from house.serving import offer\n${HANDLER('probe')}\noffer(mcp, probe)`,
  'package that wraps': `from plain import traced\n@mcp.tool()\n@traced\n${HANDLER('probe')}`,
};

const FASTMCP_REGISTRATIONS: Record<string, string> = {
  standalone: `from fastmcp.tools import tool\n@tool\n${HANDLER('probe')}\nmcp.add_tool(probe)`,
  mixin: `from fastmcp.contrib.mcp_mixin import MCPMixin, mcp_tool
class Tools(MCPMixin):
    @mcp_tool(name="probe")
    def run(self, zone: Zone) -> str:
        return ""
Tools().register_all(mcp)`,
  mounted: `child = Server("child")\n@child.tool(name="inner")\n${HANDLER('run')}
mcp.mount(child, tool_names={"inner": "probe"})`,
  derived: `from fastmcp.tools import Tool\n${HANDLER('run')}
mcp.add_tool(Tool.from_tool(Tool.from_function(run), name="probe"))`,
};

/** Ways that are not followed. A fault in one must not pass, but a sound one need not either. */
const UNFOLLOWED: Record<string, string> = {
  reduce: `def add(_, kind):\n    @mcp.tool()\n${indent(HANDLER('probe', 'kind'))}
functools.reduce(add, [Zone], None)`,
  'looked up': `${HANDLER('probe')}\nmcp.tool()(eval("probe"))`,
  product: `for kind, _ in itertools.product([Zone], [1]):\n    @mcp.tool()\n${indent(HANDLER('probe', 'kind'))}`,
};

const PACKAGES: Files = {
  'house/__init__.py': '',
  'house/serving.py':
    'import mcp\ndef offer(server, *fns):\n    for fn in fns:\n        server.tool()(fn)\n',
  'plain.py': `import functools
def traced(fn):
    @functools.wraps(fn)
    def inner(*args, **kwargs):
        return fn(*args, **kwargs)
    return inner
`,
};

/** A server whose tool `probe` is meant to send its `zone` in a header. */
export function promiseProgram(seed: number, index: number) {
  const { pick, roll } = dice(seed * 1000 + index);
  const ways = Object.entries({ ...REGISTRATIONS, ...FASTMCP_REGISTRATIONS, ...UNFOLLOWED });
  const [way, registration] = ways[(index >> 1) % ways.length]!;
  const isFastMcp = way in FASTMCP_REGISTRATIONS || roll(2) === 0;
  const fault: Fault = index % 2 === 0 ? 'none' : pick<Fault>('name', 'type', 'type', 'lost');
  const alias = pick(...Object.keys(ALIASES));
  const home = pick('server', 'module', 'package', 'editable');

  const extra = `{"x-mcp-header": "${fault === 'name' ? 'The Zone' : 'Zone'}"}`;
  const type = fault === 'type' ? pick('str | None', 'float', 'list[str]') : 'str';
  const zone = fault === 'lost' ? `Zone = Annotated[str, ${extra}]` : ALIASES[alias]!(type, extra);
  const shared = `${zone}\nSound = Annotated[str, Field(json_schema_extra={"x-mcp-header": "Sound"})]\n`;
  const module = { module: 'routing', package: 'house.routing', editable: 'linked' }[home];

  const files: Files = {
    'server.py': `${HEAD}from ${isFastMcp ? 'fastmcp import FastMCP' : 'mcp.server import MCPServer'} as Server
${module ? `from ${module} import Sound, Zone` : shared}
mcp = Server("s")
${registration}
`,
  };
  const installed = { ...PACKAGES };
  if (home === 'module') files['routing.py'] = HEAD + shared;
  if (home === 'package') installed['house/routing.py'] = HEAD + shared;
  if (home === 'editable') {
    installed['linked.pth'] = '../../../src\n';
    files['.venv/src/linked.py'] = HEAD + shared;
  }
  for (const [name, text] of Object.entries(installed)) files[`${SITE_PACKAGES}/${name}`] = text;
  const label = `${way}, ${alias} in ${home}, fault: ${fault}, ${isFastMcp ? 'FastMCP' : 'MCPServer'}`;
  return { files, fault, label, isFollowed: !(way in UNFOLLOWED) };
}
