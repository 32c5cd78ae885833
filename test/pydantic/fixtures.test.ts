import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createTwoFilesPatch, OMIT_HEADERS } from 'diff';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { formatRemedy } from '../../src/report/remedy.js';
import { hasPython, INTERPRETER } from '../support/python.js';
import {
  conclusions,
  fix,
  FIXTURES,
  fixtures,
  MARKER,
  observe,
  python,
  read,
  writeFiles,
  type Files,
} from './support.js';

const cases = await Promise.all(
  fixtures.map(async (fixture) => ({
    ...fixture,
    result: await fix(fixture.files, fixture.options),
  })),
);
const fixed = cases.filter((each) => each.expect === 'fixed');

function diff(before: Files, after: Files) {
  const changed = Object.keys(after)
    .filter((name) => after[name] !== before[name])
    .sort();
  const hunks = (name: string) =>
    after[name] === MARKER
      ? '(the marker)\n'
      : createTwoFilesPatch('', '', before[name] ?? '', after[name]!, '', '', {
          context: 1,
          headerOptions: OMIT_HEADERS,
        });
  return changed.map((name) => `+++ ${name}\n${hunks(name)}`).join('');
}

test.each(cases)(
  '$name is $expect',
  async ({ name, files, options, says = [], result, ...fixture }) => {
    expect(result.errors).toEqual([]);
    const outcomes = Object.values(result.outcomes).filter((outcome) => outcome !== 'conforms');
    expect([...new Set(outcomes)]).toEqual(fixture.expect === 'unchanged' ? [] : [fixture.expect]);
    const refusals = result.tools.flatMap(({ outcome }: any) => outcome?.refusals ?? []);
    for (const words of says)
      expect(refusals.map((each: any) => `${each.reason} ${formatRemedy(each)}`).join()).toContain(
        words,
      );
    if (fixture.expect !== 'fixed') return expect(result.after).toEqual(files);

    await expect(diff(files, result.after)).toMatchFileSnapshot(join(FIXTURES, name, 'fix.diff'));
    const again = await fix(result.after, options);
    expect(new Set(Object.values(again.outcomes))).toEqual(new Set(['conforms']));
    expect(again.patches).toEqual([]);
  },
);

describe.skipIf(!hasPython)('with real Pydantic', () => {
  const scratch = mkdtempSync(join(tmpdir(), 'mcp-header-fix-'));
  const seen = new Map<string, { before: any; after: any }>();
  afterAll(() => rmSync(scratch, { recursive: true }));
  beforeAll(() => {
    const reports = observe(
      cases.flatMap(({ name, files, result, module, models, calls, expect: outcome }) => [
        {
          folder: writeFiles(join(scratch, 'before', name), files),
          module,
          models,
          calls,
          lenient: true,
        },
        {
          folder: writeFiles(join(scratch, 'after', name), result.after),
          module,
          models,
          calls,
          lenient: outcome === 'refused',
        },
      ]),
    );
    cases.forEach(({ name }, at) =>
      seen.set(name, { before: reports[2 * at], after: reports[2 * at + 1] }),
    );
  });

  test.each(cases)(
    '$name reads as it is listed, before and after',
    async ({ name, files, result }) => {
      const { before, after } = seen.get(name)!;
      for (const [source, listed] of [
        [files, before],
        [result.after, after],
      ]) {
        const { tools } = await read(source);
        const ours = tools.map((tool: any) => [tool.name, conclusions(tool.schema)]);
        const real = listed.tools.map((tool: any) => [tool.name, conclusions(tool.inputSchema)]);
        expect(Object.fromEntries(ours)).toEqual(Object.fromEntries(real));
      }
    },
  );

  test.each(fixed.filter(({ models }) => !models))(
    '$name is kept, and handles calls as it did',
    ({ name, calls }) => {
      const { before, after } = seen.get(name)!;
      expect(before.kept.length).toBeLessThan(before.tools.length);
      expect(after.kept).toEqual(before.tools.map((tool: any) => tool.name));
      before.tools.forEach((tool: any, at: number) => {
        const { inputSchema, ...rest } = after.tools[at];
        expect(tool).toEqual({
          ...rest,
          inputSchema: before.kept.includes(tool.name) ? inputSchema : expect.anything(),
        });
      });
      calls.forEach((call: any, at: number) => {
        const [was, now] = [before.calls[at], after.calls[at]];
        expect([was.ok, now.ok]).toEqual([!call.rejected && !call.widened, !call.rejected]);
        if (call.rejected) return;
        expect(now.headers).toEqual(Object.fromEntries(new Headers(call.headers)));
        expect(now.result).toEqual(call.widened ? expect.stringMatching(/null|None/) : was.result);
      });
    },
  );

  test('FastMCP keeps a description that was the only metadata', () => {
    const { site } = seen.get('fastmcp-inlines')!.after.tools[1].inputSchema.properties;
    expect(site.description).toBe('Where to move it.');
  });

  test.each(['script-in-package', 'script-in-folder'])('%s also runs as a script', (name) => {
    const { module } = cases.find((each) => each.name === name)!;
    const script = join(scratch, 'after', name, `${module.replace('.', '/')}.py`);
    expect(python([script], { cwd: scratch, input: '' })).toBe('');
  });

  test('mypy --strict finds nothing new', () => {
    // A build takes seconds, so all the servers that are one file go into one, under their names.
    const isSingle = ({ files }: any) => Object.keys(files).join() === 'server.py';
    const together = (pick: (each: any) => Files) =>
      Object.fromEntries(
        fixed
          .filter(isSingle)
          .map((each) => [`${each.name.replaceAll('-', '_')}.py`, pick(each)['server.py']!]),
      );
    const projects = [
      [
        together(({ files }) => files),
        { ...together(({ result }) => result.after), 'inline_headers.py': MARKER },
      ],
      ...fixed.filter((each) => !isSingle(each)).map(({ files, result }) => [files, result.after]),
    ];
    const errors = (files: Files) => {
      // The marker asks to be left unchecked, in case a project's rules are stricter still.
      const checked = Object.entries(files).map(([name, text]) => [
        name,
        text.replace('# mypy: ignore-errors', ''),
      ]);
      const cwd = writeFiles(mkdtempSync(join(scratch, 'mypy-')), Object.fromEntries(checked));
      const args = ['-m', 'mypy', '--strict', '--cache-dir', join(scratch, 'cache'), '.'];
      const { stdout } = spawnSync(INTERPRETER, args, { cwd, encoding: 'utf8' });
      expect(stdout).toMatch(/^(Success|Found .*\(checked)/m);
      return stdout.replace(/:\d+/g, '').match(/.*error: .*/g) ?? [];
    };
    for (const [before, after] of projects) {
      const found = errors(after);
      if (found.length > 0) expect(found).toEqual(errors(before));
    }
  }, 300_000);
});
