import { describe, expect, test } from 'vitest';
import { SAMPLES } from '../../playground/samples.js';
import { H, NESTED, object, toolText, ZONE } from '../explain/support.js';
import { fixText } from '../support/json.js';
import { hasBrowser, openPage } from './support.js';

/** The verdict, the clauses that fail, and what a default fix sends. */
const EXPECTED = {
  'Nested model': ['is dropped', [7], 'Mcp-Param-Zone'],
  'Nullable field': ['is ambiguous', [5], 'Mcp-Param-Region'],
  'Unused definition': ['is dropped', [4, 7], 'Mcp-Param-Tenant'],
  Conforming: ['conforms', []],
  'Type array and untyped': ['is ambiguous', [5], 'Mcp-Param-Queue, Mcp-Param-Priority'],
  'Model used twice': ['is dropped', [7]],
  'Bad names': ['is dropped', [1, 2, 3, 4]],
  'Array items': ['is dropped', [7]],
  'No annotations': ['conforms', []],
};

describe.skipIf(!hasBrowser)('the page', () => {
  test('loads every sample, and fixes the fixable ones as the command does', async () => {
    const { page, button, shows, holds, copied } = await openPage();
    expect(SAMPLES.map(({ title }) => title)).toEqual(Object.keys(EXPECTED));
    for (const { title, text } of SAMPLES) {
      const [verdict, failing, sent] = EXPECTED[title];
      const { name } = JSON.parse(text);
      await button(title).click();
      await shows('#verdict h2', `${name} ${verdict}`);
      const statuses = await page.locator('#clauses .badge').allTextContents();
      expect(
        statuses.flatMap((each, at) => (/violated|ambiguous/.test(each) ? at + 1 : [])),
      ).toEqual(failing);
      expect(await page.locator('#map tbody tr').count()).toBeGreaterThan(1);
      await holds(text);

      expect(await button('Copy the result').isVisible()).toBe(sent !== undefined);
      if (sent === undefined) continue;
      await shows('.proof', `conforms It sends ${sent}.`);
      expect(await page.locator('#diff .cm-deletedLine').count()).toBeGreaterThan(0);
      expect(await copied()).toBe((await fixText(text)).text);
      await button('Apply').click();
      await shows('#verdict h2', `${name} conforms`);
    }
  });

  test('has a control for each flag of fix', async () => {
    const { page, button, shows, paste } = await openPage();
    await button('Model used twice').click();
    await page.getByLabel('Keep Zone on').selectOption('to.zone');
    await shows('#header', 'Zone (string to.zone)');

    await button('Array items').click();
    await page.getByLabel('Give up unfixable headers').check();
    await shows('.proof', 'conforms It sends no header.');

    await button('Nullable field').click();
    await page.selectOption('#level', 'exact');
    await shows('#fix', 'no fix');

    await paste(toolText('t', object({ id: { type: 'integer', maximum: 2 ** 60, [H]: 'Id' } })));
    await page.selectOption('#level', 'unsafe');
    await shows('#fix', 'clamp id');
    await shows('.proof', 'conforms');
  });

  test('opens a UTF-16 file of many tools at the first that fails', async () => {
    const { page, shows } = await openPage();
    const tools = [object({ zone: ZONE }), NESTED].map((inputSchema, at) => ({
      name: `t${at}`,
      inputSchema,
    }));
    const buffer = Buffer.from(`\uFEFF${JSON.stringify({ tools })}`, 'utf16le');
    await page.setInputFiles('#file', { name: 'list.json', mimeType: 'text/plain', buffer });
    await shows('#verdict', 't1 is dropped');
    await page.getByRole('radio', { name: 't0' }).check();
    await shows('#verdict', 't0 conforms');
  });

  test('carries the licences of what it bundles', async () => {
    const { button, shows } = await openPage();
    await button('Licences').click();
    for (const name of ['@codemirror/view', '@codemirror/merge', '@lezer/json', 'jsonc-parser'])
      await shows('#licences:popover-open', name);
  });

  test('shows markup as text', async () => {
    const { page, shows, paste } = await openPage();
    const markup = '<img src=x><u>';
    await paste(toolText(markup, object({ [markup]: { anyOf: [{ ...ZONE, title: markup }] } })));
    for (const id of [
      'verdict',
      'findings',
      'fix',
      'annotations',
      'map',
      'header',
      'source',
      'diff',
    ])
      await shows(`#${id}`, markup);
    expect(await page.locator('img[src=x], u').count()).toBe(0);
  });

  test('says what is wrong with input, and leaves no older result on show', async () => {
    const { page, button, shows, paste } = await openPage();
    for (const [text, message] of [
      ['{\n  "name": oops\n}', /cannot be read.*line 2:11/],
      ['{"name": "x"}', /no tool in it/],
      ['['.repeat(9999) + ']'.repeat(9999), /nested more than/],
    ] as const) {
      await paste(text);
      await shows('#verdict', message);
      expect(await page.isVisible('#details')).toBe(false);
    }
    await button('Clear').click();
    await shows('#verdict', 'Paste a definition');
  });

  test('shows a long map a page at a time', async () => {
    const { page, button, paste } = await openPage();
    const properties = Array.from({ length: 250 }, (_, at) => [`p${at}`, { type: 'string' }]);
    await paste(toolText('wide', object(Object.fromEntries(properties))));
    await button('Show more (50 left)').click();
    expect(await page.locator('#map tbody tr').count()).toBe(250);
  });

  test('shows the bytes of a value and its header, whatever the verdict', async () => {
    const { page, button, shows } = await openPage();
    await shows('#encoding', /7 bytesZ5AüC3 BC.*Mcp-Param-Zone: =\?base64\?WsO8cmljaA==\?=/);
    await page.fill('#value', 'eu');
    await shows('.wire', /^Mcp-Param-Zone: eu$/);
    await button('"a\\nb"').click();
    await shows('.wire', '=?base64?YQpi?=');
    await button('null').click();
    await shows('#encoding', 'No headerThe argument is null.');
    await shows('#verdict', 'place_job is dropped');
  });

  test('works by keyboard', async () => {
    const { page, shows } = await openPage();
    const press = async (label: RegExp) => {
      for (let left = 40; left > 0; left--) {
        await page.keyboard.press('Tab');
        const focused = await page.evaluate(
          () => document.activeElement?.closest('button')?.textContent,
        );
        if (label.test(focused ?? '')) return page.keyboard.press('Enter');
      }
      throw new Error(`Tab does not reach ${label}`);
    };
    await press(/Nullable field/);
    await press(/^line /);
    await page.keyboard.press('Shift+End');
    expect(await page.evaluate(() => String(getSelection()))).toBe('"x-mcp-header": "Region"');
    await press(/Apply/);
    await shows('#verdict', 'search_orders conforms');
  });

  test('fits a phone, and follows the dark scheme', async () => {
    const { page, button } = await openPage({ viewport: { width: 320, height: 640 } });
    const clipped = () =>
      page.$$eval(
        'html, .card',
        (all) => all.filter((each) => each.scrollWidth > each.clientWidth).length,
      );
    for (const { title } of SAMPLES) {
      await button(title).click();
      expect(await clipped(), title).toBe(0);
    }
    const background = () => page.$eval('body', (body) => getComputedStyle(body).backgroundColor);
    expect(await background()).toBe('rgb(245, 246, 249)');
    await page.emulateMedia({ colorScheme: 'dark' });
    expect(await background()).toBe('rgb(14, 17, 25)');
  });
});
