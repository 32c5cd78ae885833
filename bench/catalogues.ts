import { random, type Random } from '../test/support/random.js';

const H = 'x-mcp-header';
const WORDS =
  'the a job site queue list of to for in zone rack when given name café filter results page owner label state return'.split(
    ' ',
  );
const NAMES =
  'query owner repo limit cursor state label path region tenant sort title body draft shard branch'.split(
    ' ',
  );

/** Tools shaped like those of public servers. Every `period`th has an annotation that drops it. */
export function catalogue(count: number, period = 10): { tools: object[] } {
  const source = random(count);
  const tools = Array.from({ length: count }, (_, index) => ({
    name: `tool_${index}`,
    // One such character makes the whole text twice as wide in memory, as in real catalogues.
    description: `${sentence(source, 40)} — ${index}`,
    inputSchema: index % period === 0 ? brokenSchema(source) : object(source),
  }));
  return { tools };
}

/** One tool, with `count` nullable annotated properties in a nested model. */
export function wideTool(count: number): object {
  const fields = Array.from({ length: count }, (_, index) => [
    `f${index}`,
    { ...nullable({ type: 'string' }), [H]: `H${index}` },
  ]);
  const $defs = { Request: { type: 'object', properties: Object.fromEntries(fields) } };
  return {
    name: 'wide',
    inputSchema: { type: 'object', properties: { request: { $ref: '#/$defs/Request' } }, $defs },
  };
}

function brokenSchema(source: Random): object {
  const schema = object(source);
  const leaf = { type: 'string', [H]: 'Zone' };
  if (source.chance(60))
    return { ...schema, properties: { ...schema.properties, zone: nullable(leaf) } };

  const model = object(source);
  const site = { $ref: '#/$defs/Site' };
  return {
    ...schema,
    properties: { ...schema.properties, site: source.chance(50) ? site : nullable(site) },
    $defs: { Site: { ...model, properties: { ...model.properties, zone: leaf } } },
  };
}

function object(source: Random): { type: string; properties: object; required: string[] } {
  const names = [...new Set(Array.from({ length: 1 + source.below(8) }, () => source.pick(NAMES)))];
  const properties = Object.fromEntries(names.map((name) => [name, property(source)]));
  return { type: 'object', properties, required: names.slice(0, 1) };
}

function property(source: Random): object {
  const shape = source.pick([
    { type: 'string' },
    { type: 'string' },
    { type: 'string', enum: ['open', 'closed', 'all'] },
    { type: 'integer', minimum: 1, maximum: 100 },
    { type: 'boolean', default: false },
    { type: 'array', items: { type: 'string' } },
    nullable({ type: 'string' }),
  ]);
  return { ...shape, description: sentence(source, 14) };
}

function nullable(schema: object): object {
  return { anyOf: [schema, { type: 'null' }], default: null };
}

function sentence(source: Random, words: number): string {
  return Array.from({ length: words / 2 + source.below(words) }, () => source.pick(WORDS)).join(
    ' ',
  );
}
