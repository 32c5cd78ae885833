import { expect, onTestFinished } from 'vitest';
import { project } from '../support/project.js';
import { startEditor } from './editor.js';

export const H = 'x-mcp-header';

export const toolJson = (properties: object, name = 'search') =>
  `${JSON.stringify({ name, inputSchema: { type: 'object', properties } }, null, 2)}\n`;
export const NULLABLE = { type: ['string', 'null'], [H]: 'Region' };

export const zodServer = (shapes: Record<string, string>, head = '') =>
  [
    "import { McpServer } from '@modelcontextprotocol/server';",
    "import { z } from 'zod';",
    head,
    "const server = new McpServer({ name: 's', version: '1' });",
    ...Object.entries(shapes).map(
      ([name, shape]) =>
        `server.registerTool('${name}', { inputSchema: z.object({ ${shape} }) }, () => ({ content: [] }));`,
    ),
    '',
  ].join('\n');
export const ZOD_NULLISH = `z.string().meta({ '${H}': 'Region' }).nullish()`;

export const PYTHON_NESTED = `from typing import Annotated

from mcp.server.mcpserver import MCPServer
from pydantic import BaseModel, Field

mcp = MCPServer("s")


class Site(BaseModel):
    zone: Annotated[str, Field(json_schema_extra={"${H}": "Zone"})]


@mcp.tool()
def place(site: Site) -> str:
    return site.zone
`;

/** A folder with these files, open in an editor. The test fails if the server logs or ends badly. */
export async function edit(
  files: Parameters<typeof project>[0],
  options?: Parameters<typeof startEditor>[1],
) {
  const folder = project(files);
  const editor = await startEditor(folder.dir, options);
  onTestFinished(async () => {
    expect(await editor.stop()).toBe(0);
    expect(editor.log).toEqual([]);
  });
  const shows = (name: string) => expect.poll(() => editor.shown(name), { timeout: 20_000 });
  return { ...folder, ...editor, shows };
}

/** What `fix` makes of those of these files that it changes or adds. */
export function fixedByCommand(files: Record<string, string>, names: string[], ...flags: string[]) {
  const folder = project(files);
  folder.run(['fix', ...flags]);
  return Object.fromEntries(names.map((name) => [name, folder.read(name)]));
}
