import { expect, test } from 'vitest';
import { project } from '../support/project.js';

const H = '"x-mcp-header"';

/** A low-level Python server with a tool for each list of properties. */
function server(top: string, ...properties: string[]) {
  const tools = properties.map(
    (each, index) => `        Tool(
            name="t${index}",
            input_schema={
                "type": "object",
                "properties": {
                    ${each},
                },
            },
        ),\n`,
  );
  return `from mcp.server.lowlevel import Server
from mcp.types import Tool

${top}
server = Server("s")


@server.list_tools()
async def list_tools():
    return [\n${tools.join('')}    ]\n`;
}

function add(file: string, source: string, ...lines: string[]) {
  const { run, read } = project({ [file]: source });
  const { status, stdout } = run(['add', ...lines, '--no-save']);
  expect(status, stdout).toBe(0);
  return read(file);
}

test('a constant of one argument is annotated, and one that others share is spread', () => {
  const constants = (rest = '') => `ID = {"type": "string"}\nREGION = {"type": "string"${rest}}`;
  const other = '"user": ID, "region": REGION';
  const before = server(constants(), '"project": ID, "region": REGION', other);
  expect(add('server.py', before, 'Project=project', 'Region=region')).toBe(
    server(
      constants(`, ${H}: "Region"`),
      `"project": {**ID, ${H}: "Project"}, "region": REGION`,
      other,
    ),
  );
});

test('a helper function is left as it is, although one argument alone calls it', () => {
  const helper = 'def text(title):\n    return {"type": "string", "title": title}\n\n';
  expect(add('server.py', server(helper, '"zone": text("Zone")'), 'Zone=zone')).toBe(
    server(helper, `"zone": {**text("Zone"), ${H}: "Zone"}`),
  );
});

test('a comment in a value that is replaced stays beside it', () => {
  const tool = (zone: string) =>
    `{"inputSchema": {"type": "object", "properties": {"zone": {${zone}}}}}`;
  expect(add('tool.json', tool('"type": ["string", /* unset */ "null"]'), 'Zone=zone')).toBe(
    tool(`/* unset */ "type": "string", ${H}: "Zone"`),
  );
});
