import { append, closure } from '../../collections.js';
import { memoize } from '../../memo.js';
import { mayHoldAnnotation } from '../mention.js';
import { isMarkerFile } from './marker.js';
import { dataFilesOf } from './python/data-files.js';
import { isInstalled } from './python/environment.js';
import { createHiddenImportFinder } from './python/hidden-imports.js';
import { REGISTERS } from './python/libraries.js';
import type { Modules } from './python/modules.js';
import { createImportFinder } from './python/seen-imports.js';

/** What the text of some files, and of all that they import, shows before anything is parsed. */
export interface Survey {
  /** The files that may hold the annotation, installed ones included. */
  readonly mentioning: readonly string[];
  /** The files that may load it from data files, with those. */
  readonly loading: ReadonlyMap<string, readonly string[]>;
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

const HAS_TOOLS = /@[\w.]*tool\b|\.(?:add_)?tool\(|\bTool\(/;
const IMPORTS_MCP = /^[ \t]*(?:from|import) +(?:fast)?mcp\b/m;

export function surveyFiles(files: readonly string[], modules: Modules): Survey {
  const seenImports = createImportFinder(modules);
  const mentioning: string[] = [];
  const loading = new Map<string, string[]>();
  const withMcp: string[] = [];
  const imports = new Map<string, string[]>();
  const importers = new Map<string, string[]>();
  const hiddenImports = createHiddenImportFinder(files, modules, seenImports);
  closure(files, (file) => {
    const text = modules.peek(file);
    if (mayHoldAnnotation(text) && !isMarkerFile(text)) mentioning.push(file);
    const data = dataFilesOf(modules, file, text).filter((each) =>
      mayHoldAnnotation(modules.peek(each)),
    );
    if (data.length > 0 && !holdsTests(text)) loading.set(file, data);
    for (const each of data) append(importers, each, file);
    const found = seenImports(file, text).map((each) => each.file);
    found.push(...hiddenImports(file, text, found));
    if (isInstalled(file) && text.includes('mcp') && IMPORTS_MCP.test(text)) withMcp.push(file);
    for (const imported of found) append(importers, imported, file);
    imports.set(file, found);
    return found;
  });

  const importersOf = (file: string): readonly string[] => importers.get(file) ?? [];
  const packageOf = (file: string): string | undefined =>
    /^.*-packages[\\/][^\\/.]+/.exec(file)?.[0];
  const leading = closure([...mentioning, ...loading.keys(), ...withMcp], importersOf);
  const followed = new Set([...leading].map(packageOf));
  const isTest = memoize((file: string) => holdsTests(modules.peek(file)));
  return {
    mentioning,
    loading,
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
