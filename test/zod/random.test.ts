import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { withoutAnnotations } from '../../src/rewrite/proof.js';
import { program } from './programs.js';
import { fix, listed, observe, scratch, typeErrors, type Observed } from './support.js';

const FIRST = Number(process.env.SEED ?? 1);
const seeds = Array.from({ length: Number(process.env.RUNS ?? 40) }, (_, index) => FIRST + index);

describe.each(['zod', 'zod-4.2'])('random programs on %s', (copy) => {
  const home = scratch(copy);
  type Result = Awaited<ReturnType<typeof fix>>;
  const runs: (ReturnType<typeof program> & { first: Result; second: Result; dirs: string[] })[] =
    [];
  let observed: Observed[];

  beforeAll(async () => {
    for (const seed of seeds) {
      const { files, calls } = program(seed);
      const before = home.write(files, `before/${seed}`);
      const first = await fix(before, {}, Object.keys(files));
      const after = home.write(first.files, `after/${seed}`);
      runs.push({
        files,
        calls,
        first,
        second: await fix(after, {}, Object.keys(files)),
        dirs: [before, after],
      });
    }
    observed = observe(
      home.dir,
      copy,
      runs.flatMap(({ dirs, calls }) => dirs.map((dir) => ({ dir, calls }))),
    );
  });
  afterAll(home.remove);

  test.each(seeds)('seed %i', (seed) => {
    const { first, second, calls } = runs[seed - FIRST]!;
    const [was, now] = observed.slice((seed - FIRST) * 2) as [Observed, Observed];
    const source = Object.values(first.files).join('\n');
    expect(first.schemas, source).toMatchObject(listed(was));
    expect(second.schemas, source).toMatchObject(listed(now));
    expect(listed(now), source).toEqual(
      Object.fromEntries(
        Object.entries(second.schemas).filter(([name]) => name.startsWith('tool')),
      ),
    );
    expect(second.changes, source).toEqual([]);
    const outputs = ({ tools }: Observed) =>
      withoutAnnotations(tools.map((tool) => tool.outputSchema));
    expect(outputs(now), source).toEqual(outputs(was));

    for (const { tool, verdict, outcome } of first.tools.filter(({ tool }) =>
      tool.name.startsWith('tool'),
    )) {
      expect(was.kept.includes(tool.name), source).toBe(verdict === 'conforms');
      expect(now.kept.includes(tool.name), source).toBe(
        verdict === 'conforms' || outcome?.kind === 'fixed',
      );
      if (outcome?.kind !== 'fixed')
        expect(listed(now)[tool.name], source).toEqual(listed(was)[tool.name]);
    }
    calls.forEach((_, at) => {
      // zod 4.2 leaves `id` in an output schema, and the client then refuses every call.
      const isRefused = copy !== 'zod' && now.calls[at]!.result.includes('keyword "id"');
      if (was.calls[at]!.ok && !isRefused)
        expect(now.calls[at]!.result, source).toBe(was.calls[at]!.result);
    });
  });

  test('nearly every fix that is planned is also written', () => {
    const outcomes = runs.flatMap(({ first }) =>
      first.tools.flatMap(({ outcome }) => outcome ?? []),
    );
    const isDeclined = (outcome: (typeof outcomes)[number]) =>
      outcome.kind === 'refused' && outcome.refusals.some(({ reason }) => /edit/i.test(reason));
    runs.forEach(({ first, files }, i) =>
      first.tools.forEach(
        ({ tool, outcome }) =>
          outcome &&
          isDeclined(outcome) &&
          console.log(
            copy,
            'seed',
            FIRST + i,
            tool.name,
            (outcome as any).refusals[0].reason,
            '\n' +
              Object.values(files)
                .join('')
                .split('\n')
                .filter((l) => /const S|registerTool/.test(l))
                .join('\n')
                .replaceAll("'x-mcp-header'", 'H')
                .replaceAll(/\.refine\(.*?bad"'\)/g, '.refine()'),
          ),
      ),
    );
    const fixed = outcomes.filter(({ kind }) => kind === 'fixed').length;
    expect(fixed).toBeGreaterThan(seeds.length / 2);
    expect(outcomes.filter(isDeclined).length).toBeLessThan(fixed / 20);
  });

  test.runIf(copy === 'zod')('the patched programs pass tsc --strict', () => {
    expect(
      typeErrors(
        home.dir,
        runs.map(({ dirs }) => dirs[1]!),
      ),
    ).toEqual([]);
  });
});
