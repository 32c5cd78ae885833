import { describe, expect, test } from 'vitest';
import { recognize } from '../../playground/not-json.js';
import { SAMPLES } from '../../playground/samples.js';
import { H, NESTED, object, toolText, ZONE } from '../explain/support.js';
import { fixText } from '../support/json.js';
import { hasBrowser, openPage } from './support.js';

const MINE = JSON.stringify({ name: 'mine', inputSchema: NESTED }, null, 1);
const sampleText = (title: string) => SAMPLES.find((each) => each.title === title)!.text;

describe.skipIf(!hasBrowser)("the page, with people's text", () => {
  test('undoes Apply, from wherever the focus is, and can still copy the result', async () => {
    const { page, button, shows, holds, paste, copied } = await openPage();
    const fixed = (await fixText(MINE)).text;
    await paste(MINE);
    await shows('#verdict', 'mine is dropped');
    await button('Apply').click();
    await shows('#verdict', 'mine conforms');
    expect(await copied()).toBe(fixed);

    await page.keyboard.press('ControlOrMeta+z');
    await holds(MINE);
    await shows('#verdict', 'mine is dropped');
    await page.keyboard.press('ControlOrMeta+Shift+z');
    await holds(fixed);
    await page.focus('#source');
    await page.keyboard.press('ControlOrMeta+z');
    await holds(MINE);
  });

  test('has a way back from Clear, a file and two samples', async () => {
    const { page, button, shows, holds, paste } = await openPage();
    const buffer = Buffer.from(toolText('opened', object({})));
    const openFile = async () => {
      await page.setInputFiles('#file', { name: 'a.json', mimeType: 'text/plain', buffer });
      await shows('#verdict', 'opened conforms');
    };
    const twoSamples = async () => {
      await button('Conforming').click();
      await button('Bad names').click();
    };
    await paste(MINE);
    for (const replace of [() => button('Clear').click(), openFile, twoSamples]) {
      await replace();
      await button('Back to my text').click();
      await holds(MINE);
    }

    await twoSamples();
    await button('Undo').click();
    await holds(sampleText('Conforming'));
    await button('Undo').click();
    await holds(MINE);
    await button('Redo').click();
    await holds(sampleText('Conforming'));
  });

  test('keeps the mark and the line ends, through an edit and an undo', async () => {
    const { page, button, shows, paste, copied } = await openPage();
    const textWith = (type: string, first = '') =>
      [
        `\uFEFF${first}// Zürich`,
        '{"name": "mine", "v": 1.0, "inputSchema": {"type": "object", "properties": {',
        `\t"a": {"type": ${type}, "${H}": "A"},`,
        '}}}',
      ].join('\r\n');
    await paste(textWith('["string", "null"]'));
    await shows('#verdict', 'mine is ambiguous');
    await shows('.cm-lintRange-error', /^"(type|x-mcp-header)"/);
    await button('Conforming').click();
    await page.keyboard.press('ControlOrMeta+z');
    await shows('#verdict', 'mine is ambiguous');
    expect(await copied()).toBe(textWith('"string"'));

    await page.focus('#source');
    await page.keyboard.press('ControlOrMeta+Home');
    await page.keyboard.type('/**/');
    await shows('#copied', /^$/);
    expect(await copied()).toBe(textWith('"string"', '/**/'));
  });

  test('applies the fix to what was typed a moment ago', async () => {
    const { page, shows, holds, paste } = await openPage();
    await paste(MINE);
    await shows('#verdict', 'mine is dropped');
    await page.clock.install();
    await page.clock.pauseAt(Date.now() + 60_000);
    await page.keyboard.type('/**/');
    await page.$eval('#apply', (apply: HTMLElement) => apply.click());
    await page.clock.resume();
    await holds((await fixText(`/**/${MINE}`)).text);
  });

  test('says what pasted source is, and what to run', async () => {
    const { shows, paste } = await openPage();
    await paste(`const region = z.string().meta({ '${H}': 'Region' });`);
    await shows('#verdict', /This is TypeScript.*zod.*mcp-header-fix fix --dry-run server\.ts/);
    await paste('from pydantic import Field\n\nRegion = Annotated[str, Field()]');
    await shows('#verdict', /This is Python source.*mcp-header-fix fix --dry-run server\.py/);
    await paste(`{'name': 't', 'inputSchema': {'type': 'object', 'default': None}}`);
    await shows('#verdict', /This is a printed Python dict.*json\.dumps/);
  });

  test('spreads out a reply of one line for the diff, and not in the result', async () => {
    const { page, shows, paste, copied } = await openPage();
    const filler = { name: 'filler', description: 'x'.repeat(3000), inputSchema: object({}) };
    const inputSchema = object({ zone: { ...ZONE, type: ['string', 'null'] } });
    const reply = JSON.stringify({
      id: 1,
      result: { tools: [filler, { name: 't', inputSchema }] },
    });
    await paste(reply);
    await shows('#verdict', 't is ambiguous');
    const lines = async (kind: string) =>
      (await page.locator(`#diff .${kind}`).allTextContents()).map((line) => line.trim());
    expect(await lines('cm-deletedLine')).toEqual(['"type": [', '"string",', '"null"', '],']);
    expect(await lines('cm-changedLine')).toEqual(['"type": "string",']);
    expect(await copied()).toBe((await fixText(reply)).text);
  });
});

test.each([
  ["[{'name': \"it's\"}]", 'a printed Python dict'],
  ['{"name": "t", "strict": True}', 'a printed Python dict'],
  ["[Tool(name='t', inputSchema={'type': 'object'})]", 'a printed Python object'],
  ["meta=None nextCursor=None tools=[Tool(name='t')]", 'a printed Python object'],
  ['@mcp.tool()\nasync def search(region: str): ...', 'Python source'],
  ['class Site(BaseModel):\n    zone: str', 'Python source'],
  ['import os\nimport sys', 'Python source'],
  ["import { z } from 'zod';", 'TypeScript or JavaScript source'],
  ['{ region: z.string() }', 'TypeScript or JavaScript source'],
  ["{\n  name: 't',\n  inputSchema: { type: 'object' }\n}", 'a printed JavaScript object'],
  ['name: t\ninputSchema:\n  type: object', 'YAML'],
  ['package main\n\nimport "fmt"', 'source in a language that is not read'],
  ['#[derive(JsonSchema)]\nstruct Site {}', 'source in a language that is not read'],
  ['{"description": "Use z.string() or Annotated[str]" "name": "t"}', undefined],
  ['{"name": oops}', undefined],
])('recognizes %j', (text, what) => {
  expect(recognize(text)?.what).toBe(what);
});
