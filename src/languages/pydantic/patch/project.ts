import { basename, dirname, join, relative, sep } from 'node:path';
import { append } from '../../../analyze/graph.js';
import type { Workspace } from '../../language.js';
import type { Interpreter } from '../evaluate/interpreter.js';
import { isMarkerFile } from '../marker.js';
import type { Import } from '../python/ast.js';
import { isTest } from '../python/libraries.js';
import type { Modules } from '../python/modules.js';
import { createImportFinder } from '../python/seen-imports.js';

/** A folder for the marker's file, and how a certain file would import it from there. */
export interface Home {
  readonly folder: string;
  /** What precedes the module's name. Undefined if it depends on how the file is started. */
  readonly prefix: string | undefined;
}

export interface Project {
  readonly machine: Interpreter;
  readonly workspace: Workspace;
  readonly modules: Modules;
  /** Where `file` gets the marker from. */
  markerFor(file: string): Home & { readonly module: string; readonly exists: boolean };
}

const MODULE_NAMES = ['inline_headers', 'mcp_inline_headers'];

/** `toolFiles` may all come to need the marker, so it goes where most of them can import it. */
export function createProject(
  machine: Interpreter,
  workspace: Workspace,
  modules: Modules,
  files: ReadonlySet<string>,
  toolFiles: ReadonlySet<string>,
): Project {
  const known = new Map<string, Home[]>();
  let importers: Map<string, { file: string; level: number; root: string }[]> | undefined;
  let votes: Map<string, number> | undefined;

  const isInside = (folder: string, path: string): boolean =>
    (path + sep).startsWith(join(folder, sep));
  const firstPart = (root: string, path: string): string =>
    join(root, relative(root, path).split(sep)[0]!);
  const hasFile = (folder: string, name: string): boolean =>
    workspace.read(join(folder, name)) !== undefined;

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
        else if (root !== dirname(file)) tops.push(firstPart(root, file));
      }
    }
    return tops.filter((top) => isInside(top, file)).sort((a, b) => a.length - b.length)[0];
  }

  /** The imports that are sure to have run: those at the top level. */
  function importsOf(file: string): Import[] {
    const statements = machine.load(file)?.body ?? [];
    return statements.filter((each) => each.kind === 'import');
  }

  /** Only what the source shows is relied on: an import that works now proves that its like will. */
  function homesOf(file: string): Home[] {
    const here = dirname(file);
    const [own, other]: [Home[], Home[]] = [[], []];
    for (const { from, names } of importsOf(file)) {
      const members = names.map(({ name }) => name);
      const named = from ? [from] : members.map((name) => ({ level: 0, parts: name.split('.') }));
      for (const name of named.filter(({ level }) => level === 0)) {
        const root = modules.rootOf(file, name, from ? members : []);
        if (root === undefined) continue;
        const top = join(root, name.parts[0]!);
        const isModule = modules.fileOf(top) === `${top}.py`;
        if (isModule || root === here) own.push({ folder: root, prefix: '' });
        if (!isModule)
          (isInside(top, file) ? own : other).push({ folder: top, prefix: `${basename(top)}.` });
      }
    }
    const top = packageOf(file);
    const depth = top === undefined ? -1 : relative(top, file).split(sep).length - 1;
    for (let up = depth; up >= 0; up--) {
      own.push({ folder: join(here, '../'.repeat(up), '.'), prefix: '.'.repeat(up + 1) });
    }
    const isRoot =
      here === workspace.root ||
      ['pyproject.toml', 'requirements.txt'].some((name) => hasFile(here, name));
    const beside = {
      folder: here,
      prefix: isRoot && !hasFile(here, '__init__.py') ? '' : undefined,
    };
    const usable = ({ folder }: Home): boolean =>
      isInside(workspace.root, folder) || folder === here;
    return [...own, ...(beside.prefix === '' ? [beside] : []), ...other, beside].filter(usable);
  }

  function homes(file: string): Home[] {
    if (!known.has(file)) known.set(file, homesOf(file));
    return known.get(file)!;
  }

  function countVotes(): Map<string, number> {
    const counts = new Map<string, number>();
    for (const file of toolFiles) {
      const sure = homes(file).filter(({ prefix }) => prefix !== undefined);
      for (const folder of new Set(sure.map((home) => home.folder)))
        counts.set(folder, (counts.get(folder) ?? 0) + 1);
    }
    return counts;
  }

  return {
    machine,
    workspace,
    modules,
    markerFor(file) {
      for (const home of homes(file)) {
        const module = MODULE_NAMES.find((name) =>
          isMarkerFile(modules.peek(join(home.folder, `${name}.py`))),
        );
        if (module) return { ...home, module, exists: true };
      }
      const counts = (votes ??= countVotes());
      const score = ({ folder, prefix }: Home): number =>
        prefix === undefined ? -1 : (counts.get(folder) ?? 0);
      const best = homes(file).reduce((a, b) => (score(b) > score(a) ? b : a));
      const isFree = (name: string): boolean =>
        !hasFile(best.folder, `${name}.py`) && !modules.fileOf(join(best.folder, name));
      let module = MODULE_NAMES.find(isFree) ?? MODULE_NAMES[0]!;
      while (!isFree(module)) module += '_';
      return { ...best, module, exists: false };
    },
  };
}

function indexImporters(
  files: ReadonlySet<string>,
  modules: Modules,
): Map<string, { file: string; level: number; root: string }[]> {
  const index = new Map<string, { file: string; level: number; root: string }[]>();
  const seenImports = createImportFinder(modules);
  for (const file of files) {
    // A test imports a module in its own way, which says nothing of how the server is started.
    if (isTest(file)) continue;
    for (const { file: imported, level, root } of seenImports(file))
      append(index, imported, { file, level, root });
  }
  return index;
}
