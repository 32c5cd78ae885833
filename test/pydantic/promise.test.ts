import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { pydantic } from '../../src/languages/pydantic/index.js';
import { exitCode } from '../../src/run/results.js';
import { runLanguage } from '../../src/run/run.js';
import { ROOT } from '../support/paths.js';
import { hasPython } from '../support/python.js';
import { promiseProgram } from './promise-programs.js';
import { inMemory, python, writeFiles } from './support.js';

const SEED = Number(process.env.SEED ?? 1);
const RUNS = Number(process.env.RUNS ?? 48);

test.skipIf(!hasPython)(
  'check passes no server that sends no header, and fails no sound one',
  async () => {
    const scratch = mkdtempSync(join(tmpdir(), 'mcp-header-fix-'));
    onTestFinished(() => rmSync(scratch, { recursive: true }));
    const programs = Array.from({ length: RUNS }, (_, index) => promiseProgram(SEED, index));
    const folders = programs.map(({ files }, at) => writeFiles(join(scratch, `p${at}_`), files));
    const works: boolean[] = JSON.parse(
      python([join(ROOT, 'test/pydantic/promise.py')], { input: JSON.stringify(folders) }),
    );
    expect(works).toEqual(programs.map(({ fault }) => fault === 'none'));

    const wrong: string[] = [];
    for (const [at, { files, label, isFollowed }] of programs.entries()) {
      const { inputs, workspace } = inMemory(files, at % 4 > 1);
      const result = await runLanguage(pydantic, inputs, workspace, { choose: () => undefined });
      const probes = result.tools.filter(({ tool }) => tool.name === 'probe');
      const isRead = probes.length > 0 && probes.every(({ tool }) => tool.kind === 'read');
      if (!works[at] && exitCode(result) === 0) wrong.push(`silent: ${label}`);
      if (works[at] && isFollowed && exitCode(result) !== 0) wrong.push(`false alarm: ${label}`);
      if (isFollowed && !isRead) wrong.push(`not read: ${label}`);
    }
    expect(wrong).toEqual([]);
  },
  600_000,
);
