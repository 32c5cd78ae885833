import { accessSync, constants, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Workspace } from '../languages/language.js';
import { memoize } from '../memo.js';
import { isInside, labelOf, repositoryOf } from './top.js';
import { isInstalled } from './walk.js';

/**
 * Why a fix may not edit a file, if it may not. It may edit the working folder and the `given` files
 * and folders, and put a new file beside a given one. Where a link leads counts, not where it is.
 */
export function editScope(
  workspace: Workspace,
  given: readonly string[] = [],
): (file: string) => string | undefined {
  const { root } = workspace;
  const allowed = [root, ...given].map((path) => workspace.real(resolve(root, path)));
  return memoize((file: string) => {
    const real = realOrNew(file, workspace);
    const name = labelOf(workspace.real(root), real);
    if (isInstalled(real) || isEditableInstall(real, workspace))
      return `The fix would edit ${name}, which belongs to an installed package.`;
    const isNew = workspace.kind(file) === undefined;
    const covers = (path: string): boolean =>
      isInside(isNew && workspace.kind(path) === 'file' ? dirname(path) : path, real);
    if (allowed.some(covers)) return undefined;
    return `The fix would edit ${name}, which is outside the working folder and the given paths.`;
  });
}

/** `pip install -e git+…` clones a package into the `src` folder of the environment. */
function isEditableInstall(file: string, workspace: Workspace): boolean {
  const clone = repositoryOf(dirname(file), workspace);
  if (clone === undefined || isInside(clone, workspace.real(workspace.root))) return false;
  const holder = dirname(clone);
  return basename(holder) === 'src' && workspace.kind(join(holder, '../pyvenv.cfg')) === 'file';
}

function realOrNew(path: string, workspace: Workspace): string {
  if (workspace.kind(path) !== undefined || dirname(path) === path) return workspace.real(path);
  return join(realOrNew(dirname(path), workspace), basename(path));
}

export function isReadOnly(file: string): boolean {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return false;
  try {
    accessSync(file, constants.W_OK);
  } catch {
    return true;
  }
  // The superuser could write to it, but its mode says what its owner wants.
  return (stats.mode & 0o222) === 0;
}
