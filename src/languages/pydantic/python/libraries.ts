function words(text: string): ReadonlySet<string> {
  return new Set(text.trim().split(/\s+/));
}

export const STANDARD_LIBRARY = words(`
  __future__ annotationlib abc argparse array ast asyncio atexit base64 bdb binascii bisect
  builtins bz2 cProfile calendar cmath cmd code codecs codeop collections colorsys compileall
  concurrent configparser contextlib contextvars copy copyreg csv ctypes curses dataclasses
  datetime dbm decimal difflib dis doctest email encodings ensurepip enum errno faulthandler
  fcntl filecmp fileinput fnmatch fractions ftplib functools gc getopt getpass gettext glob
  graphlib grp gzip hashlib heapq hmac html http imaplib importlib inspect io ipaddress
  itertools json keyword linecache locale logging lzma mailbox marshal math mimetypes mmap
  modulefinder msvcrt multiprocessing netrc numbers operator optparse os pathlib pdb pickle
  pickletools pkgutil platform plistlib poplib posix pprint profile pstats pty pwd py_compile
  pyclbr pydoc queue quopri random re readline reprlib resource rlcompleter runpy sched secrets
  select selectors shelve shlex shutil signal site smtplib socket socketserver sqlite3 ssl stat
  statistics string stringprep struct subprocess symtable sys sysconfig syslog tarfile tempfile
  termios textwrap threading time timeit tkinter token tokenize tomllib trace traceback
  tracemalloc tty turtle types typing unicodedata unittest urllib uuid venv warnings wave
  weakref webbrowser winreg winsound wsgiref xml xmlrpc zipapp zipfile zipimport zlib zoneinfo
`);

/** What every server that is read here has installed. */
const FRAMEWORKS = words(`
  annotated_types fastmcp mcp mcp_header_fix mcp_types pydantic pydantic_core typing_extensions
`);

/** Frameworks that have a `tool` decorator of their own, which has nothing to do with MCP. */
export const OTHER_FRAMEWORKS = words(`
  agents agno autogen crewai langchain langchain_core llama_index pydantic_ai smolagents strands
`);

/** Packages that neither write an annotation nor change a schema, so their source is never needed. */
const WELL_KNOWN = words(`
  PIL aiohttp anthropic anyio attr attrs authlib beartype boto3 botocore bs4 bson cachetools click
  cryptography dateutil django dotenv fastapi fastjsonschema flask httpx httpx2 importlib_metadata
  inline_snapshot instructor jinja2 jsonschema jwt key_value keyring langgraph litellm loguru lxml
  matplotlib numpy oauthlib openai opentelemetry orjson packaging pandas pydantic_extra_types
  pydantic_settings pygments pytest redis requests rich scipy sentry_sdk sklearn sqlalchemy
  starlette structlog sympy torch transformers typer urllib3 uvicorn wrapt yaml
`);

export function isAlwaysThere(name: string): boolean {
  return STANDARD_LIBRARY.has(name) || FRAMEWORKS.has(name);
}

export function isKnownLibrary(name: string): boolean {
  return isAlwaysThere(name) || WELL_KNOWN.has(name) || OTHER_FRAMEWORKS.has(name);
}

/** Text that registers a tool by itself: `.tool(`, `@tool`, `add_tool(`, `Tool(`, `tools=[`. */
export const REGISTERS =
  /\.tool[(\r\n]|@[\w.]*tool\b|\b(?:add_)?tool\(|Tool(?:\.from_(?:function|tool))?\(|\btools=[[\w]|input_?[sS]chema["']?\]?\s*[=:]|\.(?:register_(?:all|tools)|from_(?:fastapi|openapi)|import_server|add_(?:provider|transform|tool_transformation))\(|\bproviders=\[|\btransforms=\[\s*(?:Namespace|ToolT)|(?:FastApiMCP|FileSystemProvider)\(|\.mount\((?!\s*f?["'](?:https?:|\/))/;

export function isTest(file: string): boolean {
  return /[\\/](?:test_[^\\/]*|[^\\/]*_test|conftest)\.py$/.test(file);
}
