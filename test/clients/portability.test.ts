import { expect, test } from 'vitest';
import { analyze } from '../../src/analyze/analyze.js';
import { portability } from '../../src/analyze/portability.js';
import { checkListable } from '../../src/analyze/rules/listable.js';
import { BROKEN, CONFORMING, REWRITTEN } from './shapes.js';

const HEADERS = [{ name: 'Zone', path: ['zone'], type: 'string' as const }];

function warnings(schema: any) {
  return [portability(schema, HEADERS), checkListable(schema) ?? []]
    .flat()
    .map(({ pointer, keyword, rule, message }) => {
      const place = rule === 'list-rejected' && keyword ? `/${keyword}` : pointer;
      const clients = message.match(/\w+(?= client \d+\.\d+\.\d+)/g)!;
      return `${clients.join(', ')} at ${place || 'the root'}`;
    });
}

test('the tables of shapes agree with the verdicts', () => {
  const conforms = ({ schema }: any) => analyze(schema).verdict === 'conforms';
  expect([...BROKEN, ...REWRITTEN, ...CONFORMING].filter(conforms)).toEqual([
    ...REWRITTEN,
    ...CONFORMING,
  ]);
});

test('warns of the measured shapes that a client mishandles, and of no other', () => {
  const warned = CONFORMING.flatMap(({ title, schema }) => warnings(schema).map((w) => [title, w]));
  expect(Object.fromEntries(warned)).toEqual({
    'The key inside OpenAPI’s `example`': 'Rust at /properties/other/example/x-mcp-header',
    'The key inside an extension keyword':
      'Rust at /properties/other/x-origin/parameters/0/x-mcp-header',
    'Another property is not a schema': 'Go at /properties/other',
    'Another property has `properties: []`': 'Go at /properties/other/properties',
    'A nested property is not a schema': 'Go at /properties/other/properties/required',
    'No `type` at the root': 'TypeScript, Python at the root',
    'Type array at the root': 'TypeScript, Python at /type',
    '`$schema` is `null`': 'TypeScript at /$schema',
    '`$schema` is a number': 'TypeScript, Python at /$schema',
  });
});

test.each(REWRITTEN)('has nothing against a form that a fix writes: $title', ({ schema }) => {
  expect(warnings(schema)).toEqual([]);
});

test('escapes the names in a pointer', () => {
  expect(warnings({ type: 'object', properties: { 'a/b~': 1 } })).toEqual([
    'Go at /properties/a~1b~0',
  ]);
});

test('says nothing of a tool that sends no header', () => {
  expect(portability({ properties: { other: 'string' } }, [])).toEqual([]);
});
