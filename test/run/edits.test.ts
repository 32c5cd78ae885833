import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyEdits, spliceBetween } from '../../src/languages/edits.js';

test('the splice between two texts leads from the one to the other', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n', '\r\n') });
  fc.assert(
    fc.property(text, text, text, text, (head, old, fresh, tail) => {
      const [before, after] = [head + old + tail, head + fresh + tail];
      expect(applyEdits(before, [spliceBetween(before, after)])).toBe(after);
    }),
    { seed: 1, numRuns: 2000 },
  );
  expect(spliceBetween('a\nb\nc\n', 'a\nB\nc\n')).toEqual({ start: 2, end: 4, text: 'B\n' });
});
