import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { hasPython } from '../support/python.js';
import { randomBehaviours } from './behaviours.js';
import { fix, observe, writeFiles } from './support.js';

const SEED = Number(process.env.SEED ?? 1);
const TOOLS = Number(process.env.TOOLS ?? 20);
const ADDING = { contract: { headers: { Zone: ['zone', 'site.zone'] } } };

describe.skipIf(!hasPython).each([
  ['mcp', 'fix', 0],
  ['fastmcp', 'fix', 1],
  ['mcp', 'add', 2],
  ['fastmcp', 'add', 3],
])('random servers of %s, after %s', (library, command, offset) => {
  test('send the header, and behave as they did', async () => {
    const scratch = mkdtempSync(join(tmpdir(), 'mcp-header-fix-'));
    onTestFinished(() => rmSync(scratch, { recursive: true }));
    const { files, probes, others } = randomBehaviours(
      4 * SEED + offset,
      TOOLS,
      library,
      command === 'fix',
    );
    const { after, outcomes } = await fix(files, command === 'add' ? ADDING : {});
    expect(probes.filter(({ tool }) => outcomes[tool] !== 'fixed')).toEqual([]);

    const calls = [
      ...probes.flatMap(({ tool, argumentsWith, valid }) =>
        [[valid], [null], [], [' eu '], ['too long'], [{}]].map((value) => ({
          tool,
          arguments: argumentsWith(...value),
        })),
      ),
      ...others.map((tool) => ({ tool, arguments: {} })),
    ];
    const [was, now] = observe([
      { folder: writeFiles(join(scratch, 'before'), files), calls, lenient: true },
      { folder: writeFiles(join(scratch, 'after'), after), calls },
    ]).map((seen) => ({ ...seen, results: seen.calls.map(({ ok, result }: any) => ok && result) }));

    probes.forEach(({ tool, valid, isRequired }, n) => {
      const [before, patched] = [was, now].map(({ results }) => results.slice(6 * n, 6 * n + 6));
      expect(now.kept).toContain(tool);
      expect(now.calls[6 * n].headers, tool).toEqual({ 'mcp-param-zone': String(valid) });
      expect(before[0], tool).not.toBe(false);
      // Leaving out what was required does what null did.
      expect(patched, tool).toEqual(isRequired ? before.with(2, before[1]) : before);
    });
    const [seenBefore, seenNow] = [was, now].map(({ results }) => results.slice(6 * probes.length));
    expect(seenBefore).not.toContain(false);
    expect(seenNow).toEqual(seenBefore);
  }, 600_000);
});
