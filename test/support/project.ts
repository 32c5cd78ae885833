import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { BIN } from './paths.js';

/** A folder that holds `files` until the current test ends, and the built command to run in it. */
export function project(files: Record<string, string | Uint8Array> = {}) {
  const dir = mkdtempSync(join(tmpdir(), 'mcp-header-fix-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));

  const path = (name: string) => join(dir, name);
  const write = (name: string, content: string | Uint8Array) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  };
  for (const [name, content] of Object.entries(files)) write(name, content);

  return {
    dir,
    path,
    write,
    read: (name: string) => readFileSync(path(name), 'utf8'),
    bytes: (name: string) => readFileSync(path(name)),
    run: (args: string[], input?: string | Uint8Array) => {
      const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...args], {
        cwd: dir,
        input,
        encoding: 'utf8',
        maxBuffer: Infinity,
      });
      return { status, stdout, stderr };
    },
  };
}
