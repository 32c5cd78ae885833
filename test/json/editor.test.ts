import { applyPatch } from 'diff';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { fixTool } from '../../src/index.js';
import { unifiedDiff } from '../../src/report/diff.js';
import { fixText } from '../support/json.js';
import { random, seeds, type Random } from '../support/random.js';
import { generateSchema } from '../support/schemas.js';

const OPTIONS = { unsafe: true, stripUnfixable: true, contract: { headers: { C: ['c'] } } };

/** JSON as untidy hands write it: every container in its own style, with numbered comments. */
function untidy(value: unknown, { chance, pick }: Random): string {
  const eol = pick(['\n', '\r\n']);
  let count = 0;
  const note = () =>
    chance(92) ? '' : pick([` /* "note${count++}", } */ `, ` // note${count++}, {${eol}`]);
  const print = (each: any, indent: string): string => {
    if (typeof each !== 'object' || each === null) return JSON.stringify(each);
    const [open, close] = Array.isArray(each) ? '[]' : '{}';
    const inner = indent + pick(['  ', '\t']);
    const [lead, last] = pick([
      [eol + inner, eol + indent],
      [eol + inner, eol + indent],
      [' ', ' '],
      ['', ''],
    ]);
    const entries = Object.entries(each).map(([key, member]) => {
      const name = Array.isArray(each) ? '' : `${JSON.stringify(key)}:${note()}${pick([' ', ''])}`;
      return `${note()}${lead}${note()}${name}${print(member, inner)}${note()}`;
    });
    const comma = entries.length > 0 && chance(15) ? ',' : '';
    return `${open}${entries.join(chance(5) ? `${eol},` : ',')}${comma}${note()}${last}${close}`;
  };
  return print(value, '') + pick(['', eol]);
}

function* fixableTools(runs: number) {
  for (const seed of seeds(runs)) {
    const source = random(seed);
    const tool = { name: 'tool', inputSchema: generateSchema(source), after: [1, 2] };
    const result = fixTool(tool, OPTIONS);
    if (result.status === 'fixed') yield { source, tool, fixed: result.tool };
  }
}

test.each([2, '\t', 0])('text that was printed with indentation %j stays so', async (indent) => {
  for (const { tool, fixed } of fixableTools(150)) {
    const { text } = await fixText(JSON.stringify(tool, null, indent), OPTIONS);
    expect(JSON.parse(text)).toEqual(fixed);
    expect(text).toBe(JSON.stringify(JSON.parse(text), null, indent));
  }
});

test('untidy text gets the same fix, keeps every comment, and has a diff that applies', async () => {
  for (const { source, tool, fixed } of fixableTools(400)) {
    const before = untidy(tool, source);
    const { text, edits, tools } = await fixText(before, OPTIONS);
    expect(tools[0]?.outcome, before).toMatchObject({ kind: 'fixed' });
    expect(parse(text), before).toEqual(fixed);
    const notes = (each: string) => new Set(each.match(/note\d+/g));
    expect(notes(text), `${before}\n${text}`).toEqual(notes(before));
    if (before.includes('\r\n')) expect(text).not.toMatch(/(?<!\r)\n/);
    const diff = unifiedDiff('tools.json', before, edits);
    expect(applyPatch(before, diff, { autoConvertLineEndings: false }), diff).toBe(text);
  }
});

test('mutated text is refused or fixed, and what is written parses', async () => {
  const outcomes = new Set<string>();
  for (const { source, tool } of fixableTools(600)) {
    let before = source.chance(50) ? untidy(tool, source) : JSON.stringify(tool, null, 1);
    const [at, length] = [source.below(before.length), source.below(12)];
    const piece = source.pick([
      '',
      '"',
      '\\',
      ',',
      '{',
      ']',
      '/*',
      'null',
      '\0',
      '"$ref":"#",',
      before.slice(at - length, at),
    ]);
    before = before.slice(0, at) + piece + before.slice(at + source.pick([0, length]));
    const { text, errors, tools } = await fixText(before, OPTIONS);
    outcomes.add(errors.length > 0 ? 'error' : (tools[0]?.outcome?.kind ?? 'conforms'));
    if (errors.length > 0) expect(text).toBe(before);
    if (text === before) continue;
    const again = await fixText(text, OPTIONS);
    expect([again.errors, again.tools[0]?.verdict, again.text], before).toEqual([
      [],
      'conforms',
      text,
    ]);
  }
  expect([...outcomes]).toEqual(expect.arrayContaining(['error', 'fixed']));
});
