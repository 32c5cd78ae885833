import { basename, dirname, join, sep } from 'node:path';
import type { Workspace } from '../../language.js';
import type { ModuleName } from './ast.js';
import { isKnownLibrary } from './libraries.js';

export function parseModuleName(dotted: string): ModuleName {
  const rest = dotted.replace(/^\.+/, '');
  return { level: dotted.length - rest.length, parts: rest ? rest.split('.') : [] };
}

/**
 * Finds the project's modules without knowing `sys.path`. A module is named by its path with no
 * extension, which is also its folder if it is a package.
 */
export interface Modules {
  /** The text of a file, good only for a search. Empty if there is no such file. */
  peek(file: string): string;
  /** The module's source. A namespace package has none. */
  fileOf(module: string): string | undefined;
  /** Whether any of the run's files is inside. */
  isFolder(path: string): boolean;
  /** The folder that an import in `importer` starts from, unless it names a library. */
  rootOf(importer: string, name: ModuleName, members?: readonly string[]): string | undefined;
}

export function moduleOf(file: string): string {
  return basename(file) === '__init__.py' ? dirname(file) : file.replace(/\.py$/, '');
}

/** `join` for parts that need no normalizing, at a fraction of its cost. */
export function inside(folder: string, parts: readonly string[]): string {
  return parts.length === 0
    ? folder
    : (folder.endsWith(sep) ? folder : folder + sep) + parts.join(sep);
}

export function createModules(workspace: Workspace, inputs: readonly string[]): Modules {
  const texts = new Map<string, string>();
  const given = new Set(inputs);
  const roots = new Map<string, string | undefined>();
  const searchPaths = new Map<string, readonly string[]>();
  let byName: Map<string, Set<string>> | undefined;

  function peek(file: string): string {
    let text = texts.get(file);
    if (text === undefined) texts.set(file, (text = workspace.peek(file)));
    return text;
  }

  function fileOf(module: string): string | undefined {
    const files = [`${module}${sep}__init__.py`, `${module}.py`];
    return files.find((file) => given.has(file)) ?? files.find((file) => peek(file) !== '');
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

  function search(folder: string, parts: readonly string[], member?: string): string | undefined {
    const holds = (root: string): boolean => {
      const module = inside(root, parts);
      return Boolean(fileOf(module) ?? (member && fileOf(`${module}${sep}${member}`)));
    };
    // A dotted name is not ambiguous, so the disk is only asked if the run's own files lack it.
    const known = foldersWith(parts[0]!);
    const path = searchPath(folder);
    const above =
      (parts.length > 1 ? path.find((root) => known.has(root) && holds(root)) : undefined) ??
      path.find(holds);
    if (above) return above;

    // In a repository of several packages, one imports another as if it were installed.
    const [only, second] = [...known].filter((root) => !fileOf(root) && holds(root));
    return second ? undefined : only;
  }

  return {
    peek,
    fileOf,
    isFolder: (path) => foldersWith(basename(path)).has(dirname(path)),
    rootOf(importer, { level, parts }, [member] = []) {
      const folder = dirname(importer);
      if (level > 0) return level === 1 ? folder : join(folder, '../'.repeat(level - 1), '.');
      if (!parts[0] || isKnownLibrary(parts[0])) return undefined;
      const key = `${folder}\0${parts.join('.')}\0${member}`;
      if (!roots.has(key)) roots.set(key, search(folder, parts, member));
      const root = roots.get(key);
      // tools/redis.py that says `import redis` means the library.
      return root && parts.length === 1 && inside(root, parts) === moduleOf(importer)
        ? undefined
        : root;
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
