import { runInNewContext } from 'node:vm';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { toStandardJsonSchema } from '@valibot/to-json-schema';
import { type } from 'arktype';
import { build } from 'esbuild';
import * as v from 'valibot';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import {
  checkTool,
  checkTools,
  ContractError,
  fixTool,
  fixTools,
  LimitError,
} from '../src/index.js';
import { reachable, RefusalError } from '../src/reachable.js';
import { ROOT } from './support/paths.js';
import { broken, H, sound, tool, unfixable } from './support/tools.js';

const frozen = (value: any): any => {
  if (typeof value === 'object' && value) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
};

describe('the library', () => {
  test('checks and fixes lists, and leaves its input alone', () => {
    const tools = frozen([sound(), broken(), unfixable()]);
    expect(checkTools(tools).map(({ verdict }) => verdict)).toEqual([
      'conforms',
      'ambiguous',
      'dropped',
    ]);
    const [kept, fixed, refused] = fixTools(tools);
    expect([kept?.status, fixed?.status, refused?.status]).toEqual([
      'unchanged',
      'fixed',
      'refused',
    ]);
    expect(kept?.tool).toBe(tools[0]);
    expect(refused?.tool).toBe(tools[2]);
    expect(fixed).toMatchObject({
      tool: sound('broken'),
      verdict: 'conforms',
      headers: [{ name: 'Zone', path: ['zone'], type: 'string' }],
      steps: [{ kind: 'collapse-null', level: 'default', path: ['zone'] }],
    });
  });

  test.each([
    [[{ type: 'string' }, { const: null }], 'refused'],
    [[{ type: 'string' }, { enum: ['none'] }], 'refused'],
    [[{ type: 'string', enum: ['basic', 'oauth'] }, { type: 'null' }], 'fixed'],
  ])('a credential is exempt only if all its values are listed: %j is %s', (anyOf, status) => {
    expect(fixTool(tool('t', { auth: { anyOf, [H]: 'A' } })).status).toBe(status);
  });

  test('keeps the key that the schema is under', () => {
    const { tool: fixed } = fixTool({ input_schema: broken().inputSchema });
    expect(fixed).toEqual({ input_schema: sound().inputSchema });
  });

  test('takes an object that stands at two places for two schemas', () => {
    const site = { type: 'object', properties: { zone: { type: 'string', [H]: 'Zone' } } };
    const result = fixTool(frozen(tool('t', { site, spares: { items: site } })));
    expect(result.tool.inputSchema.properties).toEqual({
      site,
      spares: { items: { type: 'object', properties: { zone: { type: 'string' } } } },
    });
  });

  test.each([
    null,
    [],
    {},
    { inputSchema: [] },
    { inputSchema: z.object({}) },
    { inputSchema: { a: z.string() } },
  ])('rejects what is no tool (%#)', (value: any) => {
    expect(() => checkTool(value)).toThrow(TypeError);
  });

  test('refuses a circular schema, and one that unfolds without end', () => {
    const circular: any = {};
    circular.properties = { self: circular };
    let doubling: object = {};
    for (let level = 0; level < 60; level++)
      doubling = { properties: { a: doubling, b: doubling } };
    for (const inputSchema of [circular, doubling])
      expect(() => fixTool({ inputSchema })).toThrow(LimitError);
  });

  test('refuses a chain of references that is past the limit', () => {
    const links = Array.from({ length: 20_000 }, (_, index) => [
      index,
      { $ref: `#/$defs/${index + 1}` },
    ]);
    const $defs = { ...Object.fromEntries(links), 20_000: { type: 'string', [H]: 'Zone' } };
    expect(() => fixTool(tool('t', { zone: { $ref: '#/$defs/0' } }, { $defs }))).toThrow(
      LimitError,
    );
  });

  test('refuses a fix that would grow a schema past the limit', () => {
    const Large = { type: 'string', examples: Array.from({ length: 1000 }, () => ({})) };
    const uses = Array.from({ length: 600 }, (_, index) => [
      `p${index}`,
      { $ref: '#/$defs/Large', [H]: `H${index}` },
    ]);
    const { refusals } = fixTool(tool('t', Object.fromEntries(uses), { $defs: { Large } }));
    expect(refusals.map(({ reason }) => reason)).toEqual([
      expect.stringContaining('500000 objects'),
    ]);
  });

  test('follows a definition once, however many compositions bring it in', () => {
    const next = (index: number) => ({ $ref: `#/$defs/${index + 1}` });
    const links = Array.from({ length: 40 }, (_, index) => [
      index,
      { ...next(index), allOf: [next(index)] },
    ]);
    const $defs = { ...Object.fromEntries(links), 40: { type: 'string', [H]: 'Zone' } };
    expect(fixTool(tool('t', { zone: next(-1) }, { $defs })).tool).toEqual(sound('t'));
  });

  test('takes the JSON Schema that zod makes, and undefined for absent', () => {
    const inputSchema = z.toJSONSchema(
      z.object({
        zone: z
          .string()
          .nullish()
          .meta({ [H]: 'Zone' }),
      }),
    );
    expect(fixTool({ inputSchema }).status).toBe('fixed');
    const zone = {
      description: undefined,
      allOf: [{ type: 'string', description: 'Kept', [H]: 'Zone' }],
    };
    expect(fixTool(tool('t', { zone })).tool.inputSchema.properties).toEqual({
      zone: zone.allOf[0],
    });
  });

  test('as built, bundles for a browser with no dependency, and runs with none of Node', async () => {
    const { outputFiles, metafile } = await build({
      stdin: {
        contents: "export * from 'mcp-header-fix'; export * from 'mcp-header-fix/reachable'",
        resolveDir: ROOT,
      },
      bundle: true,
      write: false,
      metafile: true,
      globalName: 'library',
    });
    expect(Object.keys(metafile.inputs).filter((file) => file.includes('node_modules'))).toEqual(
      [],
    );
    const code = `${outputFiles[0]?.text}; library.fixTool(${JSON.stringify(broken())}).status`;
    expect(runInNewContext(code, { URL })).toBe('fixed');
  });
});

describe('reachable', () => {
  async function serve(inputSchema: any, calls: Record<string, unknown>[]) {
    vi.spyOn(console, 'warn').mockImplementation(() => {});
    const received: unknown[] = [];
    const headers: (string | null)[] = [];
    const handler = createMcpHandler(() => {
      const server = new McpServer({ name: 'reachable', version: '0' });
      server.registerTool('t', { inputSchema }, (args: unknown) => {
        received.push(args);
        return { content: [] };
      });
      return server;
    });
    const fetch = (url: string | URL, init?: RequestInit) => {
      const request = new Request(url, init);
      if (request.headers.get('mcp-method') === 'tools/call')
        headers.push(request.headers.get('mcp-param-zone'));
      return handler.fetch(request);
    };
    const client = new Client(
      { name: 'test', version: '0' },
      { versionNegotiation: { mode: { pin: '2026-07-28' } } },
    );
    await client.connect(
      new StreamableHTTPClientTransport(new URL('http://127.0.0.1/mcp'), { fetch }),
    );
    const { tools } = await client.listTools();
    for (const args of calls) await client.callTool({ name: 't', arguments: args });
    await client.close();
    return { kept: tools.length === 1, headers, received };
  }

  const annotation = { [H]: 'Zone' };
  test.each([
    ['zod', z.object({ zone: z.string().nullish().meta(annotation) })],
    [
      'valibot',
      toStandardJsonSchema(
        v.object({ zone: v.optional(v.pipe(v.nullable(v.string()), v.metadata(annotation))) }),
      ),
    ],
    ['arktype', type({ 'zone?': type('string | null').configure(annotation as never, 'self') })],
  ])('gets a %s tool listed, with its validation intact', async (_, schema) => {
    expect((await serve(schema, [])).kept).toBe(false);
    expect(
      await serve(reachable(schema), [{ zone: 'eu' }, { zone: null }, {}, { zone: 1 }]),
    ).toEqual({
      kept: true,
      headers: ['eu', null, null, '1'],
      received: [{ zone: 'eu' }, { zone: null }, {}],
    });
  });

  test('leaves the wrapped schema and its output form as they were', () => {
    const schema = z.object({ zone: z.string().nullish().meta(annotation) });
    const target = { target: 'draft-2020-12' };
    const { input, output } = schema['~standard'].jsonSchema;
    const before = [input(target), output(target)];
    const wrapped = reachable(schema)['~standard'];
    expect([input(target), wrapped.jsonSchema.output(target)]).toEqual(before);
    expect({ ...wrapped }).toMatchObject({
      vendor: 'zod',
      version: 1,
      validate: expect.any(Function),
    });
  });

  test('throws at once on a refusal, and takes the options that lift one', () => {
    const schema = z.object({ zone: z.string().nullable().meta(annotation) });
    expect(() => reachable(schema)).toThrow(RefusalError);
    expect(() => reachable(schema)).toThrow(/the option unsafe/);
    const { jsonSchema } = reachable(schema, { unsafe: true })['~standard'];
    expect(jsonSchema.input({ target: 'draft-07' })).toMatchObject({
      properties: { zone: { type: 'string' } },
      required: ['zone'],
    });
    expect(() => reachable(v.object({}) as never)).toThrow(/toStandardJsonSchema/);
  });
});

describe('a contract', () => {
  const contract = { headers: { Zone: ['zone'] } };
  const zoned = (name: string, rest = {}) => tool(name, { zone: { type: 'string', ...rest } });
  const tools = [sound(), zoned('bare'), zoned('wrong', { [H]: 'Zoen' }), tool('other', {})];

  test('is checked', () => {
    const rules = checkTools(tools, { contract }).map(({ findings }) => findings[0]?.rule);
    expect(rules).toEqual([undefined, 'missing-header', 'wrong-header', undefined]);
  });

  test('is met by a fix, which renames only under unsafe', () => {
    const results = fixTools(tools, { contract });
    expect(results.map(({ status }) => status)).toEqual([
      'unchanged',
      'fixed',
      'refused',
      'unchanged',
    ]);
    expect(results[1]).toMatchObject({ tool: sound('bare'), findings: [] });
    expect(results[2].refusals[0].remedy).toMatch(/^Call it with the option unsafe to rename/);
    expect(fixTool(tools[2], { contract, unsafe: true }).tool).toEqual(sound('wrong'));
  });

  test('excuses findings, which are then not fixed', () => {
    const ignore = [{ tool: 'ba*', rule: 'missing-header' as const, reason: 'Not routed' }];
    const result = fixTool(tools[1], { contract: { ...contract, ignore } });
    expect(result).toMatchObject({ status: 'unchanged', findings: [] });
  });

  test('with a slip throws', () => {
    expect(() => checkTool(sound(), { contract: { header: {} } as never })).toThrow(ContractError);
  });
});

test('a root with no type is an error, and is fixed, only in a list with an annotation', () => {
  const ping = { name: 'ping', inputSchema: {} };
  expect(fixTool(ping)).toMatchObject({ status: 'unchanged', findings: [] });
  expect(checkTools([sound(), ping])[1].findings).toMatchObject([{ rule: 'list-rejected' }]);
  expect(fixTools([sound(), ping])[1].tool.inputSchema).toEqual({ type: 'object' });
});

test('the single forms can be given to map', () => {
  expect([broken(), broken()].map(fixTool as any)).toMatchObject([
    { tool: sound('broken') },
    { status: 'fixed' },
  ]);
  expect([sound(), sound()].map(checkTool as any)).toHaveLength(2);
});
