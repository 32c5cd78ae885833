import { describe, expect, test } from 'vitest';
import { listArguments } from '../../src/explain/arguments.js';
import { JSON_HOST, plan } from '../../src/rewrite/plan.js';
import type { FixOptions } from '../../src/rewrite/types.js';
import { unmet } from '../../src/rewrite/wanted.js';
import { H } from '../support/tools.js';

const STRING = { type: 'string' };
const named = (name: unknown) => ({ ...STRING, [H]: name });
const ref = (name: string) => ({ $ref: `#/$defs/${name}` });
const object = (properties: object, rest = {}) => ({ type: 'object', properties, ...rest });
const want = (...lines: string[]) =>
  lines
    .map((line) => line.split('='))
    .map(([name, path]) => ({ name: name!, path: path!.split('.') }));

function add(schema: any, lines: string[], options: FixOptions = {}): any {
  const planned = plan(schema, { ...options, wanted: want(...lines) });
  if (planned.kind !== 'fix') return planned;
  expect(plan(planned.schema, { wanted: want(...lines) })).toEqual({ kind: 'conforms' });
  return { schema: planned.schema, kinds: planned.steps.map(({ kind }) => kind) };
}

describe('adding', () => {
  test('annotates a plain argument and leaves the headers that work', () => {
    const rest = {
      api_key: named('Key'),
      job: object({ id: named('Id') }, { type: ['object', 'null'] }),
    };
    expect(
      add(object({ zone: STRING, ...rest }), ['Zone=zone', 'Other=absent'], { exact: true }),
    ).toEqual({
      schema: object({ zone: named('Zone'), ...rest }),
      kinds: ['annotate'],
    });
  });

  test('has nothing to do for an argument that is absent or has the name in another case', () => {
    expect(add(object({ zone: named('ZONE') }), ['Zone=zone', 'Id=id']).kind).toBe('conforms');
  });

  test('makes a nested nullable reachable', () => {
    const $defs = { Site: object({ zone: { anyOf: [STRING, { type: 'null' }] } }) };
    expect(add(object({ site: ref('Site') }, { $defs }), ['Zone=site.zone'])).toEqual({
      schema: object({ site: object({ zone: named('Zone') }) }),
      kinds: ['inline', 'annotate', 'collapse-null', 'remove-definition'],
    });
  });

  test('leaves a definition that another argument shares', () => {
    const $defs = { Id: STRING };
    expect(add(object({ a: ref('Id'), b: ref('Id') }, { $defs }), ['A=a']).schema).toEqual(
      object({ a: named('A'), b: ref('Id') }, { $defs }),
    );
  });

  test('gives an argument that refers to the annotated one a definition without the header', () => {
    expect(add(object({ a: STRING, b: { $ref: '#/properties/a' } }), ['A=a']).schema).toEqual(
      object({ a: named('A'), b: ref('a') }, { $defs: { a: STRING } }),
    );
  });

  test('does not take the header of another argument, which this one refers to, for a wrong one', () => {
    expect(add(object({ a: named('A'), b: { $ref: '#/properties/a' } }), ['B=b']).schema).toEqual(
      object({ a: named('A'), b: named('B') }),
    );
  });

  test('finds a name with a dot in it', () => {
    expect(add(object({ 'a.b': STRING }), ['A=a.b']).schema).toEqual(object({ 'a.b': named('A') }));
  });

  test('restates an argument that every branch has', () => {
    const oneOf = [object({ zone: STRING, a: STRING }), object({ zone: STRING, b: STRING })];
    expect(add({ type: 'object', oneOf }, ['Zone=zone']).schema).toEqual(
      object({ zone: named('Zone') }, { oneOf }),
    );
  });

  test.each([
    [{ type: 'array', items: STRING }, 'can be array'],
    [{ type: 'number' }, 'is a number'],
    [true, 'has no type'],
  ])('refuses the whole tool for %j, which stripping does not lift', (zone, words) => {
    const schema = object({ id: STRING, zone });
    expect(add(schema, ['Id=id', 'Zone=zone'], { stripUnfixable: true }).refusals).toEqual([
      {
        kind: 'schema',
        pointer: expect.any(String),
        reason: expect.stringContaining(words),
        remedy: expect.any(String),
      },
    ]);
  });

  test('sends a secret only under unsafe', () => {
    const schema = object({ api_key: STRING });
    expect(add(schema, ['K=api_key']).refusals).toMatchObject([{ liftedBy: { unsafe: true } }]);
    expect(add(schema, ['K=api_key'], { unsafe: true }).kinds).toEqual([
      'annotate',
      'send-credential',
    ]);
  });
});

describe('renaming', () => {
  test.each(['Zoen', 'Zo ne', null])('replaces %j only under unsafe', (old) => {
    const schema = object({ zone: named(old) });
    expect(add(schema, ['Zone=zone']).refusals).toMatchObject([{ kind: 'level' }]);
    expect(add(schema, ['Zone=zone'], { unsafe: true })).toEqual({
      schema: object({ zone: named('Zone') }),
      kinds: ['rename'],
    });
  });

  test('swaps two names', () => {
    expect(
      add(object({ a: named('B'), b: named('A') }), ['A=a', 'B=b'], { unsafe: true }).schema,
    ).toEqual(object({ a: named('A'), b: named('B') }));
  });

  test('leaves the old name to the other user of its definition', () => {
    const schema = object({ a: ref('Id'), b: ref('Id') }, { $defs: { Id: named('Id') } });
    expect(add(schema, ['A=a'], { unsafe: true }).schema).toEqual(
      object({ a: named('A'), b: named('Id') }),
    );
  });
});

describe('one header and several arguments', () => {
  test('two that are listed need a choice', () => {
    const schema = object({ a: STRING, b: STRING });
    expect(add(schema, ['A=a', 'A=b']).refusals[0].liftedBy).toEqual({
      option: 'keep',
      header: 'A',
      choices: ['a', 'b'],
    });
    expect(add(schema, ['A=a', 'A=b'], { keep: { a: 'b' } }).schema).toEqual(
      object({ a: STRING, b: named('A') }),
    );
  });

  test('it leaves an argument that is not listed only by choice', () => {
    const schema = object({ a: STRING, b: named('A') });
    expect(add(schema, ['A=a']).refusals[0].liftedBy.choices).toEqual(['a']);
    expect(add(schema, ['A=a'], { keep: { A: 'a' } })).toEqual({
      schema: object({ a: named('A'), b: STRING }),
      kinds: ['annotate', 'remove-unkept'],
    });
  });

  test('the contract chooses among those that have it', () => {
    expect(add(object({ a: named('A'), b: named('A') }), ['A=b']).schema).toEqual(
      object({ a: STRING, b: named('A') }),
    );
  });

  test.each([{}, { A: 'list' }])('an array is never offered, with keep %j', (keep) => {
    const schema = object({ list: { type: 'array', [H]: 'A' }, one: named('A') });
    expect(add(schema, [], { keep }).refusals).toMatchObject([
      { kind: 'choice', liftedBy: { choices: ['one'] } },
    ]);
  });
});

describe('a root in a list', () => {
  test.each([{}, { type: ['object', 'null'] }, { anyOf: [{ required: ['a'] }] }])(
    '%j is declared an object',
    (schema) => {
      expect(plan(schema).kind).toBe('conforms');
      expect(add(schema, [], { listed: true })).toEqual({
        schema: { ...schema, type: 'object' },
        kinds: ['declare-type'],
      });
    },
  );

  test.each([{ type: 'array' }, { $ref: '#' }, { type: 'object', $schema: null }])(
    '%j is refused',
    (schema) => {
      expect(add(schema, [], { listed: true }).kind).toBe('refused');
    },
  );
});

test('unmet looks through references, nullables and compositions', () => {
  const $defs = {
    Site: { allOf: [object({ zone: STRING, rack: { anyOf: [named('Rcak'), { type: 'null' }] } })] },
  };
  const schema = object(
    { id: named('Id'), site: { anyOf: [ref('Site'), { type: 'null' }] } },
    { $defs },
  );
  const at = '/$defs/Site/allOf/0/properties';
  expect(unmet(schema, want('Id=id', 'Zone=site.zone', 'Rack=site.rack', 'No=none'))).toEqual([
    { kind: 'missing', name: 'Zone', path: ['site', 'zone'], pointer: `${at}/zone` },
    {
      kind: 'wrong',
      name: 'Rack',
      path: ['site', 'rack'],
      pointer: `${at}/rack/anyOf/0`,
      sent: 'Rcak',
    },
  ]);
});

test('listArguments says what each argument could be, and enters a recursion once', () => {
  const $defs = { Node: object({ id: { type: ['integer', 'null'] }, next: ref('Node') }) };
  const schema = object(
    { zone: named('Zone'), query: STRING, api_key: STRING, node: ref('Node') },
    { $defs },
  );
  const rows = listArguments(schema, JSON_HOST).map(({ path, ...rest }) =>
    [
      path.join('.'),
      ...Object.entries(rest).flatMap(([key, value]) => (value === true ? key : value || [])),
    ].join(' '),
  );
  expect(rows).toEqual([
    'zone string Zone',
    'query string freeText',
    'api_key string needsUnsafe secret',
    'node',
    'node.id integer',
    'node.next',
  ]);
});
