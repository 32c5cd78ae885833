import { describe, expect, test } from 'vitest';
import { SAMPLES } from '../../playground/samples.js';
import { H, NESTED, object, toolText, ZONE } from '../explain/support.js';
import { hasBrowser, openPage } from './support.js';

const TWICE = object({ from: ZONE, to: ZONE });
const IN_ARRAY = object({ zones: { type: 'array', items: ZONE } });

const listOf = (schemas: Record<string, object>) =>
  JSON.stringify(
    { tools: Object.entries(schemas).map(([name, inputSchema]) => ({ name, inputSchema })) },
    null,
    2,
  );
const annotated = (text: string) =>
  JSON.parse(text).tools.map(({ inputSchema }: any) =>
    Object.keys(inputSchema.properties).filter((name) =>
      JSON.stringify(inputSchema.properties[name]).includes(H),
    ),
  );

describe.skipIf(!hasBrowser)("the page's controls", () => {
  test('offer a chooser for one header on a string and on an array', async () => {
    const { page, shows, paste } = await openPage();
    await paste(toolText('t', object({ zone: ZONE, zones: { type: 'array', [H]: 'Zone' } })));
    await shows('#fix', 'Choose one, as in “Keep Zone on zone” above');
    await page.getByLabel('Keep Zone on').selectOption('zone');
    await shows('.proof', 'conforms It sends Mcp-Param-Zone.');
  });

  test('hold a choice for each tool', async () => {
    const { page, shows, paste, copied } = await openPage();
    await paste(listOf({ first: TWICE, second: TWICE, third: TWICE }));
    await shows('#verdict', 'first is dropped');
    await page.getByLabel('Keep Zone on').selectOption('from');
    await page.getByRole('radio', { name: 'second' }).check();
    await page.getByLabel('Keep Zone on').selectOption('to');
    await shows('#proof', '1 other tool');
    await page.getByRole('radio', { name: 'first' }).check();
    expect(await page.getByLabel('Keep Zone on').inputValue()).toBe('from');
    expect(annotated(await copied())).toEqual([['from'], ['to'], ['from', 'to']]);
  });

  test('give up headers only in the tool on show, and not in the next text', async () => {
    const { page, button, shows, paste, copied } = await openPage();
    const strip = page.getByLabel('Give up unfixable headers');
    await paste(listOf({ first: IN_ARRAY, second: IN_ARRAY }));
    await shows('#verdict', 'first is dropped');
    await page.selectOption('#level', 'unsafe');
    await strip.check();
    await shows('.proof', 'It sends no header.');
    expect(annotated(await copied())).toEqual([[], ['zones']]);

    await paste(listOf({ first: IN_ARRAY, other: IN_ARRAY }));
    await shows('#tools', 'other');
    expect(await strip.isChecked()).toBe(false);
    expect(await page.inputValue('#level')).toBe('default');
    expect(await button('Copy the result').isVisible()).toBe(false);
  });

  test('show a warning in the banner', async () => {
    const { page, shows, paste } = await openPage();
    await paste(toolText('t', object({ password: { type: 'string', [H]: 'Password' } })));
    await shows('#verdict h2', 't conforms, with 1 warning');
    expect(await page.getAttribute('.banner', 'class')).toBe('banner warn');
    await shows('#verdict p', (await page.textContent('#findings li > p + p'))!);
  });

  test('show a finding that belongs to no tool', async () => {
    const { shows, paste } = await openPage();
    await paste(`// mcp-header-fix-ignore: no longer so\n${toolText('t', object({ zone: ZONE }))}`);
    await shows('#loose:not([hidden])', /unused-ignore.*line 1:/);
  });

  test('are what every refusal speaks of', async () => {
    const { page, button, shows, paste } = await openPage();
    const huge = object({ id: { type: 'integer', maximum: 2 ** 60, [H]: 'Id' } });
    const nullable = object({ zone: { ...ZONE, type: ['string', 'null'] } });
    for (const [name, schema, level, advice] of [
      ['twice', TWICE, 'default', '“Keep Zone on from” above'],
      ['listed', IN_ARRAY, 'default', '“Give up unfixable headers” above'],
      ['huge', huge, 'default', 'Set Steps to “Unsafe too”'],
      ['nullable', nullable, 'exact', 'Set Steps to “Default”'],
    ] as const) {
      await paste(toolText(name, schema));
      await shows('#verdict', name);
      await page.selectOption('#level', level);
      await shows('#fix', advice);
      expect(await page.textContent('#results')).not.toMatch(/--\w/);
    }
    for (const { title, text } of SAMPLES) {
      await button(title).click();
      await shows('#verdict', JSON.parse(text).name);
      expect(await page.textContent('#results')).not.toMatch(/--\w/);
    }
  });

  test("read a typed value by the header's type, whatever the preset was", async () => {
    const { page, button, shows } = await openPage();
    await button('Conforming').click();
    await page.selectOption('#header', 'City');
    await button('null').click();
    await page.fill('#value', 'null');
    await shows('.wire', /^Mcp-Param-City: null$/);
    await button('"eu-1"').click();
    await page.selectOption('#header', 'Shard');
    await button('null').click();
    await page.fill('#value', '42');
    await shows('#encoding', /Mcp-Param-Shard: 42It goes as it is\.$/);
    await page.fill('#value', 'many');
    await shows('#encoding', 'The schema declares the type integer');
  });

  test("give 2,000 tools an overview by verdict, and the chosen tool's diff", async () => {
    const { page, button, shows } = await openPage();
    const nullable = (at: number) => object({ [`p${at}`]: { ...ZONE, type: ['string', 'null'] } });
    const schemaOf = (at: number) => [object({}), object({}), nullable(at), NESTED][at % 4]!;
    const tools = Array.from({ length: 2000 }, (_, at) => [`t${at}`, schemaOf(at)]);
    const buffer = Buffer.from(listOf(Object.fromEntries(tools)));
    await page.setInputFiles('#file', { name: 'list.json', mimeType: 'text/plain', buffer });
    await shows('#groups', 'all 2000dropped 500ambiguous 500conforms 1000');
    await shows('#verdict', 't3 is dropped');

    await button('ambiguous 500').click();
    await shows('#verdict', 't2 is ambiguous');
    await page.getByRole('radio', { checked: true }).press('ArrowDown');
    await shows('#verdict', 't6 is ambiguous');
    await page.getByLabel('Find a tool').fill('t1998');
    await shows('#verdict', 't1998 is ambiguous');
    expect(await page.getByRole('radio').count()).toBe(1);
    expect((await page.textContent('#diff'))!.match(/"p\d+"/g)).toEqual(['"p1998"']);
    await shows('#proof', '999 other tools');
    await shows('#source', '"t1998"');
  });

  test('stay in their cards at 320 px, with long names', async () => {
    const { page, shows, paste } = await openPage({ viewport: { width: 320, height: 640 } });
    const long = 'AVeryLongNameWithNowhereToBreak'.repeat(3);
    const leaf = { type: 'string', [H]: long };
    await paste(listOf({ [long]: object({ [long]: leaf, to: leaf }), other: NESTED }));
    await shows('#keep', long);
    await page.locator('#keep select').selectOption(long);
    await shows('.proof', long);
    const outside = await page.$$eval('#results .card :is(select, label, p, h2)', (all) =>
      all
        .filter((each) => {
          const edge = each.closest('.card')!.getBoundingClientRect().right;
          return each.getBoundingClientRect().right > edge;
        })
        .map((each) => each.outerHTML),
    );
    expect(outside).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  });
});
