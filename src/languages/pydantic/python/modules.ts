import { basename, dirname, join, resolve, sep } from 'node:path';
import { isInside, topOf } from '../../../project/top.js';
import type { Workspace } from '../../language.js';
import { mayHoldAnnotation } from '../../mention.js';
import type { ModuleName } from './ast.js';
import { createEnvironments, isInstalled, type Environment } from './environment.js';
import { isAlwaysThere, isKnownLibrary } from './libraries.js';

export function parseModuleName(dotted: string): ModuleName {
  const rest = dotted.replace(/^\.+/, '');
  return { level: dotted.length - rest.length, parts: rest ? rest.split('.') : [] };
}

/**
 * Finds modules, the project's before installed ones, without knowing `sys.path`. A module is named
 * by its path with no extension, which is also its folder if it is a package.
 */
export interface Modules {
  /** The text of a file, good only for a search. Empty if there is no such file. */
  peek(file: string): string;
  /** The module's source. A namespace package has none. */
  fileOf(module: string): string | undefined;
  environmentOf(file: string): Environment;
  isFolder(path: string): boolean;
  /** The folder that a package's data is in. */
  folderOf(module: string): string;
  /** The file or folder of the project that code in `file` means by a path. */
  locate(path: string, file: string): string | undefined;
  list(folder: string): readonly string[];
  readonly workingFolder: string;
  /** The names of the modules and packages in a package. */
  within(folder: string): string[];
  /** The dotted name of a module, as far up as its folders are packages. */
  nameOf(module: string): string;
  /** The folder that an import in `importer` starts from, unless it names a library. */
  rootOf(importer: string, name: ModuleName, members?: readonly string[]): string | undefined;
}

const INIT = `${sep}__init__.py`;

export function moduleOf(file: string): string {
  return file.slice(0, file.endsWith(INIT) ? -INIT.length : -'.py'.length);
}

/** `join` for parts that need no normalizing, at a fraction of its cost. */
export function inside(folder: string, parts: readonly string[]): string {
  return parts.length === 0
    ? folder
    : (folder.endsWith(sep) ? folder : folder + sep) + parts.join(sep);
}

export function createModules(workspace: Workspace, inputs: readonly string[]): Modules {
  // Python takes a package before a module of the same name.
  const packagesLast = inputs.toSorted(
    (a, b) => Number(a.endsWith(INIT)) - Number(b.endsWith(INIT)),
  );
  const sources = new Map<string, string | undefined>(
    packagesLast.map((file) => [moduleOf(file), file]),
  );
  const roots = new Map<string, string | undefined>();
  const searchPaths = new Map<string, readonly string[]>();
  const environments = createEnvironments(workspace);
  /** For an editable install whose folder has another name than its package: each to the real path. */
  const redirects = new Map<string, string>();
  let byName: Map<string, Set<string>> | undefined;
  let inProject: Map<string, Set<string>> | undefined;

  function real(module: string): string {
    for (const [from, to] of redirects) {
      if ((module + sep).startsWith(from + sep)) return to + module.slice(from.length);
    }
    return module;
  }

  function fileOf(module: string): string | undefined {
    if (!sources.has(module)) {
      const files = [real(module) + INIT, `${real(module)}.py`];
      sources.set(
        module,
        files.find((file) => workspace.kind(file) === 'file'),
      );
    }
    return sources.get(module);
  }

  function foldersWith(name: string): ReadonlySet<string> {
    return (byName ??= indexByName(inputs, workspace.root)).get(name) ?? new Set();
  }

  /** The folders that may be on `sys.path` for a file in `folder`, the nearest first. */
  function searchPath(folder: string): readonly string[] {
    let path = searchPaths.get(folder);
    if (!path) {
      const above = dirname(folder);
      path = [
        folder,
        ...(above === folder ? [workspace.root, join(workspace.root, 'src')] : searchPath(above)),
      ];
      searchPaths.set(folder, path);
    }
    return path;
  }

  function search(folder: string, parts: readonly string[]): string | undefined {
    const holds = (root: string): boolean => fileOf(inside(root, parts)) !== undefined;
    if (isKnownLibrary(parts[0]!)) return searchNamesake(folder, parts);
    if (isInstalled(folder + sep)) return searchInstalled(folder, parts);
    // A dotted name is seldom ambiguous, so the run's own files are tried before the disk.
    const known = foldersWith(parts[0]!);
    const path = searchPath(folder);
    const own = parts.length > 1 && path.find((root) => known.has(root) && holds(root));
    const above = own || path.find(holds);
    if (above) return above;

    // In a repository of several packages, one imports another as if it were installed.
    const oneOf = (folders: Iterable<string>): string | undefined => {
      const roots = [...folders].filter((root) => !fileOf(root) && holds(root));
      const mentions = (root: string): boolean =>
        mayHoldAnnotation(workspace.peek(fileOf(inside(root, parts))!));
      // Of namesakes, to take the one with the annotation is the safer mistake.
      return roots.length > 1 ? roots.find(mentions) : roots[0];
    };
    return oneOf(known) ?? searchInstalled(folder, parts) ?? oneOf(projectFoldersWith(parts[0]!));
  }

  /** A run may be of one service, whose shared code is elsewhere in the repository. */
  function projectFoldersWith(name: string): Iterable<string> {
    const [first] = inputs;
    if (first === undefined) return [];
    inProject ??= indexByName(
      workspace.projectFiles(first).filter((file) => file.endsWith('.py')),
      topOf(first, workspace),
    );
    return inProject.get(name) ?? [];
  }

  /** A project may have its own `agents` or `redis`. In a package, that name means the library. */
  function searchNamesake(folder: string, parts: readonly string[]): string | undefined {
    if (isInstalled(folder + sep)) return undefined;
    return [...foldersWith(parts[0]!)]
      .filter((root) => basename(root) === 'src' || searchPath(folder).includes(root))
      .find((root) => !fileOf(root) && fileOf(inside(root, parts)));
  }

  function searchInstalled(folder: string, parts: readonly string[]): string | undefined {
    const { paths, mapped } = environments(folder);
    const found = paths.find((root) => fileOf(inside(root, parts)));
    if (found) return found;
    for (const [name, path] of mapped) {
      if (!`${parts.join('.')}.`.startsWith(`${name}.`)) continue;
      const root = `${path}.mapped`;
      redirects.set(inside(root, name.split('.')), path);
      if (fileOf(inside(root, parts))) return root;
    }
    return undefined;
  }

  function nameOf(module: string): string {
    const above = dirname(module);
    return above !== module && fileOf(above)?.endsWith(INIT)
      ? `${nameOf(above)}.${basename(module)}`
      : basename(module);
  }

  function rootOf(folder: string, parts: readonly string[]): string | undefined {
    const key = `${folder}\0${parts.join('.')}`;
    if (!roots.has(key)) roots.set(key, search(folder, parts));
    return roots.get(key);
  }

  const isFolder = (path: string): boolean => workspace.kind(real(path)) === 'folder';
  return {
    environmentOf: (file) => environments(dirname(file)),
    peek: (file) => workspace.peek(file),
    fileOf,
    isFolder,
    folderOf: (module) => (isFolder(module) ? real(module) : dirname(real(module))),
    locate(path, file) {
      const home = /^.*-packages(?=[\\/])/.exec(file)?.[0] ?? topOf(file, workspace);
      return [workspace.root, dirname(file)]
        .map((folder) => resolve(folder, path))
        .find((found) => isInside(home, found) && workspace.kind(found) !== undefined);
    },
    list: (folder) => workspace.list(folder),
    workingFolder: workspace.root,
    nameOf,
    within: (folder) =>
      workspace
        .list(real(folder))
        .map((name) => name.replace(/\.py$/, ''))
        .filter((name) => /^(?!__init__$)\w+$/.test(name) && fileOf(inside(folder, [name]))),
    rootOf(importer, { level, parts }, [member] = []) {
      const folder = dirname(importer);
      if (level > 0) return level === 1 ? folder : join(folder, '../'.repeat(level - 1), '.');
      if (!parts[0] || isAlwaysThere(parts[0])) return undefined;
      // A package with no __init__.py only shows by a submodule, whose name is in lower case.
      const submodule = member && !/[A-Z*]/.test(member) ? [...parts, member] : undefined;
      const root = rootOf(folder, parts) ?? (submodule && rootOf(folder, submodule));
      // tools/redis.py that says `import redis` means the library.
      const isSelf = root && parts.length === 1 && inside(root, parts) === moduleOf(importer);
      return isSelf && !(importer.endsWith(INIT) && isInstalled(importer)) ? undefined : root;
    },
  };
}

/** For each name of a module or package, the folders that hold one. */
function indexByName(files: readonly string[], workingFolder: string): Map<string, Set<string>> {
  const index = new Map<string, Set<string>>();
  for (const file of files) {
    for (let path = moduleOf(file); path.length > workingFolder.length; path = dirname(path)) {
      const folders = index.get(basename(path)) ?? new Set();
      if (folders.has(dirname(path))) break;
      index.set(basename(path), folders.add(dirname(path)));
    }
  }
  return index;
}
