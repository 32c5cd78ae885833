import { expect, test } from 'vitest';
import { buildGraph } from '../../src/analyze/graph.js';
import { valueAt } from '../../src/analyze/pointer.js';
import { describeEligibility, mapEligibility } from '../../src/explain/eligibility.js';
import { checkTool, fixTool } from '../../src/library.js';
import { JSON_HOST } from '../../src/rewrite/plan.js';
import { withoutAnnotations } from '../../src/rewrite/proof.js';
import { random, seeds } from '../support/random.js';
import { generateSchema } from '../support/schemas.js';
import { H, NESTED, object } from './support.js';

const mapOf = (schema: any, host = JSON_HOST) => mapEligibility(buildGraph(schema), host);
const cellsOf = (schema: any, host = JSON_HOST) =>
  mapOf(schema, host).map((row) => {
    const { why, fix } = describeEligibility(row);
    return [row.pointer, row.status, why, fix].filter(Boolean).join(' | ');
  });

test('every position has a row that says why not, and what a fix could do', () => {
  const site = { $ref: '#/$defs/Site' };
  const schema = object(
    {
      city: { type: 'string' },
      password: { type: 'string' },
      days: { type: ['integer', 'null'] },
      id: { type: 'integer', maximum: 2 ** 60 },
      tags: { type: 'array', items: { type: 'string' } },
      from: site,
      to: site,
      anything: true,
    },
    {
      $defs: {
        Site: object({ zone: { type: 'string' }, height: { type: 'number' } }),
        Spare: { type: 'string' },
      },
    },
  );
  expect(cellsOf(schema)).toEqual([
    '/properties/anything | illegal | a boolean schema takes no keywords | no',
    '/properties/city | legal',
    '/properties/password | legal | looks sensitive',
    '/properties/days | ambiguous | type array ["integer","null"] | yes, at days',
    '/properties/id | illegal | maximum out of range | yes, at id, with --unsafe',
    '/properties/tags | illegal | type "array" | no',
    '/properties/tags/items | illegal | under items | no: it would be only on tags[], under items, where clients find no single argument to copy',
    '/properties/from | ambiguous | no type of its own | no: from can be object',
    '/properties/to | ambiguous | no type of its own | no: to can be object',
    '/$defs/Site | illegal | under $defs, type "object" | no',
    '/$defs/Site/properties/zone | illegal | under $defs | yes, at from.zone or to.zone, with --keep',
    '/$defs/Site/properties/height | illegal | under $defs, type "number" | no: from.height is a number, which may have a fraction, and a header takes only integers',
    '/$defs/Spare | illegal | under $defs | no: nothing uses this definition',
  ]);
});

test('the forecast knows that source can give a required argument a null default', () => {
  const schema = object({ a: { type: ['string', 'null'] } }, { required: ['a'] });
  expect(cellsOf(schema)[0]).toMatch(/yes, at a, with --unsafe$/);
  expect(cellsOf(schema, { generated: true, validates: false })[0]).toMatch(/yes, at a$/);
});

test('the schema is left as it was', () => {
  const schema = structuredClone(NESTED);
  mapOf(schema);
  expect(schema).toStrictEqual(NESTED);
});

test('each row is what check and fix make of an annotation there', () => {
  const seen = new Set<string>();
  for (const seed of seeds(150)) {
    const bare = withoutAnnotations(generateSchema(random(seed)));
    for (const row of mapOf(bare)) {
      const inputSchema: any = structuredClone(bare);
      const site = valueAt(inputSchema, row.pointer);
      if (typeof site !== 'object') continue;
      site[H] = 'Trial';
      const where = `${row.pointer} in ${JSON.stringify(bare)}`;

      const verdicts = { legal: 'conforms', ambiguous: 'ambiguous', illegal: 'dropped' };
      expect(checkTool({ inputSchema }).verdict, where).toBe(verdicts[row.status]);
      if (row.status === 'legal') continue;

      const sent = (options) =>
        fixTool({ inputSchema }, options).headers.map(({ path }) => path.join('.'));
      if (row.fix.status !== 'possible') {
        expect(sent({ unsafe: true }), where).toEqual([]);
        seen.add(row.fix.status);
        continue;
      }
      const { flags } = row.fix;
      const unsafe = flags.includes('--unsafe');
      for (const argument of row.fix.arguments) {
        const keep = flags.includes('--keep') ? { Trial: argument } : {};
        expect(sent({ unsafe, keep }), where).toEqual([argument]);
        if (unsafe) expect(sent({ keep }), where).toEqual([]);
      }
      if (flags.includes('--keep')) expect(sent({ unsafe }), where).toEqual([]);
      seen.add(flags.join(' '));
    }
  }
  expect([...seen]).toEqual(expect.arrayContaining(['', '--keep', '--unsafe', 'impossible']));
});

test('a union of a thousand models gets every row, and forecasts while its allowance lasts', () => {
  const anyOf = Array.from({ length: 1000 }, (_, n) => object({ [`p${n}`]: { type: 'string' } }));
  const rows = mapOf(object({ choice: { anyOf } }));
  expect(rows).toHaveLength(2001);
  expect([rows[2].fix.status, rows.at(-1).fix.status]).toEqual(['impossible', 'undetermined']);
});
