import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError, type Input, type Workspace } from '../languages/language.js';
import { UsageError } from '../errors.js';
import { labelOf } from './top.js';
import { walk } from './walk.js';

export interface Discovery {
  readonly inputs: readonly Input[];
  readonly errors: readonly InputError[];
  /** The files and folders that the paths stand for. For a glob, the files that it matches. */
  readonly given: readonly string[];
}

/** Turns files, folders and globs into files. One that is reached twice is read once. */
export async function discover(
  paths: readonly string[],
  exclude: readonly string[],
  workspace: Workspace,
): Promise<Discovery> {
  const { root } = workspace;
  const inputs = new Map<string, Input>();
  const errors: InputError[] = [];
  const given: string[] = [];
  const add = (file: string, real: string, named: boolean): void => {
    const known = inputs.get(real);
    inputs.set(real, {
      file: known && file !== real ? known.file : file,
      named: named || known?.named === true,
    });
  };
  const addUnder = (folder: string, wants?: (file: string) => boolean): string[] => {
    const real = workspace.real(folder);
    const found: string[] = [];
    const onFile = (file: string, linked: boolean): void => {
      if (wants && !wants(file)) return;
      add(file, linked ? workspace.real(file) : real + file.slice(folder.length), false);
      found.push(file);
    };
    walk(folder, { workspace, exclude, onFile, onError: (error) => errors.push(error) });
    return found;
  };

  for (const written of paths) {
    if (written === '') throw new UsageError('A path is empty. Is a variable not set?');
    // A script that was written on Windows names the same files here.
    const path = existsSync(resolve(root, written)) ? written : written.replaceAll('\\', '/');
    const file = resolve(root, path);
    if (existsSync(file)) {
      given.push(file);
      const kind = workspace.kind(file);
      if (kind !== 'folder') add(file, kind ? workspace.real(file) : file, true);
      else if (file === root || workspace.list(file).length > 0) addUnder(file);
      // As a submodule is that was not checked out.
      else errors.push(new InputError('This folder is empty, or cannot be read.', file));
      continue;
    }
    const glob = await parseGlob(path, root);
    const found = glob && existsSync(glob.folder) ? addUnder(glob.folder, glob.matches) : [];
    for (const each of found) given.push(each);
    const message = glob ? 'No file matches this pattern.' : 'There is no such file or folder.';
    if (found.length === 0) errors.push(new InputError(message, file));
  }
  return { inputs: [...inputs.values()], errors, given };
}

/** The folder that a glob starts from, and its test of a file. Undefined for a plain path. */
async function parseGlob(
  path: string,
  root: string,
): Promise<{ folder: string; matches: (file: string) => boolean } | undefined> {
  if (path.startsWith('!'))
    throw new UsageError(`Leave paths out with --exclude, not with "${path}".`);
  const { default: picomatch } = await import('picomatch');
  // Outside an extglob, parentheses are part of a name.
  const pattern = path.replace(/(?<![@!?*+])\(([^()]*)\)/g, '\\($1\\)');
  const { glob, isGlob, base } = picomatch.scan(pattern);
  if (!isGlob) return undefined;
  const folder = resolve(root, base.replaceAll('\\', ''));
  const test = picomatch(glob, { dot: true });
  return { folder, matches: (file) => test(labelOf(folder, file)) };
}
