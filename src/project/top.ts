import { dirname, join, relative, isAbsolute, sep } from 'node:path';
import type { Workspace } from '../languages/language.js';

/** The manifests that make a folder the top of a monorepo, by what they then hold. */
const MONOREPO_MARKS: readonly (readonly [string, RegExp])[] = [
  ['package.json', /"workspaces?"\s*:/],
  ['deno.json', /"workspace"\s*:/],
  ['pnpm-workspace.yaml', /^packages:/m],
  ['pyproject.toml', /^\[tool\.uv\.workspace\]/m],
];
const MANIFESTS = ['package.json', 'pyproject.toml'];

/** The folder that holds all the code that may use `file`: its repository, monorepo or package. */
export function topOf(file: string, workspace: Workspace): string {
  return repositoryOf(dirname(file), workspace) ?? projectOf(file, workspace);
}

/** The same where git has no say. */
export function projectOf(file: string, workspace: Workspace): string {
  const folders = foldersFrom(dirname(file));
  const has = (folder: string, name: string): boolean =>
    workspace.kind(join(folder, name)) !== undefined;
  const isMonorepo = (folder: string): boolean =>
    MONOREPO_MARKS.some(([name, mark]) => mark.test(workspace.peek(join(folder, name))));
  const monorepo = folders.findLast(isMonorepo);
  if (monorepo) return monorepo;
  const own = folders.find((folder) => MANIFESTS.some((name) => has(folder, name)));
  if (!isInside(workspace.root, file)) return own ?? dirname(file);
  return own && isInside(own, workspace.root) ? own : workspace.root;
}

/** The folder, and each one above it. */
export function foldersFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersFrom(dirname(folder))];
}

/** Whether `path` is the folder or lies below it. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** The top of the git repository that has this folder. */
export function repositoryOf(folder: string, workspace: Workspace): string | undefined {
  return foldersFrom(folder).find((one) => workspace.kind(join(one, '.git')) !== undefined);
}

/** A path as users and `git apply` see it. */
export function labelOf(root: string, file: string): string {
  return relative(root, file).replaceAll(sep, '/') || '.';
}
