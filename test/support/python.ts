import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './paths.js';

export const VENV = join(ROOT, '.venv');
export const INTERPRETER = join(
  VENV,
  process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python',
);
/** A copy of the requirements, written once they are all installed. */
export const INSTALLED = join(VENV, 'installed.txt');

/** For `describe.skipIf(!hasPython)`. The global set-up has already said why, or failed in CI. */
export const hasPython = existsSync(INSTALLED);
