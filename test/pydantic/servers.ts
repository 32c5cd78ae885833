import { expect, test } from 'vitest';
import { pydantic } from '../../src/languages/pydantic/index.js';
import { runLanguage } from '../../src/run/run.js';
import { inMemory, type Files } from './support.js';

export const H = '{"x-mcp-header": "H"}';
export const SITE = '.venv/lib/python3.12/site-packages';
export const TYPES = `from typing import *
from pydantic import BaseModel, Field, WithJsonSchema
Good = Annotated[str, Field(json_schema_extra=${H})]
Bad = Annotated[float, Field(json_schema_extra=${H})]
class Site(BaseModel):
    zone: Good
`;
export const HEAD = `import os, json, functools
from mcp.server import MCPServer
from mcp.types import Tool
${TYPES}mcp = MCPServer("s")
`;
export const FAST = `import fastmcp\nfrom fastmcp import FastMCP\nmcp = FastMCP("s")\n`;
export const SOUND = '@mcp.tool()\ndef t(a: Good): ...\n';
export const schema = (type: string) =>
  `{"type": "object", "properties": {"a": {"type": "${type}", "x-mcp-header": "H"}}}`;
export const server = (body: string, more: Files = {}): Files => ({
  'server.py': HEAD + body,
  ...more,
});

/** Each tool with its verdict or its lost annotation, then the rules of the findings of no tool. */
export async function check(files: Files, only?: string, every = false) {
  const { inputs, workspace } = inMemory(files);
  const chosen = only
    ? inputs.filter(({ file }) => file.endsWith(only)).map(({ file }) => ({ file, named: true }))
    : inputs;
  const result = await runLanguage(pydantic, chosen, workspace, { choose: () => undefined, every });
  const tools = result.tools.map(({ tool, verdict, findings }) => {
    const special = findings.find(({ rule }) => /^(lost-annotation|list-rejected)$/.test(rule));
    return `${tool.name} ${special?.rule ?? verdict}`;
  });
  const rest = [...result.findings.map(({ rule }) => rule), ...result.errors.map(() => 'error')];
  return [...tools.sort(), ...new Set(rest)].join(', ');
}

type Case = [string, Files, string];
export const table = (cases: Case[]) =>
  test.each(cases)('%s', async (_, files, expected) => {
    expect(await check(files)).toBe(expected);
  });
