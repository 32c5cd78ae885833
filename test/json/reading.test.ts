import { expect, test } from 'vitest';
import { fixText } from '../support/json.js';
import { broken, H, pretty, sound, unfixable } from '../support/tools.js';

const line = JSON.stringify;
const escaped = (word: string, at: number) =>
  `${word.slice(0, at)}\\u00${word.charCodeAt(at).toString(16).toUpperCase()}${word.slice(at + 1)}`;

test.each([H, 'inputSchema', 'name'])('%s is seen through an escape of any letter', async (key) => {
  for (let at = 0; at < key.length; at++) {
    const spelled = (tool: object) => line(tool).replace(key, escaped(key, at));
    const { text, tools } = await fixText(spelled(broken('t')));
    expect([tools[0]?.tool.name, text]).toEqual(['t', spelled(sound('t'))]);
  }
});

test('tools come in the order of the text, whatever their keys', async () => {
  const { tools } = await fixText(`{"9": ${line(sound('a'))}, "1": ${line(sound('b'))}}`);
  expect(tools.map(({ tool }) => tool.name)).toEqual(['a', 'b']);
});

test('a member that a later one overrides has no tools', async () => {
  const [lost, kept] = [line([broken('lost')]), line([sound('kept')])];
  const { tools } = await fixText(`{"a": ${lost}, "b": ${lost}, "a": ${kept}, "b": null}`);
  expect(tools.map(({ tool }) => tool.name)).toEqual(['kept']);
});

test('files that were joined may each have a byte-order mark', async () => {
  const joined = (tool: object) => `\uFEFF${pretty(tool)}`.repeat(2);
  expect((await fixText(joined(broken('t')))).text).toBe(joined(sound('t')));
});

test.each(['"tools"', 'null', '1'])('the scalar %s does not hide the next line', async (first) => {
  const lines = (tool: object) => `${first}\n${line(tool)}\n`;
  expect((await fixText(lines(broken('t')))).text).toBe(lines(sound('t')));
});

test('each of many tools gets its own outcome', async () => {
  const makers = Array.from({ length: 100 }, (_, index) => [broken, unfixable, sound][index % 3]!);
  const { text, tools } = await fixText(pretty(makers.map((make, index) => make(`t${index}`))));
  expect(tools.map(({ outcome }) => outcome?.kind)).toEqual(
    makers.map((_, index) => ['fixed', 'refused', undefined][index % 3]),
  );
  expect(text).toBe(pretty(makers.map((make, i) => (make === broken ? sound : make)(`t${i}`))));
});

test('the limit on size is for annotated schemas only', async () => {
  const large = (tool: object) =>
    line(tool).replace('"type"', `"examples":[${'{},'.repeat(500_000)}{}],"type"`);
  expect((await fixText(large(broken()))).errors).toMatchObject([
    { message: expect.stringContaining('larger than 500000') },
  ]);
  expect(await fixText(large({ inputSchema: { type: 'object' } }))).toMatchObject({
    errors: [],
    tools: [{ verdict: 'conforms' }],
  });
});

test.each([
  [256, 0],
  [257, 1],
])('a schema of %i levels with no annotation has %i errors', async (levels, errors) => {
  const schema = `{"a":${'['.repeat(levels - 1)}${']'.repeat(levels - 1)}}`;
  expect((await fixText(`{"tools":[{"inputSchema":${schema}}]}`)).errors).toHaveLength(errors);
});
