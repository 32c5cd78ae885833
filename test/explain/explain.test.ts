import { describe, expect, test } from 'vitest';
import { MANY_ROUTES } from '../../src/explain/annotations.js';
import { explainSchema, explainText, H, NESTED, object, ZONE } from './support.js';

const LETTERS = {
  pass: 'P',
  violated: 'V',
  ambiguous: 'A',
  'not determinable': '?',
  'not applicable': '-',
};
const leaf = (schema: object) => object({ a: { [H]: 'A', ...schema } });

test.for([
  ['no annotation', object({ a: { type: 'number' } }), '-------'],
  ['a string', object({ zone: ZONE }), 'PPPPP-P'],
  ['an empty name', leaf({ type: 'string', [H]: '' }), 'VVPPP-P'],
  ['a space', leaf({ type: 'string', [H]: 'A B' }), 'PVPPP-P'],
  ['a null name', leaf({ type: 'string', [H]: null }), 'PVPPP-P'],
  ['a line end', leaf({ type: 'string', [H]: 'A\n' }), 'PVVPP-P'],
  ['a name twice', object({ a: ZONE, b: ZONE }), 'PPPVP-P'],
  ['a number', leaf({ type: 'number' }), 'PPPPV-P'],
  ['a type array', leaf({ type: ['string', 'null'] }), 'PPPPA-P'],
  ['a number and no type', object({ a: { type: 'number', [H]: 'A' }, b: { [H]: 'B' } }), 'PPPPV-P'],
  ['an open integer', leaf({ type: 'integer', minimum: 0, default: 1 }), 'PPPPP?P'],
  ['a bounded integer', leaf({ type: 'integer', exclusiveMinimum: 0, maximum: 9 }), 'PPPPPPP'],
  ['an enumerated integer', leaf({ type: 'integer', enum: [1, 2] }), 'PPPPPPP'],
  ['a large bound', leaf({ type: 'integer', minimum: 0, maximum: 2 ** 53 }), 'PPPPPVP'],
  ['a nullable integer', leaf({ anyOf: [{ type: 'integer' }, { type: 'null' }] }), 'PPPPA?P'],
  ['a loop', leaf({ $ref: '#/properties/a' }), 'PPPPA-P'],
  ['a reference', NESTED, 'PPPPP-V'],
] as const)('the clauses of %s', async ([, schema, expected]) => {
  const { clauses } = await explainSchema(schema);
  expect(clauses.map(({ status }) => LETTERS[status]).join('')).toBe(expected);
});

describe('routes', () => {
  const routeOf = async (schema: object) => {
    const [{ route, routes, argument }] = (await explainSchema(schema)).annotations;
    return [route?.map(({ label }) => label), routes, argument];
  };

  test('name every hop', async () => {
    const sites = { items: { anyOf: [{ type: 'null' }, { $ref: '#/$defs/Site' }] } };
    expect(await routeOf({ ...NESTED, properties: { sites } })).toEqual([
      ['sites', 'items', 'anyOf[1]', '$ref #/$defs/Site', 'zone'],
      1,
      'sites[].zone',
    ]);
  });

  test('do not lead to an unused definition, or from one', async () => {
    expect(await routeOf({ ...NESTED, properties: {} })).toEqual([undefined, 0, undefined]);
    const $defs = { ...NESTED.$defs, Spare: { $ref: '#/$defs/Site' } };
    expect((await routeOf({ ...NESTED, $defs }))[1]).toBe(1);
  });

  test.for([
    [10, 1024],
    [60, MANY_ROUTES],
  ])('are counted through %i doublings', async ([levels, count]) => {
    const $defs = { [`D${levels}`]: object({ zone: ZONE }) };
    for (let level = 0; level < levels; level++) {
      const next = { $ref: `#/$defs/D${level + 1}` };
      $defs[`D${level}`] = object({ left: next, right: next });
    }
    expect((await routeOf({ $ref: '#/$defs/D0', $defs }))[1]).toBe(count);
  });

  test('are endless in recursion', async () => {
    expect((await routeOf(object({ zone: ZONE, next: { $ref: '#' } })))[1]).toBe(MANY_ROUTES);
  });
});

test('large integers are quoted as written, and output annotations are counted', async () => {
  const { unsafeIntegers, outOfScope } = await explainText(`{
    "inputSchema": { "properties": {
      "id": { "type": "integer", "maximum": 9223372036854775807, "${H}": "Id" },
      "other": { "enum": [1, -9007199254740993] },
      "float": { "type": "number", "maximum": 1.7e308 }
    } },
    "outputSchema": { "items": { "${H}": "Out", "default": { "${H}": "data" } } }
  }`);
  expect(unsafeIntegers).toEqual([
    { pointer: '/properties/id/maximum', literal: '9223372036854775807', annotated: true },
    { pointer: '/properties/other/enum/1', literal: '-9007199254740993', annotated: false },
  ]);
  expect(outOfScope).toBe(1);
});
