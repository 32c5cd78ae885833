import { dirname, sep } from 'node:path';
import { append, closure } from '../../collections.js';
import { memoize } from '../../memo.js';
import { mayHoldAnnotation } from '../mention.js';
import { isMarkerFile } from './marker.js';
import { isInstalled } from './python/environment.js';
import { REGISTERS } from './python/libraries.js';
import type { Modules } from './python/modules.js';
import { createImportFinder } from './python/seen-imports.js';

/** What the text of some files, and of all that they import, shows before anything is parsed. */
export interface Survey {
  /** The files that may hold the annotation, installed ones included. */
  readonly mentioning: readonly string[];
  importsOf(file: string): readonly string[];
  importersOf(file: string): readonly string[];
  /** Whether its text may register, make or mount a tool. */
  registers(file: string): boolean;
  /** Whether it plainly does, and not for a test. */
  hasTools(file: string): boolean;
  /** Whether it holds tests, whose tools matter only if they have an annotation. */
  isTest(file: string): boolean;
  /** Whether an installed file leads to an annotation, the SDK or FastMCP. */
  importsMcp(file: string): boolean;
  /** Whether a path is in an installed package that leads neither to an annotation nor to MCP. */
  readonly isAside: (path: string) => boolean;
}

const IMPORTS_BY_NAME =
  /\b(?:import_module|iter_modules|walk_packages|__import__|spec_from_file_location)\(/;
/** `"acme.tools"` or `"acme.tools:register"`. */
const MODULE_NAME = /["']([a-z_]\w*(?:\.\w+)*)(?::[\w.]+)?["']/g;
const HAS_TOOLS = /@[\w.]*tool\b|\.(?:add_)?tool\(|\bTool\(/;
const IMPORTS_MCP = /^[ \t]*(?:from|import) +(?:fast)?mcp\b/m;

export function surveyFiles(files: readonly string[], modules: Modules): Survey {
  const seenImports = createImportFinder(modules);
  const mentioning: string[] = [];
  const withMcp: string[] = [];
  const imports = new Map<string, string[]>();
  const importers = new Map<string, string[]>();
  const importedBy = (file: string, names: readonly string[]): string[] =>
    seenImports(file, names.map((name) => `import ${name}\n`).join('')).map((each) => each.file);
  /** The modules of the entry points whose group the file, or one that it imports, spells. */
  function pluginsOf(file: string, imported: readonly string[]): string[] {
    const texts = [file, ...imported].map((each) => modules.peek(each));
    const isSpelt = memoize((group: string) =>
      texts.some((text) => text.includes(`"${group}"`) || text.includes(`'${group}'`)),
    );
    return modules
      .environmentOf(file)
      .entryPoints()
      .flatMap(({ group, module }) =>
        !group.endsWith('_scripts') && isSpelt(group) ? module : [],
      );
  }

  closure(files, (file) => {
    const text = modules.peek(file);
    if (mayHoldAnnotation(text) && !isMarkerFile(text)) mentioning.push(file);
    const found = seenImports(file, text).map((each) => each.file);
    if (isInstalled(file)) {
      if (text.includes('mcp') && IMPORTS_MCP.test(text)) withMcp.push(file);
      // A package that loads its modules on demand names them only in strings.
      if (file.endsWith('__init__.py') && text.includes('\ndef __getattr__(')) {
        const folder = dirname(file);
        const named = modules
          .within(folder)
          .filter((name) => new RegExp(`["'.]${name}["']`).test(text));
        found.push(...named.flatMap((name) => modules.fileOf(folder + sep + name) ?? []));
      }
    } else if (IMPORTS_BY_NAME.test(text)) {
      // Code that imports by a computed name looks for its plugins beside and below itself.
      found.push(...files.filter((other) => other.startsWith(dirname(file) + sep)));
      const named = [...text.matchAll(MODULE_NAME)].map(([, name]) => name!);
      found.push(...importedBy(file, named));
    }
    if (text.includes('entry_points(')) found.push(...importedBy(file, pluginsOf(file, found)));
    for (const imported of found) append(importers, imported, file);
    imports.set(file, found);
    return found;
  });

  const importersOf = (file: string): readonly string[] => importers.get(file) ?? [];
  const packageOf = (file: string): string | undefined =>
    /^.*-packages[\\/][^\\/.]+/.exec(file)?.[0];
  const leading = closure([...mentioning, ...withMcp], importersOf);
  const followed = new Set([...leading].map(packageOf));
  const isTest = memoize((file: string) => holdsTests(modules.peek(file)));
  return {
    mentioning,
    importsOf: (file) => imports.get(file) ?? [],
    importersOf,
    registers: memoize((file: string) => REGISTERS.test(modules.peek(file))),
    hasTools: (file) => HAS_TOOLS.test(modules.peek(file)) && !isTest(file),
    isTest,
    importsMcp: (file) => isInstalled(file) && leading.has(file),
    isAside: (path) => isInstalled(path) && !followed.has(packageOf(path)),
  };
}

/** By its code, not its name. A tool such as `test_connection` is decorated as one, or is named again. */
function holdsTests(text: string): boolean {
  if (!/^(?:import|from) (?:pytest|unittest)\b|^[ \t]+assert /m.test(text)) return false;
  if (/^@[\w.]*tool\b/m.test(text)) return false;
  if (/^@pytest\w*\.fixture/m.test(text)) return true;
  for (const { 1: name = '', index } of text.matchAll(/\bdef (test_\w*)/g)) {
    const head = text
      .slice(Math.max(0, index - 500), index)
      .split(/\n\s*\n|\bdef /)
      .at(-1)!;
    const isNamed = new RegExp(`(?<!def )\\b${name}\\b`).test(text);
    if (!isNamed && !/@[\w.]*tool\b/.test(head)) return true;
  }
  return false;
}
