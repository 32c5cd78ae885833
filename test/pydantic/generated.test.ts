import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import { plan } from '../../src/rewrite/plan.js';
import { disprove } from '../../src/rewrite/proof.js';
import { hasPython } from '../support/python.js';
import { randomArguments, randomServer } from './programs.js';
import { conclusions, fix, observe, read, writeFiles } from './support.js';

const SEED = Number(process.env.SEED ?? 1);
const TOOLS = Number(process.env.TOOLS ?? 80);
const HOST = { generated: true, validates: false };

describe.skipIf(!hasPython).each([
  ['mcp', { unsafe: true }],
  ['fastmcp', { unsafe: true }],
  ['mcp', { unsafe: true, stripUnfixable: true }],
] as const)('random servers of %s, fixed with %o', (library, options) => {
  test('are read as Pydantic lists them, and come out as planned', async () => {
    const scratch = mkdtempSync(join(tmpdir(), 'mcp-header-fix-'));
    onTestFinished(() => rmSync(scratch, { recursive: true }));
    const files = { 'server.py': randomServer(SEED, TOOLS, library) };
    const { after, tools } = await fix(files, options);
    const reread = (await read(after)).tools;
    const [was, now] = observe([
      { folder: writeFiles(join(scratch, 'before'), files), lenient: true },
      { folder: writeFiles(join(scratch, 'after'), after), lenient: true },
    ]);

    const ajv = new Ajv2020({ strict: false, validateFormats: false });
    tools.forEach(({ tool, outcome }: any, at) => {
      const [before, patched] = [was, now].map((seen) => seen.tools[at].inputSchema);
      expect(conclusions(tool.schema), tool.name).toEqual(conclusions(before));
      expect(conclusions((reread[at] as any).schema), tool.name).toEqual(conclusions(patched));
      const planned = plan(before, options, HOST);
      if (outcome?.kind !== 'fixed') {
        expect(patched, tool.name).toEqual(before);
        // Only a null default behind a union may be planned and then refused.
        if (planned.kind === 'fix') {
          const kinds = planned.steps.map(({ kind }) => kind);
          expect(kinds, tool.name).toEqual(expect.arrayContaining(['restate', 'default-null']));
          expect(outcome.refusals[0].kind, tool.name).toBe('source');
        }
        return;
      }

      expect(now.kept).toContain(tool.name);
      if (planned.kind !== 'fix') throw new Error(`${tool.name} has no plan`);
      expect(disprove(before, planned, patched, HOST), tool.name).toBeUndefined();
      const [asPlanned, asListed] = [planned.schema, patched].map((schema) => ajv.compile(schema));
      for (const args of randomArguments(before, SEED, 30)) {
        // In a plan, a union's branches go on requiring a field that gets a default.
        if (!asPlanned!(args) && planned.steps.some(({ kind }) => kind === 'default-null'))
          continue;
        expect(asListed!(args), `${tool.name} ${JSON.stringify(args)}`).toBe(asPlanned!(args));
      }
    });
    expect(tools.filter(({ outcome }) => outcome?.kind === 'fixed').length).toBeGreaterThan(
      TOOLS / 4,
    );
  }, 600_000);
});
