import { dirname, sep } from 'node:path';
import { memoize } from '../../../memo.js';
import { isInstalled } from './environment.js';
import { inside, type Modules } from './modules.js';
import type { ImportFinder } from './seen-imports.js';

const IMPORTS_BY_NAME =
  /(?:import_module|iter_modules|walk_packages|__import__|spec_from_file_location|FileSystemProvider)\(/;
/** `"acme.tools"` or `"acme.tools:register"`. */
const MODULE_NAME = /["']([a-z_]\w*(?:\.\w+)*)(?::[\w.]+)?["']/g;

/**
 * Finds the files that a file may import besides those that its statements name.
 *
 * @example
 * import_module(name), entry_points(group="acme.tools"), from acme.server import mcp
 * // the files beside it, the plugins of that group, and acme/__init__.py
 */
export function createHiddenImportFinder(
  own: readonly string[],
  modules: Modules,
  seenImports: ImportFinder,
): (file: string, text: string, imported: readonly string[]) => string[] {
  const namedIn = (text: string): string[] =>
    Array.from(text.matchAll(MODULE_NAME), ([, name]) => name!);
  const filesOf = (file: string, names: readonly string[]): string[] =>
    seenImports(file, names.map((name) => `import ${name}\n`).join('')).map((each) => each.file);

  /** The plugins whose group the file, or one that it imports, spells. */
  function pluginsOf(file: string, imported: readonly string[]): string[] {
    const texts = [file, ...imported].map((each) => modules.peek(each));
    const isSpelt = memoize((group: string) =>
      texts.some((text) => text.includes(`"${group}"`) || text.includes(`'${group}'`)),
    );
    const offered = modules.environmentOf(file).entryPoints();
    return filesOf(
      file,
      offered.flatMap(({ group, module }) =>
        !group.endsWith('_scripts') && isSpelt(group) ? module : [],
      ),
    );
  }

  function ofInstalled(file: string, text: string): string[] {
    const folder = dirname(file);
    const beside = (isWanted: (name: string) => boolean): string[] =>
      modules
        .within(folder)
        .filter(isWanted)
        .flatMap((name) => modules.fileOf(inside(folder, [name])) ?? []);
    if (text.includes('pkgutil') && /\b(?:iter_modules|walk_packages)\(/.test(text))
      return beside(() => true);
    // A package that loads its modules on demand names them only in strings.
    if (!file.endsWith('__init__.py') || !text.includes('\ndef __getattr__(')) return [];
    const home = `${modules.nameOf(folder)}.`;
    return [
      ...beside((name) => new RegExp(`["'.]${name}["']`).test(text)),
      ...filesOf(
        file,
        namedIn(text).filter((name) => name.startsWith(home)),
      ),
    ];
  }

  function ofOwn(file: string, text: string, imported: readonly string[]): string[] {
    const packages = imported.filter(isInstalled).flatMap((each) => packagesAbove(dirname(each)));
    if (!IMPORTS_BY_NAME.test(text)) return packages;
    const installed = new Set(
      modules.environmentOf(file).paths.flatMap((path) => modules.list(path)),
    );
    const named = namedIn(text).filter(
      (name) => name.includes('.') || installed.has(name) || installed.has(`${name}.py`),
    );
    const below = own.filter((other) => other.startsWith(dirname(file) + sep));
    return [...packages, ...below, ...filesOf(file, named)];
  }

  function packagesAbove(folder: string): string[] {
    return isInstalled(folder)
      ? [modules.fileOf(folder) ?? [], packagesAbove(dirname(folder))].flat()
      : [];
  }

  return (file, text, imported) => [
    ...(isInstalled(file) ? ofInstalled(file, text) : ofOwn(file, text, imported)),
    ...(text.includes('entry_points(') ? pluginsOf(file, imported) : []),
  ];
}
