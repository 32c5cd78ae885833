import { describe, expect, test } from 'vitest';
import { fixer, summary, tool, Z, type Files } from './support.js';

const run = fixer();

/** Adds the header Zone to the arguments at these paths. */
async function add(source: string | Files, paths = ['zone'], options = {}) {
  const files = typeof source === 'string' ? { 'a.ts': Z + source } : source;
  const contract = { headers: { Zone: paths } };
  return summary(await run({ '.prettierrc': 'printWidth: 1', ...files }, { contract, ...options }));
}

describe('adding a header', () => {
  test('ends the chain of an argument that is written in place', async () => {
    expect(
      await add(
        tool("{ zone: z.string().describe('Where').optional() }") +
          tool("{ zone: z.int().meta({ title: 'Zone' }) }", 'u') +
          tool('{ zone: z.literal([1, 2]).nullable() }', 'v'),
      ),
    ).toMatchInlineSnapshot(`
      "a.ts
      + t: { zone: z.string().describe('Where').optional().meta({ H: 'Zone' }) }
      + u: { zone: z.int().meta({ title: 'Zone', H: 'Zone' }) }
      + v: { zone: z.literal([1, 2]).nullable().meta({ H: 'Zone', type: 'integer' }).default(null) }"
    `);
  });

  test('annotates once the constant that serves only this argument', async () => {
    expect(
      await add(
        `const Slug = z.string();\nconst Zone = Slug.min(2);\n${tool('{ zone: Zone }, outputSchema: { id: Zone }')}${tool("{ zone: Zone.describe('Where').optional() }", 'u')}`,
      ),
    ).toMatchInlineSnapshot(`
      "a.ts
      - const Zone = Slug.min(2);
      + const Zone = Slug.min(2).meta({ H: 'Zone' });"
    `);
  });

  test('annotates once a constant that serves two paths of the contract', async () => {
    expect(
      await add(
        `const Zone = z.string();\n${tool('{ zone: Zone }')}${tool('{ site: z.object({ zone: Zone }) }', 'u')}`,
        ['zone', 'site.zone'],
      ),
    ).toMatchInlineSnapshot(`
      "a.ts
      - const Zone = z.string();
      + const Zone = z.string().meta({ H: 'Zone' });"
    `);
  });

  test('gives it to no namesake that the contract leaves out', async () => {
    expect(
      await add(
        `const Zone = z.string();\n${tool('{ zone: Zone }')}${tool('{ site: z.object({ zone: Zone }) }', 'u')}`,
      ),
    ).toMatchInlineSnapshot(`
      "a.ts
      + t: { zone: Zone.meta({ H: 'Zone' }) }"
    `);
  });

  test('gives the tools that make that constant nullable one variant', async () => {
    expect(
      await add(
        `const Zone = z.string();\n${tool('{ zone: Zone }')}${tool('{ zone: Zone.nullish() }', 'u')}${tool('{ zone: Zone.nullable() }', 'v')}`,
      ),
    ).toMatchInlineSnapshot(`
      "a.ts
      - const Zone = z.string();
      + const Zone = z.string().meta({ H: 'Zone' });
      + /** \`Zone\` or null, as an argument that sends the header Zone. */
      + const ZoneOrNull = Zone
      +   .meta({ H: undefined })
      +   .nullable()
      +   .meta({ H: 'Zone', type: 'string' });
      + u: { zone: ZoneOrNull.optional() }
      + v: { zone: ZoneOrNull.default(null) }"
    `);
  });

  test('leaves a general constant alone', async () => {
    expect(
      await add(
        `const id = z.string();\n${tool('{ zone: id, user: id }')}${tool('{ zone: id.optional() }', 'u')}`,
      ),
    ).toMatchInlineSnapshot(`
      "a.ts
      + /** \`id\` as an argument that sends the header Zone. */
      + const zoneId = id.meta({ H: 'Zone' });
      + t: { zone: zoneId, user: id }
      + u: { zone: zoneId.optional() }"
    `);
  });

  test('annotates once a shape that tools spread', async () => {
    expect(
      await add(
        `const Id = z.string();\nconst common = { zone: Id, user: Id };\n${tool('{ ...common }')}${tool('{ ...common, n: z.int() }', 'u')}`,
      ),
    ).toMatchInlineSnapshot(`
      "a.ts
      - const common = { zone: Id, user: Id };
      + const common = { zone: Id.meta({ H: 'Zone' }), user: Id };"
    `);
  });

  test('annotates one of two uses of an object', async () => {
    expect(
      await add(`const End = z.object({ zone: z.string() });\n${tool('{ from: End, to: End }')}`, [
        'to.zone',
      ]),
    ).toMatchInlineSnapshot(`
      "a.ts
      + t: { from: End, to: End.extend({ zone: End.shape.zone.meta({ H: 'Zone' }) }) }"
    `);
  });

  test('makes a nested argument reachable in the same edit', async () => {
    expect(
      await add(
        `const Site = z.object({ zone: z.string() }).meta({ id: 'Site' });\n${tool('{ site: Site }')}${tool('{ site: z.object({ zone: z.string() }).nullish() }', 'u')}`,
        ['site.zone'],
      ),
    ).toMatchInlineSnapshot(`
      "a.ts
      - const Site = z.object({ zone: z.string() }).meta({ id: 'Site' });
      + const Site = z.object({ zone: z.string().meta({ H: 'Zone' }) });
      + u: { site: z.object({ zone: z.string() }).nullish().meta({ properties: { zone: { type: 'string', H: 'Zone' } } }) }"
    `);
  });

  test('declares it beside the branches of a union', async () => {
    const branch = (k: number) => `z.object({ k: z.literal(${k}), zone: z.string() })`;
    expect(await add(tool(`z.discriminatedUnion('k', [${branch(1)}, ${branch(2)}])`)))
      .toMatchInlineSnapshot(`
      "a.ts
      + t: z.discriminatedUnion('k', [z.object({ k: z.literal(1), zone: z.string() }), z.object({ k: z.literal(2), zone: z.string() })]).meta({ properties: { zone: { type: 'string', H: 'Zone' } } })"
    `);
  });

  test('leaves a helper that makes other arguments alone', async () => {
    expect(
      await add(
        `const text = (about) => z.string().describe(about);\n${tool("{ zone: text('Where'), user: text('Who') }")}`,
      ),
    ).toMatchInlineSnapshot(`
      "a.ts
      + t: { zone: text('Where').meta({ H: 'Zone' }), user: text('Who') }"
    `);
  });

  test('is written as zod/mini does', async () => {
    expect(await add({ 'a.ts': `import * as z from 'zod/mini';\n${tool('{ zone: z.string() }')}` }))
      .toMatchInlineSnapshot(`
      "a.ts
      + t: { zone: z.string().check(z.meta({ H: 'Zone' })) }"
    `);
  });

  test('edits a schema that is written out', async () => {
    const literal = "{ type: 'object', properties: { zone: Id, user: Id } }";
    expect(
      await add(
        `const Id = { type: 'string' };\nexport const t = { name: 't', inputSchema: ${literal} };`,
      ),
    ).toMatchInlineSnapshot(`
      "a.ts
      - export const t = { name: 't', inputSchema: { type: 'object', properties: { zone: Id, user: Id } } };
      + export const t = { name: 't', inputSchema: { type: 'object', properties: { zone: { ...Id, H: 'Zone' }, user: Id } } };"
    `);
  });

  test('spreads the annotation where the compiler would reject it, and spares a general constant', async () => {
    const given = (properties: string, name: string) =>
      tool(`fromJsonSchema({ type: 'object', properties: { ${properties} } })`, name);
    const head = `import { fromJsonSchema } from '@modelcontextprotocol/server';
const id = { type: 'string' } as const, zone = { type: 'string' } as const;\n`;
    expect(await add(head + given('zone: id, user: id', 't') + given('zone, user: id', 'u')))
      .toMatchInlineSnapshot(`
      "a.ts
      - const id = { type: 'string' } as const, zone = { type: 'string' } as const;
      + const id = { type: 'string' } as const, zone = { type: 'string', H: 'Zone' } as const;
      + t: fromJsonSchema({ type: 'object', properties: { zone: { ...id, ...{ H: 'Zone' } }, user: id } })"
    `);
  });

  test('is refused on zod 3', async () => {
    expect(
      await add({
        'a.ts': `import { z } from 'zod/v3';\nserver.tool('t', { zone: z.string() }, handle);`,
      }),
    ).toMatchInlineSnapshot(
      `"t: This schema is built with zod 3 (zod 3.25.76), which has no .meta() to carry an annotation."`,
    );
  });
});

describe('renaming a header', () => {
  const rename = (source: string) => add(source, ['zone'], { unsafe: true });

  test('changes the name where the call has it', async () => {
    expect(
      await rename(
        `const header = (name) => ({ H: name });\nconst OLD = 'Old';\n` +
          tool("{ zone: z.string().meta({ H: 'Zoen', title: 'Zone' }) }") +
          tool("{ zone: z.string().meta(header('Zoen')) }", 'u') +
          tool('{ zone: z.string().meta({ H: OLD }) }', 'v') +
          tool("{ zone: z.string().meta({ H: 'Zoen' }).nullish() }", 'w') +
          tool("{ zone: z.string().nullish().meta({ H: 'Zoen' }) }", 'x'),
      ),
    ).toMatchInlineSnapshot(`
      "a.ts
      - const OLD = 'Old';
      + t: { zone: z.string().meta({ H: 'Zone', title: 'Zone' }) }
      + u: { zone: z.string().meta(header('Zone')) }
      + v: { zone: z.string().meta({ H: 'Zone' }) }
      + w: { zone: z.string().nullish().meta({ H: 'Zone', type: 'string' }) }
      + x: { zone: z.string().nullish().meta({ H: 'Zone', type: 'string' }) }"
    `);
  });

  test('changes a constant only if no other argument has it', async () => {
    expect(
      await rename(
        `const A = z.string().meta({ H: 'A' });\nconst B = z.string().meta({ H: 'B' });\n` +
          tool('{ zone: A }') +
          tool('{ zone: A }', 'u') +
          tool('{ zone: B }', 'v') +
          tool('{ user: B }', 'w'),
      ),
    ).toMatchInlineSnapshot(`
      "a.ts
      - const A = z.string().meta({ H: 'A' });
      + const A = z.string().meta({ H: 'Zone' });
      + v: { zone: B.meta({ H: 'Zone' }) }"
    `);
  });
});
