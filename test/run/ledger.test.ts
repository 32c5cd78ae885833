import { expect, test } from 'vitest';
import type { LedgerEntry, Reading, ReadTool } from '../../src/languages/language.js';
import { settleLedger } from '../../src/run/ledger.js';

const at = (offset: number, file = 'a.ts') => ({ file, offset, end: offset + 1 });
const tool = { kind: 'read', name: 't', place: at(0) } as ReadTool;
const reading = (...ledger: LedgerEntry[]): Reading => ({ tools: [tool], errors: [], ledger });

test('a write is unaccounted, once, unless some language settles it', () => {
  const { findings, writes } = settleLedger([
    reading({ kind: 'settled', place: at(1, 'b.json') }, { kind: 'write', place: at(1) }),
    reading(
      { kind: 'write', place: at(1) },
      { kind: 'write', place: at(1, 'b.json') },
      { kind: 'write', place: at(1, 'c.go'), reason: 'Go source is not read.' },
    ),
  ]);
  expect(writes).toHaveLength(3);
  expect(findings).toMatchObject([
    { rule: 'unaccounted', severity: 'error', place: at(1) },
    { place: at(1, 'c.go'), message: expect.stringMatching(/^Go source.*--stdio or --url/) },
  ]);
});

test('an escape makes its tools unknown, and is unaccounted if it has none', () => {
  const { tools, findings } = settleLedger([
    reading(
      { kind: 'escape', place: at(5), reason: 'It is handed on.', tools: [tool] },
      { kind: 'escape', place: at(9), reason: 'So is this.', tools: [] },
    ),
  ]);
  expect(tools).toMatchObject([[{ kind: 'unknown', name: 't', cause: at(5) }]]);
  expect(findings).toMatchObject([{ rule: 'unaccounted', place: at(9) }]);
});

test('a registration that was not evaluated is one unknown tool', () => {
  const entry = { kind: 'registration', place: at(7), name: 'late', reason: 'Not run.' } as const;
  expect(settleLedger([reading(entry, entry)]).tools).toMatchObject([
    [tool, { kind: 'unknown', name: 'late', cause: at(7) }],
  ]);
});
