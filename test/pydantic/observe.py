"""Report what the SDK's own client sees of some servers.

Standard input is a JSON list of {folder, module, models, calls, lenient}. Standard output is a
JSON list of {tools, kept, calls}, or of {error}. The servers run in this process, behind
Streamable HTTP with no socket.
"""

import contextlib
import importlib
import json
import logging
import sys
import traceback
import warnings
from unittest import mock

import anyio
import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client


async def talk(server, calls):
    make_app = getattr(server, "http_app", None) or server.streamable_http_app
    app = make_app(json_response=True)
    exchanges = []

    async def record(response):
        await response.aread()
        exchanges.append(response)

    def last(method):
        return next(r for r in reversed(exchanges) if r.request.headers.get("mcp-method") == method)

    async def call(client, spec):
        result = await client.call_tool(spec["tool"], spec["arguments"])
        sent = last("tools/call").request.headers.items()
        return {
            "ok": not result.is_error,
            "result": "".join(block.text for block in result.content),
            "headers": {name: value for name, value in sent if name.startswith("mcp-param-")},
        }

    http = httpx2.AsyncClient(
        transport=httpx2.ASGITransport(app=app), event_hooks={"response": [record]}, trust_env=False
    )
    transport = streamable_http_client("http://127.0.0.1:8000/mcp", http_client=http)
    async with app.router.lifespan_context(app), http, Client(transport) as client:
        kept = [tool.name for tool in (await client.list_tools()).tools]
        tools = last("tools/list").json()["result"]["tools"]
        return {"tools": tools, "kept": kept, "calls": [await call(client, c) for c in calls]}


def observe(job):
    module = importlib.import_module(job.get("module", "server"))
    if "models" not in job:
        return anyio.run(talk, module.mcp, job.get("calls", []))
    schemas = {name: getattr(module, name).model_json_schema() for name in job["models"]}
    return {"tools": [{"name": n, "inputSchema": s} for n, s in schemas.items()], "calls": []}


def isolated(job):
    folder = job["folder"]
    # The SDK refuses to register a tool that clients would drop, and the tests need to see those.
    check = "mcp.server.mcpserver.tools.base.find_invalid_x_mcp_header"
    lenient = mock.patch(check, return_value=None) if job.get("lenient") else contextlib.nullcontext()
    sys.path.insert(0, folder)
    try:
        with lenient:
            return observe(job)
    except Exception:
        return {"error": traceback.format_exc()}
    finally:
        own = [
            name
            for name, module in sys.modules.items()
            if folder in str(vars(module).get("__file__") or vars(module).get("__path__"))
        ]
        for name in own:
            del sys.modules[name]
        sys.path.remove(folder)


sys.dont_write_bytecode = True
logging.disable(logging.CRITICAL)
warnings.simplefilter("ignore")
with contextlib.redirect_stdout(sys.stderr):
    reports = [isolated(job) for job in json.load(sys.stdin)]
print(json.dumps(reports))
