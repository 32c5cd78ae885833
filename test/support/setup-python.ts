import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './paths.js';
import { hasPython, INSTALLED, INTERPRETER, VENV } from './python.js';

export default function setup() {
  const requirements = join(ROOT, 'test/requirements.txt');
  const wanted = readFileSync(requirements, 'utf8');
  if (hasPython && readFileSync(INSTALLED, 'utf8') === wanted) return;

  console.log('Installing Pydantic, mcp and fastmcp into .venv');
  rmSync(INSTALLED, { force: true });
  try {
    const python = process.platform === 'win32' ? 'python' : 'python3';
    execFileSync(python, ['-m', 'venv', VENV], { stdio: 'pipe' });
    execFileSync(INTERPRETER, ['-m', 'pip', 'install', '-q', '-r', requirements], {
      stdio: 'pipe',
    });
    writeFileSync(INSTALLED, wanted);
  } catch (error) {
    if (process.env.CI) throw error;
    console.warn(`SKIPPING the tests that need Python and PyPI: ${(error as Error).message}`);
  }
}
