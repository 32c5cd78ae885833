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

/** Packages whose own types carry no annotation, so that their source is never needed. */
const WELL_KNOWN = words(`
  aiohttp annotated_types anyio boto3 botocore bson click dateutil dotenv fastapi fastmcp httpx
  httpx2 loguru mcp mcp_header_fix mcp_types numpy pandas PIL pydantic pydantic_core pydantic_extra_types
  pydantic_settings pytest requests rich sqlalchemy starlette structlog typer typing_extensions
  uvicorn yaml
`);

/** Frameworks that have a `tool` decorator of their own, which has nothing to do with MCP. */
export const OTHER_FRAMEWORKS = words(`
  agents agno autogen crewai langchain langchain_core llama_index pydantic_ai smolagents strands
`);

export function isKnownLibrary(name: string): boolean {
  return STANDARD_LIBRARY.has(name) || WELL_KNOWN.has(name);
}

/** Text that registers a tool by itself: `.tool(`, `@tool`, `add_tool(`, `Tool(`, `tools=[`. */
export const REGISTERS =
  /\.tool[(\r\n]|@[\w.]*tool\b|\b(?:add_)?tool\(|Tool(?:\.from_function)?\(|\btools=\[|input_?[sS]chema["']?\s*[=:]/;

export function isTest(file: string): boolean {
  return /[\\/](?:test_[^\\/]*|[^\\/]*_test|conftest)\.py$/.test(file);
}

/** The annotation, or a misspelling of it that deserves a warning. */
export const MENTION = /x[-_]mcp[-_]header/i;
