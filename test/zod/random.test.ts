import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { BY_HAND } from '../../src/languages/zod/patch/absence.js';
import { withoutAnnotations } from '../../src/rewrite/proof.js';
import { program } from './programs.js';
import { fix, listed, observe, scratch, typeErrors, type Call, type Observed } from './support.js';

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
      const { files, calls, omissions } = program(seed);
      const before = home.write(files, `before/${seed}`);
      const first = await fix(before, {}, Object.keys(files));
      const after = home.write(first.files, `after/${seed}`);
      runs.push({
        files,
        calls,
        omissions,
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
        Object.entries(second.schemas).filter(([name]) => /^(?:tool|others)/.test(name)),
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
    // zod 4.2 leaves `id` in an output schema, and the client then refuses every call.
    const answers = ({ tool }: Call) =>
      copy === 'zod' ||
      !JSON.stringify(now.tools.find(({ name }) => name === tool)).includes('"id":');
    expect(was.calls.at(-1)!.ok, source).toBe(true);
    calls.forEach((call, at) => {
      if (was.calls[at]!.ok && answers(call))
        expect(now.calls[at]!.result, source).toBe(was.calls[at]!.result);
    });
    for (const { withNull, without } of defaulted(runs[seed - FIRST]!)) {
      const [sent, omitted] = [withNull, without].map((call) => now.calls[calls.indexOf(call)]);
      expect(omitted, source).toEqual(sent);
    }
  });

  /** The calls that leave out an argument which has been given a null default. */
  const defaulted = ({ first, omissions }: (typeof runs)[number]) =>
    omissions.filter(({ path, without }) => {
      const { outcome } = first.tools.find(({ tool }) => tool.name === without.tool)!;
      const steps = outcome?.kind === 'fixed' ? outcome.fix.steps : [];
      return steps.some(
        (step) => step.kind === 'default-null' && String(step.path) === String(path),
      );
    });

  test('some calls leave out an argument that has got a null default', () => {
    expect(runs.flatMap(defaulted).length).toBeGreaterThan(seeds.length / 10);
  });

  test('nearly every fix that is planned is also written, unless a call would change', () => {
    const outcomes = runs.flatMap(({ first }) =>
      first.tools.flatMap(({ outcome }) => outcome ?? []),
    );
    const fixed = outcomes.filter(({ kind }) => kind === 'fixed');
    const unwritten = outcomes
      .flatMap((outcome) => (outcome.kind === 'refused' ? outcome.refusals : []))
      .filter(({ kind, remedy }) => kind === 'proof' || (kind === 'source' && remedy !== BY_HAND));
    expect(fixed.length).toBeGreaterThan(seeds.length / 2);
    expect(unwritten.length).toBeLessThan(fixed.length / 20);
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
