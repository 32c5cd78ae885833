// The promise: if the official client drops a tool, or a written annotation sends no header, `check`
// does not exit 0. And if neither happens, it does.
import { afterAll, expect, test } from 'vitest';
import { exitCode } from '../../src/run/results.js';
import { random, seeds } from '../support/random.js';
import { cook, PARTS, randomRecipe, recipe, type Recipe } from './promise-programs.js';
import { fix, observe, scratch } from './support.js';

const home = scratch();
afterAll(home.remove);

const SIMPLEST = recipe(([first]) => first!);

/** Runs each server for real, and gives those on which `check` differs from what the client saw. */
async function disagreements(recipes: Recipe[]) {
  const servers = recipes.map((one) => {
    const { files, call } = cook(one);
    return { dir: home.write(files), calls: [call] };
  });
  const observed = observe(home.dir, 'zod', servers);
  const found = [];
  for (const [index, { dir }] of servers.entries()) {
    const { tools, kept, calls } = observed[index]!;
    expect(tools.map(({ name }) => name)).toContain('t');
    const works = kept.includes('t') && calls[0]!.headers['mcp-param-zone'] === 'eu';
    const code = exitCode(await fix(dir, { fix: false, choose: () => undefined }));
    if (code !== (works ? 0 : 1)) found.push({ recipe: recipes[index]!, works, code });
  }
  return found;
}

type Disagreement = Awaited<ReturnType<typeof disagreements>>[number];

/** The disagreement with every part that it does not need taken out, in words. */
async function smallest({ recipe: given, works, code }: Disagreement): Promise<string> {
  const parts = Object.entries(given).filter(
    ([kind, name]) => name !== SIMPLEST[kind as keyof Recipe],
  );
  const simpler = parts.map(([kind]) => ({ ...given, [kind]: SIMPLEST[kind as keyof Recipe] }));
  const next = (await disagreements(simpler)).find((one) => one.code === code);
  if (next) return smallest(next);
  const names = parts.map((part) => part.join('=')).join(' ');
  return `exit ${code} on a server that ${works ? 'works' : 'fails'}: ${names}`;
}

async function expectAgreement(recipes: Recipe[]) {
  const found = await disagreements(recipes);
  expect(await Promise.all(found.slice(0, 5).map(smallest))).toEqual([]);
}

test('check agrees with the client on each part alone', async () => {
  const recipes = Object.entries(PARTS).flatMap(([kind, parts]) =>
    Object.keys(parts)
      .slice(1)
      .flatMap((name) =>
        ['plain', 'nullish'].map((use) => ({ ...SIMPLEST, use, [kind]: name }) as Recipe),
      ),
  );
  await expectAgreement(recipes);
});

test('check agrees with the client on random servers', async () => {
  await expectAgreement(seeds(80).map((seed) => randomRecipe(random(seed))));
});
