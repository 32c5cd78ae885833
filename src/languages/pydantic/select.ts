import { join } from 'node:path';
import type { Input } from '../language.js';
import { MAY_REGISTER, MENTION } from './python/libraries.js';
import { parseModuleName, type Modules } from './python/modules.js';

const IMPORT =
  /\b(?:from[ \t]+([\p{L}\w.]+)[ \t]+)?import[ \t]+(\([^)]*\)|(?:\\\r?\n|[^\r\n#;])+)/gu;

/**
 * The inputs that are worth parsing, chosen from their text alone: the named ones, those that
 * mention the annotation, and those that may register a tool and import such a file, however
 * indirectly.
 */
export function selectInputs(inputs: readonly Input[], modules: Modules): Input[] {
  const related = new Set<string>();
  const seen = new Set<string>();
  for (const { file } of inputs) {
    const text = modules.peek(file);
    if (MENTION.test(text) || MAY_REGISTER.test(text)) seen.add(file);
  }
  const candidates = inputs.filter(({ file, named }) => named || seen.has(file));

  // A set's iterator also visits what is added on the way.
  const importers = new Map<string, string[]>();
  for (const file of seen) {
    if (MENTION.test(modules.peek(file))) related.add(file);
    else {
      for (const imported of importedFiles(file, modules)) {
        seen.add(imported);
        if (!importers.get(imported)?.push(file)) importers.set(imported, [file]);
      }
    }
  }
  for (const file of related)
    for (const importer of importers.get(file) ?? []) related.add(importer);
  return candidates.filter(({ file, named }) => named || related.has(file));
}

/** An import as a text search sees it. One in a comment or a string is taken too. */
export interface SeenImport {
  readonly level: number;
  /** The folder that the name starts from. */
  readonly root: string;
  readonly file: string;
}

export function seenImports(file: string, modules: Modules): SeenImport[] {
  const seen: SeenImport[] = [];
  const add = (dotted: string, members: readonly string[]): void => {
    const name = parseModuleName(dotted);
    const root = modules.rootOf(file, name, members);
    if (root === undefined) return;
    const module = join(root, ...name.parts);
    const own = modules.fileOf(module);
    const isPackage = !own || own.endsWith('__init__.py');
    const inside = isPackage ? members.map((member) => modules.fileOf(join(module, member))) : [];
    for (const found of [own, ...inside]) {
      if (found) seen.push({ level: name.level, root, file: found });
    }
  };
  for (const [, from, list] of modules.peek(file).matchAll(IMPORT)) {
    const members = list!.replace(/#.*|\bas\s+\w+/g, '').match(/[\p{L}\w.]+/gu) ?? [];
    if (from) add(from, members);
    else for (const member of members) add(member, []);
  }
  return seen;
}

function importedFiles(file: string, modules: Modules): string[] {
  return seenImports(file, modules).map((seen) => seen.file);
}
