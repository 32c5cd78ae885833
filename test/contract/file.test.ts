import { Ajv } from 'ajv';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import schema from '../../contract.schema.json' with { type: 'json' };
import { RULES } from '../../src/analyze/finding.js';
import { withLines } from '../../src/project/contract-edit.js';
import { parseContract } from '../../src/project/contract-file.js';

const validate = new Ajv({ strict: false }).compile(schema);

describe('a slip', () => {
  test.each([
    ['{\n"header": {}}', 2, '"header" is not a key', true],
    ['[]', 1, 'must be an object', true],
    ['{"headers": {\n"Bad Name": ["a"]}}', 2, 'not a header name', true],
    ['{"headers": {\n"A": "a"}}', 2, 'needs a list', true],
    ['{"headers": {\n"A": []}}', 2, 'needs a list', true],
    ['{"headers": {"A": [\n"a..b"]}}', 2, "not an argument's path", true],
    ['{"ignore": [\n{"tool": "a"}]}', 2, 'needs a "reason"', true],
    ['{"ignore": [\n{"reason": "all"}]}', 2, 'needs a "tool"', true],
    ['{"ignore": [{"reason": "r",\n"rule": "missing"}]}', 2, 'not a rule', true],
    ['{"ignore": [{"reason": "r", "rule": "unreachable",\n"tools": "a"}]}', 2, 'not a key', true],
    ['{"headers": {"A": ["a"],\n"B": ["b",\n"a"]}}', 3, 'under both "A" and "B"', false],
    ['{"headers": {"A": ["a"],\n"a": ["b"]}}', 2, 'one header', false],
    ['{"headers": {"A": ["a"],\n"A": ["b"]}}', 2, 'written twice', false],
    ['{"headers": {}\n"ignore": []}', 2, 'comma expected', false],
    ['', 1, 'not valid JSON', false],
  ])('in %j is an error on line %i', (text, line, words, schemaSeesIt) => {
    let error;
    try {
      parseContract(text, 'c.json');
    } catch (thrown) {
      error = thrown;
    }
    expect([error.message, text.slice(0, error.offset).split('\n').length]).toEqual([
      expect.stringContaining(words),
      line,
    ]);
    if (schemaSeesIt) expect(validate(JSON.parse(text))).toBe(false);
  });
});

test('the schema takes a sound contract, and knows every rule', () => {
  const ignore = Object.keys(RULES).map((rule) => ({ tool: 'a*', rule, reason: 'r' }));
  const contract = { $schema: 'x', headers: { 'Zone-1': ['zone', 'site.zone'] }, ignore };
  expect(parseContract(JSON.stringify(contract), 'c.json').ignore).toEqual(ignore);
  expect(validate(contract)).toBe(true);
});

describe('adding lines', () => {
  const ZONE = [{ name: 'Zone', path: 'zone' }];
  test.each([
    [undefined, '{\n  "headers": {\n    "Zone": ["zone"]\n  }\n}\n'],
    ['{}', '{\n  "headers": {\n    "Zone": ["zone"]\n  }\n}'],
    ['{"headers": {"A": ["a"]}}', '{"headers": {"A": ["a"], "Zone": ["zone"]}}'],
    ['{"headers": {"ZONE": ["a" /* c */]}}', '{"headers": {"ZONE": ["a", "zone" /* c */]}}'],
    [
      '\uFEFF{\r\n\t"headers": {\r\n\t\t"A": ["a"] // why, really\r\n\t}\r\n}',
      '\uFEFF{\r\n\t"headers": {\r\n\t\t"A": ["a"], // why, really\r\n\t\t"Zone": ["zone"]\r\n\t}\r\n}',
    ],
    [
      '{\n "headers": {\n  "A": ["a"],\n },\n}',
      '{\n "headers": {\n  "A": ["a"],\n  "Zone": ["zone"],\n },\n}',
    ],
    ['{\n "headers": { // none\n }\n}', '{\n "headers": { // none\n  "Zone": ["zone"]\n }\n}'],
  ])('to %j', (before, after) => {
    expect(withLines(before, 'c.json', ZONE)).toBe(after);
    expect(withLines(after, 'c.json', ZONE)).toBe(after);
  });

  test('keeps every comment, wherever it stands', () => {
    const tokens = '{ "headers" : { "A" : [ "a" ] , "B" : [ "b" , ] } }'.split(' ');
    const gap = fc.constantFrom('', ' ', '\n', '\r\n  ', '// c, d\n', '/* c,\n */');
    const lines = [...ZONE, { name: 'a', path: 'x' }, { name: 'B', path: 'y' }];
    const comments = (text: string) => text.match(/\/\/.*|\/\*[^]*?\*\//g);
    fc.assert(
      fc.property(fc.array(gap, { minLength: tokens.length, maxLength: tokens.length }), (gaps) => {
        const before = tokens.map((token, index) => token + gaps[index]).join('');
        const after = withLines(before, 'c.json', lines);
        expect(comments(after)).toEqual(comments(before));
        const { headers } = parseContract(after, 'c.json');
        expect({ ...headers }).toEqual({ A: ['a', 'x'], B: ['b', 'y'], Zone: ['zone'] });
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});
