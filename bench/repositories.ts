const ANNOTATED = 5;
const PER_FOLDER = 40;

export type Files = Record<string, string>;

export const times = (count: number, text: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => text(index)).join('\n');

/** Modules of about 6 KB that import each other. Five register a tool that is dropped. */
export function pythonRepository(count: number): Files {
  const name = (index: number): string =>
    `app/part${Math.floor(index / PER_FOLDER)}/module${index}`;
  const files: Files = {
    'app/__init__.py': '',
    'app/server.py': 'from mcp.server import MCPServer\n\nmcp = MCPServer("bench")\n',
  };
  for (let index = 0; index < count; index++) {
    const functions = times(
      28,
      (each) => `
def pick${each}(value: dict[str, Any], limit: int = ${each}) -> str:
    """Keep the entries that have a value."""
    entries = [entry for entry in value.items() if entry[1]]
    return json.dumps(entries[:limit])
`,
    );
    const head =
      index < ANNOTATED
        ? `from pydantic import BaseModel, Field

from app.server import mcp


class Site(BaseModel):
    zone: str | None = Field(None, json_schema_extra={"x-mcp-header": "Zone"})


@mcp.tool()
def tool_${index}(site: Site) -> str:
    return ""
`
        : `from ${name(ANNOTATED + ((index * 7) % (count - ANNOTATED))).replaceAll('/', '.')} import pick0 as other\n`;
    files[`${name(index).replace(/module\d+$/, '__init__')}.py`] = '';
    files[`${name(index)}.py`] = `import json\nfrom typing import Any\n\n${head}\n${functions}`;
  }
  return files;
}
