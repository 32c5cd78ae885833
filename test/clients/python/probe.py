"""The probe for the official Python client. ../probes.ts describes its input and output."""

import asyncio
import json
import logging
import sys
from typing import Any

from mcp import Client, MCPError
from pydantic import ValidationError


async def probe(url: str, arguments: dict[str, Any]) -> str:
    async with Client(url) as client:
        try:
            tools = (await client.list_tools()).tools
        except (MCPError, ValidationError):
            return "rejected"
        if not tools:
            return "dropped"
        await client.call_tool(tools[0].name, arguments)
        return "kept"


async def main() -> None:
    for job in json.load(sys.stdin.buffer):
        print(await probe(job["url"], job["arguments"]))


logging.disable(logging.WARNING)
asyncio.run(main())
