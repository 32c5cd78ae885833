import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toStrict } from '../../src/languages/json/lenient.js';
import { Outline } from '../../src/languages/json/outline.js';
import { literalOf } from '../../src/languages/json/tree.js';
import type { Literal } from '../../src/languages/literal/tree.js';
import { random, seeds } from '../support/random.js';

const PIECES = '"\\,:{}[]0-.eE+ \t\n\r\0\x1f\u00a0/ué'
  .split('')
  .concat('null', 'tru', '\\u00e', '""', '01');

function parses(text: string) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function* texts(runs: number) {
  const value = fc.jsonValue({ maxDepth: 4, stringUnit: 'binary' });
  for (const seed of seeds(runs)) {
    const source = random(seed);
    const values = fc.sample(value, { seed, numRuns: 3 });
    yield { source, text: JSON.stringify(values, null, source.pick([0, 1, '\t'])) };
  }
}

/** The value that a tree says a text has. Only its scalars go through `JSON.parse`. */
function rebuilt(literal: Literal): unknown {
  if (literal.kind === 'array') return literal.items.map(rebuilt);
  if (literal.kind === 'object')
    return Object.fromEntries(literal.members.map(({ key, value }) => [key, rebuilt(value)]));
  return JSON.parse(literal.source.text.slice(literal.start, literal.end));
}

const read = (text: string, json = text) =>
  rebuilt(literalOf({ source: { file: '', text }, offset: 0, outline: Outline.of(json)! }, 0));

test('a mutated text has an outline exactly when JSON.parse takes it', () => {
  const verdicts = new Set<boolean>();
  for (const { source, text } of texts(300)) {
    for (let mutation = 0; mutation < 30; mutation++) {
      const at = 1 + source.below(text.length - 1);
      const rest = text.slice(Math.min(at + source.below(3), text.length - 1));
      const mutated = text.slice(0, at) + source.pick(['', ...PIECES]) + rest;
      verdicts.add(parses(mutated));
      expect(Outline.of(mutated)?.roots.length === 1, mutated).toBe(parses(mutated));
    }
  }
  expect(verdicts.size).toBe(2);
});

test('the tree of a text has the value that JSON.parse gives', () => {
  for (const { text } of texts(300)) expect(read(text)).toEqual(JSON.parse(text));
});

test.each([255, 256, 257, 258, 513, 1000])('a run of %i scalars is read to its end', (count) => {
  const items = Array.from({ length: count }, (_, index) => index);
  const members = Object.fromEntries(items.map((item) => [`k${item}`, item]));
  for (const value of [[...items, []], { ...members, last: {} }]) {
    const text = JSON.stringify(value);
    expect(read(text)).toEqual(value);
    expect(Outline.of(text.replace(/(\[\]|\{\}).$/, (end) => end.at(-1)!))).toBeUndefined();
  }
});

test('a string may have millions of escapes', () => {
  const text = `["${'\\"\\\\'.repeat(5_000_000)}"]`;
  expect(Outline.of(text)?.end(0)).toBe(text.length);
});

test('comments and trailing commas become spaces, and nothing else moves', () => {
  const text = '{"a": [1, /* ], */ ], "//": "/*,]*/", // "b": 2\n} [[],{},]';
  const json = toStrict(text, '', 0);
  expect(json).toBe('{"a": [1           ], "//": "/*,]*/"           \n} [[],{} ]');
  expect(read(text, json)).toEqual({ a: [1], '//': '/*,]*/' });
});
