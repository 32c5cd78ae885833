import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { resolveExports, resolveImports, type PathConditionsMap } from 'resolve-pkg-maps';
import { isObject, own, type Schema } from '../../../analyze/schema.js';
import { closure } from '../../../collections.js';
import { memoize } from '../../../memo.js';
import { foldersFrom, isInside } from '../../../project/top.js';
import type { Workspace } from '../../language.js';
import { firstOf, manifestIn } from './config.js';

const DEPENDENCY_FIELDS = [
  'dependencies',
  'devDependencies',
  'optionalDependencies',
  'peerDependencies',
];

export function isPath(specifier: string): boolean {
  return /^\.\.?(?:\/|$)/.test(specifier) || isAbsolute(specifier);
}

/** `@acme/fields/zone` is `['@acme/fields', 'zone']`. */
export function splitSpecifier(specifier: string): [name: string, subpath: string] {
  const [name] = /^(?:@[^/]+\/)?[^/]*/.exec(specifier)!;
  return [name, specifier.slice(name.length + 1)];
}

export function isInNodeModules(path: string): boolean {
  return path.includes(`${sep}node_modules${sep}`);
}

/** The path behind any links, as the run names it even if the working folder is itself a link. */
export function behindLinks(path: string, workspace: Workspace): string {
  const { root } = workspace;
  const [real, realRoot] = [workspace.real(path), workspace.real(root)];
  return realRoot !== root && isInside(realRoot, real)
    ? join(root, relative(realRoot, real))
    : real;
}

/** Where Node finds a package from this folder. */
export function installedFolder(
  name: string,
  folder: string,
  workspace: Workspace,
): string | undefined {
  return firstOf(foldersFrom(folder), (above) => {
    const modules = join(above, 'node_modules');
    const isThere = workspace.kind(modules) && workspace.kind(join(modules, name)) === 'folder';
    return isThere ? behindLinks(join(modules, name), workspace) : undefined;
  });
}

/** The range that the nearest manifest which names the package gives it, and that manifest's folder. */
export function declarationOf(
  name: string,
  folder: string,
  workspace: Workspace,
): { readonly range: string; readonly folder: string } | undefined {
  return firstOf(foldersFrom(folder), (above) => {
    const manifest = manifestIn(above, workspace);
    const range = DEPENDENCY_FIELDS.map((field) => own(manifest?.[field], name)).find(
      (one) => typeof one === 'string',
    );
    return range === undefined ? undefined : { range, folder: above };
  });
}

/** The packages that are installed for a package's users. */
export function needsOf(manifest: Schema | undefined): string[] {
  return [manifest?.dependencies, manifest?.peerDependencies].filter(isObject).flatMap(Object.keys);
}

/** The folder of the package that a name stands for in a folder. */
export type PackageFinder = (name: string, folder: string) => string | undefined;

/** Finds a package where Node would, or else where an install that has not been run would link it. */
export function createPackageFinder(inputs: Iterable<string>, workspace: Workspace): PackageFinder {
  const packagesUnder = memoize((top: string | undefined) => {
    const files = top === undefined ? [] : workspace.projectFiles(join(top, 'package.json'));
    const manifests = files.filter((file) => basename(file) === 'package.json');
    return packagesAround([...inputs, ...manifests], workspace);
  });
  const isMonorepo = (folder: string): boolean =>
    manifestIn(folder, workspace)?.workspaces !== undefined ||
    workspace.kind(join(folder, 'pnpm-workspace.yaml')) === 'file';

  function unlinked(name: string, folder: string): string | undefined {
    const declared = declarationOf(name, folder, workspace);
    const path = declared && /^(?:file|link|portal):(.+)/.exec(declared.range)?.[1];
    if (declared && path) return resolve(declared.folder, path);
    const top = foldersFrom(folder).findLast(isMonorepo);
    // Text that only looks like an import must not cost an installed repository a second walk.
    const isLinked = !declared && top !== undefined && workspace.kind(join(top, 'node_modules'));
    return packagesUnder(isLinked ? undefined : top).get(name);
  }

  return (name, folder) =>
    installedFolder(name, folder, workspace) ??
    (isInNodeModules(folder) ? undefined : unlinked(name, folder));
}

/** The folders of the packages that these files belong to, by name. The outermost namesake wins. */
function packagesAround(files: readonly string[], workspace: Workspace): Map<unknown, string> {
  const folders = closure(
    files.map((file) => dirname(file)),
    (folder) => [dirname(folder)],
  );
  return new Map(
    [...folders]
      .sort((a, b) => b.length - a.length)
      .map((folder) => [manifestIn(folder, workspace)?.name, folder]),
  );
}

/** What `exports` gives for a subpath such as `zone`, or `imports` for one such as `#zone`. */
export function mappedTargets(
  manifest: Schema | undefined,
  subpath: string,
  conditions: readonly string[],
): string[] {
  try {
    return subpath.startsWith('#')
      ? resolveImports(manifest?.imports as PathConditionsMap, subpath, conditions)
      : resolveExports(manifest?.exports as PathConditionsMap, subpath, conditions);
  } catch {
    // There is no such map, or nothing in it for this subpath.
    return [];
  }
}
