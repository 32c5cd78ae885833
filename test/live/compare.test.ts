import { describe, expect, test } from 'vitest';
import { fixTool } from '../../src/index.js';
import { compareListings } from '../../src/live/compare.js';
import { random, seeds } from '../support/random.js';
import { generateSchema } from '../support/schemas.js';
import { NULLABLE_ZONE, tool, ZONE } from './support.js';

const STRING = { type: 'string' };
const object = (properties: object, rest = {}) => ({ type: 'object', properties, ...rest });
const ref = (name: string) => ({ $ref: `#/$defs/${name}` });
const sending = (...path: string[]) => [
  { name: 'job', headers: [{ name: 'Zone', path, type: 'string' as const }] },
];

const EXPECTED = sending('zone');
const BROKEN = tool('job', { zone: NULLABLE_ZONE });
const FIXED = tool('job', { zone: ZONE });
const PING = tool('ping', {}, { description: 'Ping.' });

describe('a patched tool', () => {
  test('passes when it conforms, whatever the order of tools and keys', () => {
    const reordered = Object.fromEntries(Object.entries(PING).reverse());
    expect(compareListings(EXPECTED, [BROKEN, PING], [reordered, FIXED])).toEqual([]);
    expect(compareListings(EXPECTED, undefined, [FIXED, PING])).toEqual([]);
  });

  test.each([
    [[], /^"job" is no longer listed\.$/],
    [[BROKEN], /^"job" is listed exactly as before the patch.*rebuild/],
    [[FIXED, FIXED], /listed 2 times/],
    [[{ name: 'job' }], /has no input schema/],
    [[tool('job', { zone: { items: ZONE } })], /is not fixed on the server: "Zone"/],
    [[tool('job', { zone: STRING })], /sends no header instead of Zone \(string zone\)/],
    [[tool('job', { area: ZONE })], /sends Zone \(string area\) instead of/],
    [[tool('job', { zone: { ...ZONE, type: 'integer' } })], /sends Zone \(integer zone\)/],
    [[{ ...FIXED, title: 'Job' }], /is fixed, but \/title was absent, and is now "Job"\.$/],
    [[{ ...FIXED, outputSchema: object({}) }], /its output schema has changed/],
  ])('fails as %j', (after, difference) => {
    expect(compareListings(EXPECTED, [BROKEN], after)).toEqual([expect.stringMatching(difference)]);
  });

  test('passes under the name that the framework gives its argument', () => {
    const [broken, fixed] = [NULLABLE_ZONE, ZONE].map((area) => tool('job', { area }));
    expect(compareListings(EXPECTED, [broken], [fixed])).toEqual([]);
    expect(compareListings(EXPECTED, undefined, [fixed])).toEqual([]);
    expect(compareListings(EXPECTED, [broken], [tool('job', { other: ZONE })])).toContain(
      '"job" is fixed, but argument other is new.',
    );
  });

  test('fails past the limit on references', () => {
    const $defs = Object.fromEntries(Array.from({ length: 300 }, (_, i) => [i, ref(`${i + 1}`)]));
    const chained = (zone: object) => ({
      name: 'job',
      inputSchema: object({ zone, far: ref('0') }, { $defs }),
    });
    expect(compareListings(EXPECTED, [chained(NULLABLE_ZONE)], [chained(ZONE)])).toEqual([
      '"job" is more than 256 references and properties deep, which is the limit.',
    ]);
  });

  test('is found under another name only if the patch is seen to change that tool', () => {
    const [broken, fixed] = [BROKEN, FIXED].map((each) => ({ ...each, name: 'ops_job' }));
    expect(compareListings(EXPECTED, [broken], [fixed])).toEqual([]);
    for (const before of [[fixed], undefined]) {
      expect(compareListings(EXPECTED, before, [fixed])).toEqual([
        expect.stringMatching(/^"job" is not listed\./),
      ]);
    }
  });
});

test.each([
  [[], 'it is no longer listed'],
  [[PING, PING], 'it is listed 2 times, not 1'],
  [[{ ...PING, description: 'Pong.' }], '/description was "Ping.", and is now "Pong."'],
  [[{ ...PING, inputSchema: object([]) }], '/inputSchema/properties was {}, and is now []'],
])('another tool may not become %j', (others, change) => {
  expect(compareListings(EXPECTED, [BROKEN, PING], [FIXED, ...others])).toEqual([
    `"ping" was not patched, yet ${change}.`,
  ]);
});

test('no tool may appear', () => {
  expect(compareListings(EXPECTED, [BROKEN], [FIXED, PING])).toEqual([
    '"ping" was not patched, yet it is newly listed.',
  ]);
});

describe('the other arguments of a patched tool', () => {
  const Tree = (name: string) => object({ leaves: { type: 'array', items: ref(name) } });
  const RACK = { type: 'integer', minimum: 1 };
  const before = {
    name: 'job',
    inputSchema: object(
      {
        site: { anyOf: [ref('Site'), { type: 'null' }] },
        spares: { items: ref('Site') },
        tree: ref('Tree'),
      },
      {
        $defs: {
          Site: object({ zone: ZONE, rack: ref('Rack') }, { required: ['zone', 'rack'] }),
          Rack: RACK,
          Tree: Tree('Tree'),
        },
      },
    ),
    outputSchema: object({ zone: ZONE }),
  };
  const compare = (members: object, required = ['rack'], Node: object = Tree('Node')) => {
    const site = object({ zone: ZONE, ...members }, { required });
    const spares = { items: object({ zone: STRING, rack: RACK }) };
    const inputSchema = object({ site, spares, tree: ref('Node') }, { $defs: { Node } });
    const after = { name: 'job', inputSchema, outputSchema: object({ zone: STRING }) };
    return compareListings(sending('site', 'zone'), [before], [after]).map((difference) =>
      difference.replace('"job" is fixed, but argument ', ''),
    );
  };

  test('may be inlined, have their definitions renamed, and lose a shared annotation', () => {
    expect(compare({ rack: RACK })).toEqual([]);
  });

  test('may not come, go or change', () => {
    expect(compare({})).toEqual(['site.rack is gone.']);
    expect(compare({ rack: RACK, row: RACK })).toEqual(['site.row is new.']);
    expect(compare({ rack: RACK }, [])).toEqual(['site.rack is no longer required.']);
    expect(compare({ rack: { type: 'integer' } })).toEqual([
      'site.rack has changed: /minimum was 1, and is now absent.',
    ]);
    expect(compare({ rack: RACK }, ['rack'], { ...Tree('Node'), maxProperties: 1 })).toEqual([
      'tree has changed: /maxProperties was absent, and is now 1.',
    ]);
  });
});

test('a server that lists a generated schema as it was rewritten is never contradicted', () => {
  let fixes = 0;
  for (const seed of seeds(500)) {
    const before = { name: 'job', inputSchema: generateSchema(random(seed)) };
    const options = { unsafe: seed % 2 === 0, stripUnfixable: seed % 3 === 0 };
    const { status, tool: after, headers } = fixTool(before, options);
    if (status !== 'fixed') continue;
    fixes++;
    expect(compareListings([{ name: 'job', headers }], [before], [after]), `seed ${seed}`).toEqual(
      [],
    );
  }
  expect(fixes).toBeGreaterThan(100);
});
