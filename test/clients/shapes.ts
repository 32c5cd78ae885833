/** A schema, a call, and the headers that its author wants that call to carry. */
export interface Sample {
  title: string;
  schema: Record<string, unknown>;
  arguments: object;
  /** By lower-case name. */
  headers: Record<string, string>;
}

const H = { 'x-mcp-header': 'Zone' };
const NULL = { type: 'null' };
const STRING = { type: 'string' };
const ZONE = { ...STRING, ...H };

const object = (properties: object, rest = {}) => ({ type: 'object', properties, ...rest });
const SITE = object({ zone: ZONE });
const PLAIN_SITE = object({ zone: STRING });
const SITE_REF = { $ref: '#/$defs/Site' };

function sample(title: string, schema: Sample['schema'], args: object, sent = 'eu'): Sample {
  return { title, schema, arguments: args, headers: { 'mcp-param-zone': sent } };
}

/** The annotation is on `zone`. */
const leaf = (title: string, zone: object, value: unknown = 'eu', sent = String(value)) =>
  sample(title, object({ zone }), { zone: value }, sent);

/** The annotation is on `site.zone`. */
const parent = (title: string, site: object, rest = {}) =>
  sample(title, object({ site }, rest), { site: { zone: 'eu' } });

/** `zone` is beyond reproach, and `other` is there to confuse the client. */
const beside = (title: string, other: unknown, rest = {}) =>
  sample(title, object({ zone: ZONE, other }, rest), { zone: 'eu' });

export const BROKEN = [
  parent('Behind `$ref`', SITE_REF, { $defs: { Site: SITE } }),
  parent('Inlined, with the old definition left', SITE, { $defs: { Site: SITE } }),
  parent('Under `anyOf`', { anyOf: [SITE, NULL] }),
  parent('Under `allOf`', { allOf: [SITE] }),
  parent('Under `items`', { type: 'array', items: SITE }),
  parent('Under draft-07 `dependencies`', { dependencies: { rack: SITE } }),
  leaf('No `type`', { anyOf: [STRING, NULL], ...H }),
  leaf('Type `["string", "null"]`', { type: ['string', 'null'], ...H }),
  leaf('Type `number`', { type: 'number', ...H }, 7),
  leaf('Integer with an unsafe `maximum`', { type: 'integer', maximum: 2 ** 63, ...H }, 7),
  leaf('Name with a space', { ...STRING, 'x-mcp-header': 'The Zone' }),
  beside('Name used twice, in another case', { ...STRING, 'x-mcp-header': 'ZONE' }),
];

/** Each form that a fix writes, in any language. */
export const REWRITTEN = [
  leaf('Collapsed to one `type`', ZONE),
  leaf('`type` declared beside `enum`', { ...ZONE, enum: ['eu', 'us'] }),
  leaf('`type` declared beside `anyOf`', { anyOf: [STRING, NULL], ...ZONE, default: null }),
  parent('Inlined parent', SITE),
  parent('Restated beside `anyOf`', { anyOf: [PLAIN_SITE, NULL], properties: { zone: ZONE } }),
  parent('Restated beside `allOf`', { allOf: [PLAIN_SITE], properties: { zone: ZONE } }),
  parent(
    'Restated beside `$ref`',
    { ...SITE_REF, properties: { zone: ZONE } },
    { $defs: { Site: PLAIN_SITE } },
  ),
  parent('Null kept as `anyOf` of two types', {
    anyOf: [{ type: 'object' }, NULL],
    properties: { zone: ZONE },
  }),
];

export const CONFORMING = [
  leaf('Integer', { type: 'integer', ...H }, 2 ** 53 - 1),
  leaf('Boolean', { type: 'boolean', ...H }, false),
  leaf('Value outside ASCII', ZONE, 'Zürich', '=?base64?WsO8cmljaA==?='),
  parent('Type array on a parent', { ...SITE, type: ['object', 'null'] }),
  beside('Type array on another property', { type: ['string', 'null'] }),
  beside('Another property is `true`', true),
  beside('Another property is named `x-mcp-header`', object({ 'x-mcp-header': STRING })),
  beside('The key inside `default`', { default: H }),
  beside('The key inside `examples`', { examples: [H] }),
  beside('The key inside OpenAPI’s `example`', { example: H }),
  beside('The key inside an extension keyword', { 'x-origin': { parameters: [H] } }),
  beside('Another property is not a schema', 'string'),
  beside('Another property has `properties: []`', { type: 'object', properties: [] }),
  beside('Another property has `properties: null`', { type: 'object', properties: null }),
  beside('A nested property is `null`', object({ rack: null })),
  beside('A nested property is not a schema', object({ required: ['rack'] })),
  sample('No `type` at the root', { properties: { zone: ZONE } }, { zone: 'eu' }),
  sample('Type array at the root', { ...SITE, type: ['object', 'null'] }, { zone: 'eu' }),
  beside('`$schema` is `null`', STRING, { $schema: null }),
  beside('`$schema` is a number', STRING, { $schema: 7 }),
];
