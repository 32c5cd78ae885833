import { dirname, join, relative, sep } from 'node:path';
import { append } from '../../../collections.js';
import { isInside } from '../../../project/top.js';
import type { Workspace } from '../../language.js';
import type { Import, ModuleName } from '../python/ast.js';
import { isTest } from '../python/libraries.js';
import { inside, type Modules } from '../python/modules.js';
import { createImportFinder, type SeenImport } from '../python/seen-imports.js';

/** A folder for the marker's file, and how a certain file would import it from there. */
export interface Home {
  readonly folder: string;
  /** What precedes the module's name. Undefined if it depends on how the file is started. */
  readonly prefix: string | undefined;
}

/**
 * The innermost package below `root` that holds both paths, or else the outermost that holds the
 * first. Going no further out keeps clear of a namespace that other distributions share.
 */
function sharedPackage(root: string, path: string, other: string): string {
  let folder = path;
  while (dirname(folder) !== root && !isInside(folder, other)) folder = dirname(folder);
  return folder;
}

/**
 * Gives the places that a file can import the marker from, the best first. `sys.path` is not known,
 * so only what the source shows is relied on: an import that works now proves that its like will.
 */
export function createHomeFinder(
  workspace: Workspace,
  modules: Modules,
  files: ReadonlySet<string>,
  importsOf: (file: string) => readonly Import[],
): (file: string) => Home[] {
  let importers: Map<string, SeenImport[]> | undefined;

  /** The outermost package that the file is sure to be imported as a part of, if there is one. */
  function packageOf(file: string, visiting = new Set<string>()): string | undefined {
    if (visiting.has(file)) return undefined;
    visiting.add(file);
    const tops = importsOf(file).flatMap(({ from }) =>
      from?.level ? (modules.rootOf(file, from) ?? []) : [],
    );
    if (tops.length > 0 || !/__name__\s*==\s*["']__main__/.test(modules.peek(file))) {
      importers ??= indexImporters(files, modules);
      for (const { file: importer, level, root } of importers.get(file) ?? []) {
        if (level > 0) tops.push(root, packageOf(importer, visiting) ?? root);
        else if (root !== dirname(file)) tops.push(sharedPackage(root, dirname(file), importer));
      }
    }
    return tops.filter((top) => isInside(top, file)).sort((a, b) => a.length - b.length)[0];
  }

  function besideImported(file: string, name: ModuleName, members: readonly string[]): Home[] {
    const root = name.level === 0 ? modules.rootOf(file, name, members) : undefined;
    // Another distribution in the same repository may be installed from an older release.
    if (root === undefined || !isInside(root, file)) return [];
    const module = inside(root, name.parts);
    const folder = modules.fileOf(module) === `${module}.py` ? dirname(module) : module;
    const top = { folder: root, prefix: '' };
    if (folder === root) return [top];
    const shared = sharedPackage(root, folder, file);
    const prefix = `${relative(root, shared).replaceAll(sep, '.')}.`;
    return [...(root === dirname(file) ? [top] : []), { folder: shared, prefix }];
  }

  return (file) => {
    const here = dirname(file);
    const has = (name: string): boolean => workspace.read(join(here, name)) !== undefined;
    const absolute = importsOf(file)
      .flatMap(({ from, names }) => {
        const members = names.map(({ name }) => name);
        if (from) return besideImported(file, from, members);
        return members.flatMap((name) =>
          besideImported(file, { level: 0, parts: name.split('.') }, []),
        );
      })
      .sort((a, b) => a.folder.length - b.folder.length);

    const top = packageOf(file);
    const relatives = (top === undefined ? [] : relative(top, file).split(sep))
      .map((_, up) => ({ folder: join(here, '../'.repeat(up), '.'), prefix: '.'.repeat(up + 1) }))
      .reverse();
    const isRoot = here === workspace.root || has('pyproject.toml') || has('requirements.txt');
    const beside = { folder: here, prefix: isRoot && !has('__init__.py') ? '' : undefined };

    const own = [...absolute.filter(({ folder }) => isInside(folder, file)), ...relatives];
    const others = absolute.filter(({ folder }) => !isInside(folder, file));
    const sure = beside.prefix === undefined ? [...own, ...others] : own;
    const writable = sure.filter(
      ({ folder }) => isInside(workspace.root, folder) || folder === here,
    );
    return [...writable, beside];
  };
}

/** For each file, the imports of it, each with the file that makes it. */
function indexImporters(files: ReadonlySet<string>, modules: Modules): Map<string, SeenImport[]> {
  const index = new Map<string, SeenImport[]>();
  const seenImports = createImportFinder(modules);
  // A test imports a module in its own way, which says nothing of how the server is started.
  for (const file of [...files].filter((each) => !isTest(each))) {
    for (const seen of seenImports(file)) append(index, seen.file, { ...seen, file });
  }
  return index;
}
