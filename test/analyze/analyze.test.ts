import { describe, expect, test } from 'vitest';
import { checkTool } from '../../src/index.js';
import { H, tool } from '../support/tools.js';

const leaf = (name: unknown, rest: object = {}) => ({ type: 'string', [H]: name, ...rest });
const check = (properties: object, rest?: object) => checkTool(tool('t', properties, rest));
const rules = (properties: object, rest?: object) =>
  check(properties, rest).findings.map(({ rule }) => rule);

describe('names', () => {
  test.each([
    ['Zone', []],
    ["a!#$%&'*+-.^_`|~9", ['risky-name']],
    ['', ['empty-name']],
    ['Zone Id', ['invalid-name']],
    ['Zoné', ['invalid-name']],
    ['a:b', ['invalid-name']],
    [null, ['invalid-name']],
    [['Zone'], ['invalid-name']],
    ['Zone\n', ['control-character']],
    ['a \x7f', ['control-character']],
  ])('%j', (name, expected) => {
    expect(rules({ a: leaf(name) })).toEqual(expected);
  });

  test('are unique whatever their case, in unused definitions too', () => {
    expect(rules({ a: leaf('Zone'), b: leaf('ZONE') })).toEqual(['duplicate-name']);
    expect(rules({ a: leaf('Zone') }, { $defs: { Old: leaf('zone') } })).toEqual([
      'unreachable',
      'duplicate-name',
    ]);
  });
});

test.each([
  [{ type: 'integer' }, 'conforms'],
  [{ type: 'boolean' }, 'conforms'],
  [{ type: 'number' }, 'dropped'],
  [{ type: 'object' }, 'dropped'],
  [{ type: { toString: 1 } }, 'dropped'],
  [{ type: ['number', 'null'] }, 'dropped'],
  [{ type: ['string'] }, 'ambiguous'],
  [{ type: undefined, enum: ['a'] }, 'ambiguous'],
  [{ type: 'integer', minimum: -(2 ** 53 - 1), maximum: 2 ** 53 - 1 }, 'conforms'],
  [{ type: 'integer', maximum: 2 ** 53 }, 'dropped'],
  [{ type: 'integer', enum: [1, -(2 ** 53)] }, 'dropped'],
  [{ type: 'integer', default: 1e300 }, 'dropped'],
  [{ type: 'string', maximum: 2 ** 53 }, 'conforms'],
])('%j has the verdict %s', (keywords, verdict) => {
  expect(check({ a: leaf('A', keywords) }).verdict).toBe(verdict);
});

describe('reachability', () => {
  const inner = { properties: { zone: leaf('Zone') } };
  test.each<readonly [string, unknown, string]>([
    ['items', inner, 'a[].zone'],
    ['prefixItems', [inner], 'a[0].zone'],
    ['contains', inner, 'a[].zone'],
    ['additionalItems', inner, 'a[].zone'],
    ['unevaluatedItems', inner, 'a[].zone'],
    ['additionalProperties', inner, 'a.*.zone'],
    ['unevaluatedProperties', inner, 'a.*.zone'],
    ['patternProperties', { '^x': inner }, 'a.*.zone'],
    ['dependentSchemas', { b: inner }, 'a.zone'],
    ['dependencies', { b: inner }, 'a.zone'],
    ...['allOf', 'anyOf', 'oneOf'].map((keyword) => [keyword, [inner], 'a.zone'] as const),
    ...['not', 'if', 'then', 'else', 'propertyNames', 'contentSchema'].map(
      (keyword) => [keyword, inner, 'a.zone'] as const,
    ),
  ])('%s breaks the chain', (keyword, value, path) => {
    const [finding, ...others] = check({ a: { [keyword]: value } }).findings;
    expect([finding?.rule, others]).toEqual(['unreachable', []]);
    expect(finding?.message).toContain(`on ${path}, behind ${keyword}.`);
  });

  test('nested properties conform, and the pointer is escaped', () => {
    expect(check({ 'a/b': inner }).headers).toEqual([
      { name: 'Zone', path: ['a/b', 'zone'], type: 'string' },
    ]);
    expect(check({ 'a/~': leaf('') }).findings[0]?.pointer).toBe('/properties/a~1~0');
  });

  test.each(['default', 'const', 'examples', 'constructor', 'toString'])(
    'the key inside %s is data',
    (keyword) => {
      const { verdict, headers } = check({ a: { [keyword]: { b: leaf('B'), [H]: '' } } });
      expect([verdict, headers]).toEqual(['conforms', []]);
    },
  );

  test.each([
    { json: { type: 'object', ...inner } },
    { zone: leaf('Zone') },
    { propertes: { zone: leaf('Zone') } },
  ])('an argument under no keyword, as in %j, is a lost annotation', (inputSchema) => {
    expect(checkTool({ inputSchema }).findings.map(({ rule }) => rule)).toEqual([
      'lost-annotation',
      'portability',
      'list-rejected',
    ]);
  });

  test('an output schema is counted and never flagged', () => {
    const result = checkTool({
      ...tool('t', {}),
      outputSchema: { items: inner, [H]: '' },
    } as never);
    expect([result.verdict, result.findings, result.outOfScope]).toEqual(['conforms', [], 2]);
  });
});

describe('sensitive values', () => {
  const warns = (name: string, header = 'X', rest = {}) =>
    rules({ [name]: leaf(header, rest) }).includes('sensitive-value');

  test.each([
    'password',
    'dbPassword',
    'passwordConfirm',
    'new_password1',
    'db_pass',
    'private_key_pem',
    'access_token_b64',
    'client_secret',
    'apiKey',
    'API_KEY',
    'access_token',
    'token',
    'github_pat',
    'authorization',
    'email',
    'user_ssn',
  ])('%s is a warning', (name) => {
    expect(warns(name)).toBe(true);
    expect(check({ [name]: leaf('X') }).verdict).toBe('conforms');
  });

  test.each([
    'page_token',
    'nextPageToken',
    'after_token',
    'bypass',
    'continuation_token',
    'max_tokens',
    'secret_name',
    'api_key_id',
    'partition_key',
    'author',
    'path',
    'region',
  ])('%s is not', (name) => expect(warns(name)).toBe(false));

  test('the header name, the format and the type count too', () => {
    expect(warns('value', 'Api-Key')).toBe(true);
    expect(warns('value', 'X', { format: 'password' })).toBe(true);
    expect(warns('key', 'X', { description: 'Your API key' })).toBe(true);
    expect(warns('auth', 'X', { enum: ['basic', 'oauth'] })).toBe(false);
    expect(warns('token', 'Page-Token')).toBe(false);
    expect(warns('use_password', 'X', { type: 'boolean' })).toBe(false);
  });
});

test('a reference to the map of properties leaves a property named like a keyword direct', () => {
  expect(
    rules({ items: leaf('Zone'), all: { $ref: '#/properties' }, far: { not: leaf('Far') } }),
  ).toEqual(['unreachable']);
});

test.each([
  ['hub_id', 'hub-id'],
  ['Hub.Id', 'Hub-Id'],
  ['mcp-param-Hub', 'Hub'],
])('the name %s is risky, and %s is offered', (name, better) => {
  expect(check({ hub: leaf(name) })).toMatchObject({
    verdict: 'conforms',
    findings: [{ rule: 'risky-name', message: expect.stringContaining(`Name it "${better}"`) }],
  });
  expect(rules({ hub: leaf(better) })).toEqual([]);
});

test('a keyword named like a member of every object holds no schema', () => {
  const { verdict } = check({ zone: { type: 'string', constructor: { inner: leaf('Zone') } } });
  expect(verdict).toBe('conforms');
});
