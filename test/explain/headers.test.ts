import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { encodeValue } from '../../src/explain/headers.js';
import { formatHeaders } from '../../src/report/headers.js';
import { serveSchemas } from '../clients/server.js';
import { fixText } from '../support/json.js';
import { H, object, toolText } from './support.js';

test.for([
  ['us-west1', 'us-west1', []],
  ['Zürich', '=?base64?WsO8cmljaA==?=', [/outside ASCII/]],
  [' a', '=?base64?IGE=?=', [/white space/]],
  ['a\r\nX: 1', '=?base64?YQ0KWDogMQ==?=', [/control/]],
  ['=?base64?a?=', '=?base64?PT9iYXNlNjQ/YT89?=', [/looks encoded/]],
  ['', '=?base64??=', [/is empty/, /Python/]],
  ['a\tb', 'a\tb', [/Python/]],
  [-7, '-7', [/declares the type string/]],
  [null, undefined, [/is null/]],
  [undefined, undefined, [/absent/]],
  [[1], undefined, [/an array/]],
  [2 ** 53, undefined, [/beyond/]],
] as const)('%j is sent as %j', ([argument, value, notes]) => {
  const encoding = encodeValue(argument, 'string');
  expect(encoding.kind === 'sent' ? encoding.value : undefined).toBe(value);
  expect(encoding.notes).toEqual(notes.map((note) => expect.stringMatching(note)));
});

const PIECES = [
  ' ',
  '\t',
  '\n',
  '\0',
  '\x7f',
  '\u00a0',
  '\ud800',
  '=?base64?',
  '=?BASE64?',
  '?=',
  '=',
  'a',
];
const value = fc.oneof(
  fc.string(),
  fc.string({ unit: 'binary' }),
  fc.string({ unit: 'binary-ascii', maxLength: 3 }),
  fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 3 }),
  fc.maxSafeInteger(),
  fc.double({ noNaN: true, noDefaultInfinity: true }),
  fc.constantFrom(true, false, null, undefined, -0, 2 ** 53, -(2 ** 53), 2 ** 53 - 1, 1e21, [], {}),
);

test('1,000 generated calls have the headers that the official client sends', async () => {
  const schema = object({
    text: { type: 'string', [H]: 'Text' },
    constructor: { type: 'boolean', [H]: 'Flag' },
    outer: object({ 'a.b': { type: 'integer', [H]: 'Count' } }),
  });
  const [result] = (await fixText(toolText('probe', schema))).tools;
  const { url, calls, close } = await serveSchemas([schema]);
  onTestFinished(close);
  const versionNegotiation = { mode: { pin: '2026-07-28' } };
  const client = new Client({ name: 'test', version: '0' }, { versionNegotiation });
  await client.connect(new StreamableHTTPClientTransport(new URL(url(0))));
  onTestFinished(() => client.close());
  await client.listTools();

  const outer = fc.oneof(
    { arbitrary: fc.record({ 'a.b': value }), weight: 4 },
    { arbitrary: value, weight: 1 },
  );
  const agrees = async (generated: object) => {
    const args = JSON.parse(JSON.stringify(generated));
    calls.clear();
    await client.callTool({ name: 'probe', arguments: args });
    const { lines } = formatHeaders(result, args);
    const ours = [...lines.matchAll(/^(.+?): (.*)\n/gm)].map(([, name, text]) => [
      name.toLowerCase(),
      text,
    ]);
    expect(Object.fromEntries(ours)).toEqual(calls.get(0));
  };
  await fc.assert(fc.asyncProperty(fc.record({ text: value, constructor: value, outer }), agrees), {
    seed: 1,
    numRuns: 1000,
  });
});
