"""A server whose tool clients drop: one annotation is nested, and one is nullable."""

from typing import Annotated

from mcp.server import MCPServer
from pydantic import BaseModel, Field

mcp = MCPServer("jobs")


class Site(BaseModel):
    zone: str = Field(json_schema_extra={"x-mcp-header": "Zone"})
    spot: bool = False


@mcp.tool()
def place_job(
    site: Site,
    pool: Annotated[
        str | None,
        Field(json_schema_extra={"x-mcp-header": "Pool"}),
    ] = None,
) -> str:
    """Place a job at a site."""
    return f"placed in {site.zone}, pool {pool or 'default'}"


if __name__ == "__main__":
    mcp.run()
