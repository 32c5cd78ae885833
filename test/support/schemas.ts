import type { Random } from './random.js';
import { H } from './tools.js';

export const DRAFT_07 = 'http://json-schema.org/draft-07/schema#';
export const DRAFT_2019 = 'https://json-schema.org/draft/2019-09/schema';
export const NAMES = ['a', 'b', 'c'];
export const SCALARS = [null, 'x', 'yy', 'xyz', '', 0, 1, 7, 1.5, true, false];

/** A schema with annotations behind every kind of composition and reference. */
export function generateSchema({ below, chance, pick }: Random): any {
  const dialect = pick([undefined, undefined, DRAFT_07, DRAFT_2019]);
  const legacy = dialect === DRAFT_07;
  const holder = legacy ? 'definitions' : '$defs';
  const definitions: Record<string, any> = {};
  const loose: any[] = [];
  let headers = 0;

  const define = (schema: any) => {
    const name = `D${Object.keys(definitions).length}`;
    definitions[name] = schema;
    if (typeof schema !== 'object' || !chance(25)) return { $ref: `#/${holder}/${name}` };
    if (chance(40) && !JSON.stringify(schema).includes('"$')) {
      schema.$id = `urn:example:${name}`;
      return { $ref: schema.$id };
    }
    if (legacy) schema.$id = `#${name}`;
    else schema[dialect || chance(70) ? '$anchor' : '$dynamicAnchor'] = name;
    return schema.$dynamicAnchor ? { $ref: `#/${holder}/${name}` } : { $ref: `#${name}` };
  };
  const anywhere = () => {
    loose.push({ $ref: '#' });
    return loose.at(-1);
  };
  const wrap = (inner: any, siblings: () => any): any => {
    if (chance(40)) return inner;
    const outer = pick([
      () => define(inner),
      () => define(inner),
      () => ({ allOf: [inner] }),
      () => ({ allOf: [inner, pick([siblings, () => true])()] }),
      () => ({ anyOf: [inner, { type: 'null' }] }),
      () => ({ oneOf: [{ type: 'null' }, inner] }),
      () => ({ anyOf: [pick([false, { not: {} }]), inner] }),
      () => ({ [pick(['anyOf', 'oneOf'])]: [inner, variant(inner, siblings)] }),
    ])();
    return wrap(chance(35) ? { ...siblings(), ...outer } : outer, siblings);
  };
  const variant = (schema: any, siblings: () => any) => ({
    ...JSON.parse(JSON.stringify(schema)),
    ...siblings(),
  });

  const constraints = () =>
    pick([
      () => ({ minLength: below(3) }),
      () => ({ maxLength: 1 + below(2) }),
      () => ({ pattern: pick(['^x', 'z$']) }),
      () => ({ minimum: below(3) }),
      () => ({ enum: SCALARS.filter((_, index) => index === 1 || chance(50)) }),
      () => ({ type: pick(['string', ['string', 'null'], ['integer', 'string', 'boolean']]) }),
      () => ({ default: pick([null, null, 'x']) }),
      () => ({ description: 'text' }),
    ])();
  const leaf = (annotated: boolean) => {
    const type = pick(['string', 'string', 'integer', 'boolean']);
    const base: any = pick([
      { type },
      { type },
      { type, ...constraints() },
      { type: [type, 'null'] },
      {
        enum: pick([
          ['x', 'yy'],
          ['x', null],
          [0, 1],
        ]),
      },
      { type: 'number', multipleOf: 1 },
    ]);
    if (!annotated) return wrap(base, constraints);
    const annotation = { [H]: `H${headers++}` };
    return chance(60)
      ? wrap({ ...base, ...annotation }, constraints)
      : { ...wrap(base, constraints), ...annotation };
  };

  const objectKeywords = (): any =>
    pick([
      () => ({ required: [pick(NAMES)] }),
      () => ({
        properties: { [pick(NAMES)]: pick([() => leaf(false), constraints, () => true])() },
      }),
      () => ({ additionalProperties: pick([false, true, { type: 'string' }]) }),
      () => (legacy ? {} : { unevaluatedProperties: false }),
      () => ({ patternProperties: { '^c': constraints() } }),
      () => ({ type: pick(['object', ['object', 'null']]) }),
      () => pick([{ maxProperties: 2 }, { minProperties: 1 }]),
      () => ({ default: pick([null, {}]) }),
      () => ({ if: { required: ['a'] }, else: { required: ['b'] } }),
    ])();
  const object = (depth: number): any => {
    const properties: any = {};
    for (const name of NAMES.filter(() => chance(65))) {
      const kind = below(100);
      if (kind < 40 && headers < 3) properties[name] = leaf(true);
      else if (kind < 65 && depth < 2) properties[name] = wrap(object(depth + 1), objectKeywords);
      else if (kind < 80) properties[name] = { type: 'array', items: anywhere() };
      else if (kind < 86) properties[name] = anywhere();
      else properties[name] = pick([() => leaf(false), () => true])();
    }
    const type = pick(['object', 'object', 'object', ['object', 'null'], undefined]);
    const base = { ...(chance(40) && objectKeywords()), ...(type && { type }), properties };
    return chance(25) ? { ...base, required: Object.keys(properties).slice(0, 1) } : base;
  };

  const root = chance(75) ? object(0) : wrap(object(0), objectKeywords);
  if (chance(10)) definitions.Unused = leaf(true);
  const schema = {
    ...(dialect && { $schema: dialect }),
    ...root,
    type: 'object',
    [holder]: definitions,
  };
  const pointers = pointersIn(schema, '', false).filter(([, target]) => !loose.includes(target));
  for (const reference of loose) reference.$ref = `#${pick(pointers)[0]}`;
  if (!dialect && chance(5)) {
    schema.$dynamicAnchor = 'top';
    schema.properties = { ...schema.properties, c: { items: { $dynamicRef: '#top' } } };
  }
  return JSON.parse(JSON.stringify(schema));
}

function pointersIn(schema: any, pointer: string, embedded: boolean): [string, any][] {
  if (typeof schema !== 'object') return [[pointer, schema]];
  if (embedded && schema.$id?.startsWith('urn')) return [[pointer, schema]];
  const below = ['properties', '$defs', 'definitions', 'anyOf', 'oneOf', 'allOf'].flatMap(
    (keyword) =>
      Object.entries(schema[keyword] ?? {}).flatMap(([key, sub]) =>
        pointersIn(sub, `${pointer}/${keyword}/${key}`, true),
      ),
  );
  return [[pointer, schema], ...below];
}

export function generateValue(random: Random, depth = 0): any {
  const { chance, pick } = random;
  if (depth > 0 && (depth > 3 || chance(50))) return pick(SCALARS);
  if (depth > 0 && chance(25)) return [generateValue(random, depth + 1)];
  const names = NAMES.filter(() => chance(40));
  return Object.fromEntries(names.map((name) => [name, generateValue(random, depth + 1)]));
}
