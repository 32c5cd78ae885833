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

export function createModules(workspace: Workspace, inputs: readonly string[]): Modules {
  const texts = new Map<string, string>();
  const given = new Set(inputs);
  const roots = new Map<string, string | undefined>();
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

  function search(folder: string, parts: readonly string[], members: string[]): string | undefined {
    const holds = (root: string): boolean => {
      const module = join(root, ...parts);
      return [module, ...members.map((member) => join(module, member))].some(fileOf);
    };
    const above = searchPath(folder, workspace.root).find(holds);
    if (above) return above;

    // In a repository of several packages, one imports another as if it were installed.
    const [only, second] = [...foldersWith(parts[0]!)].filter(
      (root) => !fileOf(root) && holds(root),
    );
    return second ? undefined : only;
  }

  return {
    peek,
    fileOf,
    isFolder: (path) => foldersWith(basename(path)).has(dirname(path)),
    rootOf(importer, { level, parts }, members = []) {
      const folder = dirname(importer);
      if (level > 0) return join(folder, '../'.repeat(level - 1), '.');
      if (!parts[0] || isKnownLibrary(parts[0])) return undefined;
      const key = [folder, parts.join('.'), members[0]].join('\0');
      if (!roots.has(key)) roots.set(key, search(folder, parts, members.slice(0, 1)));
      const root = roots.get(key);
      // tools/redis.py that says `import redis` means the library.
      return root && join(root, ...parts) === moduleOf(importer) && parts.length === 1
        ? undefined
        : root;
    },
  };
}

/** The folders that may be on `sys.path` for a file in `folder`, the nearest first. */
function searchPath(folder: string, workingFolder: string): string[] {
  const folders = [folder];
  for (let above; (above = dirname(folder)) !== folder; folder = above) folders.push(above);
  return [...folders, workingFolder, join(workingFolder, 'src')];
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
