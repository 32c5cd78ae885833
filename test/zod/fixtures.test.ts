import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { unifiedDiff } from '../../src/report/diff.js';
import { formatText } from '../../src/report/text.js';
import { withoutAnnotations } from '../../src/rewrite/proof.js';
import {
  filesIn,
  fix,
  FIXTURES,
  listed,
  observe,
  scratch,
  typeErrors,
  type Call,
  type Observed,
} from './support.js';

interface Case {
  expect: 'fixed' | 'unchanged' | 'refused';
  flags?: string[];
  calls: Call[];
}

const all = readdirSync(FIXTURES).map((name) => {
  const { 'case.json': json, 'expected.txt': _, ...files } = filesIn(join(FIXTURES, name));
  const spec: Case = JSON.parse(json!);
  const { flags = [] } = spec;
  const options = {
    unsafe: flags.includes('--unsafe'),
    stripUnfixable: flags.includes('--strip-unfixable'),
    keep: Object.fromEntries(
      flags.filter((flag) => flag.includes('=')).map((flag) => flag.split('=')),
    ),
  };
  return { name, files, spec, options };
});

/** What the environment decides is not in the source, and is read as a stand-in. */
const PARTLY_KNOWN = 'unknown-parts-that-do-not-matter';

const lowerKeys = (headers = {}) =>
  Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));

describe.each(['zod', 'zod-4.2'])('on %s', (copy) => {
  // With zod 4.2, McpServer cannot list a zod/mini schema at all, and schemas have no `apply`.
  const needsNewest = /mini|^made-required$|^id-from-helper$/;
  const fixtures = all.filter(({ name }) => copy === 'zod' || !needsNewest.test(name));
  const home = scratch(copy);
  type Result = Awaited<ReturnType<typeof fix>>;
  const runs = new Map<string, { first: Result; second: Result; dirs: string[] }>();
  let observed: Observed[];

  beforeAll(async () => {
    for (const { name, files, options } of fixtures) {
      const before = home.write(files, `before/${name}`);
      const first = await fix(before, options);
      const after = home.write(first.files, `after/${name}`);
      runs.set(name, { first, second: await fix(after, options), dirs: [before, after] });
    }
    const servers = fixtures.flatMap(({ name, spec }) =>
      runs.get(name)!.dirs.map((dir) => ({ dir, calls: spec.calls })),
    );
    observed = observe(home.dir, copy, servers);
  });
  afterAll(home.remove);

  test.each(fixtures.map((fixture, index) => ({ ...fixture, index })))(
    '$name',
    async ({ name, spec, index }) => {
      const { first, second } = runs.get(name)!;
      const [was, now] = observed.slice(index * 2) as [Observed, Observed];
      if (copy === 'zod') {
        const diffs = first.changes.map(({ file, before, edits }) =>
          unifiedDiff(first.sources.label(file), before, edits),
        );
        const report = formatText({ ...first, mode: 'fix', colour: false });
        await expect([report, ...diffs].join('\n')).toMatchFileSnapshot(
          join(FIXTURES, name, 'expected.txt'),
        );
        expect(first.changes.length > 0).toBe(spec.expect === 'fixed');
      }

      if (name !== PARTLY_KNOWN) {
        expect(first.schemas).toEqual(listed(was));
        expect(second.schemas).toEqual(listed(now));
      }
      expect(
        Object.keys(first.verdicts)
          .filter((tool) => first.verdicts[tool] === 'conforms')
          .sort(),
      ).toEqual(was.kept.toSorted());
      expect(second.changes).toEqual([]);
      if (spec.expect === 'refused') return;

      expect(now.kept).toEqual(was.tools.map((tool) => tool.name));
      expect(withoutAnnotations(now.tools.map((tool) => tool.outputSchema))).toEqual(
        withoutAnnotations(was.tools.map((tool) => tool.outputSchema)),
      );
      const isLost = first.tools.some(({ findings }) =>
        findings.some(({ rule }) => rule === 'lost-annotation'),
      );
      spec.calls.forEach((call, at) => {
        // zod 4.2 leaves `id` in an output schema, and the client then refuses every call.
        const listedAs = JSON.stringify(now.tools.find((tool) => tool.name === call.tool));
        if (copy !== 'zod' && /"outputSchema".*"id":"/.test(listedAs)) return;
        expect(now.calls[at]!.ok, now.calls[at]!.result).toBe(!call.rejected);
        if (call.rejected) return;
        if (copy === 'zod' || !isLost)
          expect(now.calls[at]!.headers).toEqual(lowerKeys(call.headers));
        if (call.widened) expect(now.calls[at]!.result).toMatch(/null/);
        // A server can demand the header of a tool that its clients drop, and then no call reached it.
        else if (!was.calls[at]!.result.includes('header is absent'))
          expect(now.calls[at]!.result).toBe(was.calls[at]!.result);
      });
    },
  );

  // The SDK's types are those of the newest zod, so the older copy cannot be checked beside them.
  test.runIf(copy === 'zod')('the patched files pass tsc --strict', () => {
    expect(
      typeErrors(
        home.dir,
        fixtures.map(({ name }) => join(home.dir, 'after', name)),
      ),
    ).toEqual([]);
  });
});
