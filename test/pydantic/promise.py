"""Say of each server whether the official client keeps its tools and sends a header to `probe`.

Standard input is a JSON list of folders. Standard output is a JSON list of booleans.
"""

import contextlib
import importlib
import json
import logging
import site
import sys
import warnings

import anyio
import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.server.mcpserver.exceptions import InvalidSignature


async def sends_header(server):
    app = (getattr(server, "http_app", None) or server.streamable_http_app)(json_response=True)
    sent = []

    async def record(request):
        sent.append(request.headers.get("mcp-param-zone"))

    http = httpx2.AsyncClient(
        transport=httpx2.ASGITransport(app=app), event_hooks={"request": [record]}, trust_env=False
    )
    transport = streamable_http_client("http://127.0.0.1:8000/mcp", http_client=http)
    async with app.router.lifespan_context(app), http, Client(transport) as client:
        if "probe" not in [tool.name for tool in (await client.list_tools()).tools]:
            return False
        await client.call_tool("probe", {"zone": "eu"})
        return "eu" in sent


def works(folder):
    path = list(sys.path)
    sys.path.insert(0, folder)
    site.addsitedir(f"{folder}/.venv/lib/python3.12/site-packages")
    try:
        return anyio.run(sends_header, importlib.import_module("server").mcp)
    except InvalidSignature:
        return False
    finally:
        sys.path[:] = path
        for name, module in list(sys.modules.items()):
            if folder in str(vars(module).get("__file__")):
                del sys.modules[name]


logging.disable(logging.CRITICAL)
warnings.simplefilter("ignore")
with contextlib.redirect_stdout(sys.stderr):
    answers = [works(folder) for folder in json.load(sys.stdin)]
print(json.dumps(answers))
