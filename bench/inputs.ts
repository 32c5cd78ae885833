import { copyFileSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { ROOT } from '../test/support/paths.js';
import type { Command } from './measure.js';
import type { Files } from './repositories.js';

const scratch = mkdtempSync(join(tmpdir(), 'mcp-header-fix-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** An input, which is generated when a row first needs it. */
export type Input = () => Pick<Command, 'cwd' | 'prepare'>;

/** A folder of these files, with this project's packages as its installed ones. */
export function repository(generate: () => Files): Input {
  let cwd: string | undefined;
  return () => {
    if (cwd) return { cwd };
    cwd = mkdtempSync(join(scratch, 'input-'));
    for (const [name, text] of Object.entries(generate())) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), text);
    }
    symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'), 'junction');
    return { cwd };
  };
}

/** A folder whose tools.json is put back before each run. */
export function jsonFile(generate: () => object, indent = 2): Input {
  const input = repository(() => ({ original: JSON.stringify(generate(), null, indent) }));
  return () => {
    const { cwd } = input();
    return { cwd, prepare: () => copyFileSync(join(cwd, 'original'), join(cwd, 'tools.json')) };
  };
}
