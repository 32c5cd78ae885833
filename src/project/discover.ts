import { existsSync, realpathSync, statSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { hasLanguage } from '../languages/index.js';
import { InputError, type Input, type Workspace } from '../languages/language.js';
import { UsageError } from '../cli/terminal.js';

export interface Discovery {
  readonly inputs: readonly Input[];
  readonly errors: readonly InputError[];
}

/** A path as users and `git apply` see it. */
export function labelOf(root: string, file: string): string {
  return relative(root, file).replaceAll(sep, '/') || '.';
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
  const add = (file: string, real: string, named: boolean): void => {
    const known = inputs.get(real);
    inputs.set(real, {
      file: known && file !== real ? known.file : file,
      named: named || known?.named === true,
    });
  };
  const addUnder = async (folder: string, wants: (file: string) => boolean): Promise<number> => {
    const { walk } = await import('./walk.js');
    const real = realpathSync(folder);
    let count = 0;
    const onFile = (file: string, linked: boolean): void => {
      add(file, linked ? realpathSync(file) : real + file.slice(folder.length), false);
      count++;
    };
    walk(folder, { workspace, exclude, wants, onFile, onError: (error) => errors.push(error) });
    return count;
  };

  for (const given of paths) {
    // A script that was written on Windows names the same files here.
    const path = existsSync(resolve(root, given)) ? given : given.replaceAll('\\', '/');
    const file = resolve(root, path);
    const stats = existsSync(file) ? statSync(file) : undefined;
    if (stats?.isDirectory()) await addUnder(file, hasLanguage);
    else if (stats) add(file, stats.isFile() ? realpathSync(file) : file, true);
    else {
      const { default: picomatch } = await import('picomatch');
      if (path.startsWith('!'))
        throw new UsageError(`Leave paths out with --exclude, not with "${given}".`);
      // Outside an extglob, parentheses are part of a name.
      const pattern = path.replace(/(?<![@!?*+])\(([^()]*)\)/g, '\\($1\\)');
      const { glob, isGlob, base: escaped } = picomatch.scan(pattern);
      const base = escaped.replaceAll('\\', '');
      const folder = resolve(root, base);
      const matches = isGlob && existsSync(folder) ? picomatch(glob, { dot: true }) : undefined;
      // A glob that does not end in an extension of its own takes what a walk would.
      const wants = (each: string): boolean =>
        matches?.(labelOf(folder, each)) === true && (!glob.endsWith('*') || hasLanguage(each));
      if (matches && (await addUnder(folder, wants)) > 0) continue;
      errors.push(
        new InputError(
          isGlob ? 'No file matches this pattern.' : 'There is no such file or folder.',
          file,
        ),
      );
    }
  }
  return { inputs: [...inputs.values()], errors };
}
