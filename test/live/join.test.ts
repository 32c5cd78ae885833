import { describe, expect, test } from 'vitest';
import { join } from '../../src/live/join.js';
import { SERVER } from '../../src/live/listed.js';
import { serverFrom } from '../../src/live/server.js';
import { withLastWords } from '../../src/live/unstarted.js';
import { withListing } from '../../src/live/whole-list.js';
import { createSources } from '../../src/report/sources.js';
import { examine } from '../../src/run/examine.js';
import { exitCode, type RunResult } from '../../src/run/results.js';
import { inMemory } from '../../src/run/workspace.js';
import { NULLABLE_ZONE, tool, ZONE } from './support.js';

const STRING = { type: 'string' };

/** The source's result, the server's, and a way to see a result as `tool rule file:line`. */
async function read(files: Record<string, string>, tools: object[]) {
  const texts = new Map(Object.entries(files).map(([name, text]) => [`/${name}`, text]));
  const inputs = [...texts.keys()].map((file) => ({ file, named: false }));
  const workspace = inMemory(new Map([...texts, [SERVER, JSON.stringify({ tools })]]));
  const sources = createSources((file) => workspace.peek(file), String);
  const show = (result: RunResult) =>
    [...result.tools, { tool: { name: '-' }, findings: result.findings }].flatMap((each) =>
      each.findings.map(
        ({ rule, place }) =>
          `${each.tool.name} ${rule} ${place.file}:${sources.locate(place).line}`,
      ),
    );
  const listed = await examine(tools.length > 0 ? [{ file: SERVER, named: true }] : [], workspace);
  return { source: await examine(inputs, workspace), listed, workspace, show };
}

async function both(files: Record<string, string>, tools: object[]) {
  const { source, listed, workspace, show } = await read(files, tools);
  const result = join(listed, source, workspace);
  const outcome: any = result.tools.find((one) => one.outcome)?.outcome;
  return { result, findings: show(result), status: exitCode(result), outcome };
}

const zod = (...registrations: [name: string, zone: string][]) => ({
  'server.ts': [
    "import { McpServer } from '@modelcontextprotocol/server';",
    "import { z } from 'zod';",
    "const server = new McpServer({ name: 's', version: '1' });",
    ...registrations.map(
      ([name, zone]) =>
        `server.registerTool(${name}, { inputSchema: z.object({ zone: ${zone} }) }, () => ({}));`,
    ),
  ].join('\n'),
});
const SOUND = "z.string().meta({ 'x-mcp-header': 'Zone' })";
const NULLABLE = "z.string().nullish().meta({ 'x-mcp-header': 'Zone' })";
const COMPUTED = "z.string().meta({ 'x-mcp-header': process.env.HEADER })";

describe('source that is not read', () => {
  const RUST = {
    'main.rs': `struct FindOrders {
      #[schemars(extend("x-mcp-header" = "Zone"))]
      zone: String,
    }
    struct CancelOrder {
      #[schemars(extend("x-mcp-header" = "Zone"))]
      zone: Option<String>,
    }`,
  };
  const FIND = tool('find_orders', { zone: ZONE });

  test('is settled by a server that lists its annotations', async () => {
    const { findings, status } = await both(RUST, [FIND, tool('cancel_order', { zone: ZONE })]);
    expect([findings, status]).toEqual([[], 0]);
  });

  test('has a finding at the write in that tool, with its own remedy and no fix', async () => {
    const broken = tool('cancel_order', { zone: NULLABLE_ZONE });
    const { findings, outcome } = await both(RUST, [broken, FIND]);
    expect(findings).toEqual(['cancel_order ambiguous-type /main.rs:6']);
    expect(outcome.refusals).toMatchObject([
      { reason: 'Rust source is not edited.', remedy: expect.stringContaining('schemars') },
    ]);
  });

  test('loses an annotation that no listed tool has', async () => {
    const { findings } = await both(RUST, [tool('ping')]);
    expect(findings).toEqual(['- lost-annotation /main.rs:2', '- lost-annotation /main.rs:6']);
  });

  test('loses one that only another tool has', async () => {
    const { findings } = await both(RUST, [FIND, tool('cancel_order', { zone: STRING })]);
    expect(findings).toEqual(['- lost-annotation /main.rs:6']);
  });

  test('may repeat an annotation in a test', async () => {
    const files = { ...RUST, 'tests.rs': 'json!({ "x-mcp-header": "Zone" })' };
    const tools = [FIND, tool('cancel_order', { zone: ZONE }), tool('list', { zone: STRING })];
    expect((await both(files, tools)).findings).toEqual([]);
  });

  test('may annotate an output', async () => {
    const outputSchema = { type: 'object', properties: { zone: ZONE } };
    expect((await both(RUST, [FIND, tool('ping', {}, { outputSchema })])).findings).toEqual([]);
  });

  test('is not settled by a server with no tool', async () => {
    expect((await both(RUST, [])).status).toBe(1);
  });

  test('has a finding at the field whose header is not written out', async () => {
    const files = {
      'Tools.cs':
        'string Track(\n[McpHeader(Names.A)] string hub,\n[McpHeader(Names.B)] string? zone)',
    };
    const hub = { ...STRING, 'x-mcp-header': 'Hub' };
    const { findings } = await both(files, [tool('track', { hub, zone: NULLABLE_ZONE })]);
    expect(findings).toEqual(['track ambiguous-type /Tools.cs:3']);
  });

  test('has a name that is used twice reported at the second field', async () => {
    const attribute = '#[schemars(extend("x-mcp-header" = "Zone"))]';
    const files = {
      'main.rs': `struct Move {\n${attribute}\nsource: String,\n${attribute}\ntarget: String }`,
    };
    expect((await both(files, [tool('move', { source: ZONE, target: ZONE })])).findings).toEqual([
      'move duplicate-name /main.rs:4',
    ]);
  });

  test('is not mistaken for a snapshot of its list', async () => {
    const tools = [FIND, tool('cancel_order', { zone: NULLABLE_ZONE })];
    const { findings, outcome } = await both(
      { ...RUST, 'saved.json': JSON.stringify(tools) },
      tools,
    );
    expect([findings, outcome.kind]).toEqual([
      ['cancel_order ambiguous-type /main.rs:6'],
      'refused',
    ]);
  });

  test('has the last words of a Go server at their line', async () => {
    const files = {
      'main.go': 'p["hub"].Extra["x-mcp-header"] = "A"\np["zone"].Extra["x-mcp-header"] = "B"',
    };
    const { source, workspace } = await read(files, []);
    const failure =
      'stdio: the server exited.\n  | panic: AddTool "go": property "zone": x-mcp-header can only ' +
      'be applied to primitive types, got ["null","string"]\n  | goroutine 1';
    expect(
      withLastWords(source, failure, workspace).findings.map(({ message }) => message),
    ).toEqual([
      expect.stringContaining('is not read'),
      expect.stringMatching(/refuses to start.*omitempty/),
    ]);
  });
});

describe('source that is read', () => {
  test.each(['go', 'ops_go', 'renamed'])('keeps its place and its fix as %s', async (name) => {
    const listed = [tool(name, { zone: NULLABLE_ZONE })];
    const { findings, outcome } = await both(zod(["'go'", NULLABLE]), listed);
    expect(findings).toEqual([`${name} ambiguous-type /server.ts:4`]);
    expect(outcome.kind).toBe('fixable');
  });

  test('gives way to the server', async () => {
    const mended = await both(zod(["'go'", NULLABLE]), [tool('go', { zone: ZONE })]);
    expect([mended.findings, mended.outcome]).toEqual([[], undefined]);

    const stale = await both(zod(["'go'", SOUND]), [tool('go', { zone: NULLABLE_ZONE })]);
    expect(stale.findings).toEqual(['go ambiguous-type /server.ts:4']);
    expect(stale.outcome.refusals[0].reason).toContain('rebuild');
  });

  test('loses an annotation that the server lacks', async () => {
    const { findings, status } = await both(zod(["'go'", SOUND]), [tool('go', { zone: STRING })]);
    expect([findings, status]).toEqual([['go lost-annotation /server.ts:4'], 1]);
  });

  test('keeps its verdict on a tool that the server does not list', async () => {
    const files = zod(["'go'", SOUND], ["'hidden'", NULLABLE], ["'secret'", COMPUTED]);
    expect((await both(files, [tool('go', { zone: ZONE }), tool('ping')])).findings).toEqual([
      'hidden ambiguous-type /server.ts:5',
      'secret unreadable-source /server.ts:6',
    ]);
  });
});

describe('an unknown tool', () => {
  test.each(["'go'", 'process.env.NAME'])('named %s is settled by the server', async (name) => {
    const { findings, result } = await both(zod([name, COMPUTED]), [tool('go', { zone: ZONE })]);
    expect([findings, result.tools.length]).toEqual([[], 1]);
  });

  test('loses an annotation that its server does not list', async () => {
    const bare = tool('ship', { zone: STRING });
    expect((await both(zod(["'ship'", COMPUTED]), [bare])).findings).toEqual([
      '- lost-annotation /server.ts:4',
    ]);
    const files = zod(["'find'", SOUND], ["'ship'", COMPUTED]);
    expect((await both(files, [tool('find', { zone: ZONE }), bare])).findings).toEqual([
      '- lost-annotation /server.ts:5',
    ]);
  });

  test('has the finding of the server in its source, and is offered no fix', async () => {
    const listed = [tool('go', { zone: NULLABLE_ZONE })];
    const { findings, outcome } = await both(zod(["'go'", COMPUTED]), listed);
    expect(findings).toEqual(['go ambiguous-type /server.ts:4']);
    expect(outcome.refusals[0].remedy).toMatch(/^Have it advertise this change: /);
  });
});

describe('the whole list', () => {
  const HTTP = serverFrom({ url: 'https://example.com/mcp' })!;
  async function judge(tools: object[], listing: object, server = HTTP) {
    const { listed, show } = await read({}, tools);
    const result = withListing(
      listed,
      { tools, revision: '2026-07-28', objections: [], ...listing },
      server,
    );
    return [show(result).map((line) => line.split(' ', 2).join(' ')), exitCode(result)];
  }
  const GO = tool('go', { zone: ZONE });

  test('of an earlier revision is an error over HTTP, and a warning over stdio', async () => {
    const old = { revision: '2025-11-25' };
    expect(await judge([GO], old)).toEqual([['- old-revision'], 1]);
    expect(await judge([GO], old, serverFrom({ stdio: 'server' }))).toEqual([
      ['- old-revision'],
      0,
    ]);
    expect(await judge([tool('ping')], old)).toEqual([[], 0]);
  });

  test('that clients reject is an error only if it has an annotated tool', async () => {
    const objections = [{ message: 'No.' }, { message: 'No.', tool: 0 }];
    const rules = ['ping list-rejected', '- list-rejected'];
    expect(await judge([tool('ping'), GO], { objections })).toEqual([rules, 1]);
    expect(await judge([tool('ping')], { objections })).toEqual([rules, 0]);
  });

  test('has a root with no type reported once', async () => {
    const tools = [{ name: 'bare', inputSchema: {} }, GO];
    expect(await judge(tools, { objections: [{ message: 'No.', tool: 0 }] })).toEqual([
      ['bare list-rejected'],
      1,
    ]);
  });
});

test('one listed header does not settle two writes of it, unless one is in its specification', async () => {
  const go = (name: string) => `add("${name}", props{"zone": {"x-mcp-header": "Zone"}})`;
  const listed = [tool('find', { zone: ZONE })];
  const twoServers = await both({ 'a.go': go('drop'), 'b.go': go('find') }, listed);
  expect(twoServers.findings).toEqual(['- unaccounted /a.go:1']);
  const generated = await both({ 'a.yaml': 'x-mcp-header: Zone', 'b.go': go('find') }, listed);
  expect(generated.findings).toEqual([]);
});
