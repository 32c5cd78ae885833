import { append, closure } from '../../analyze/graph.js';
import type { Input, Workspace } from '../language.js';
import { isKnownLibrary, isTest, MENTION, REGISTERS } from './python/libraries.js';
import { inside, parseModuleName, type Modules } from './python/modules.js';

/**
 * The inputs that are worth parsing, chosen from their text alone: the named ones, those that
 * mention the annotation, and those that may register a tool and import such a file, however
 * indirectly.
 */
export function selectInputs(
  inputs: readonly Input[],
  workspace: Workspace,
  modules: Modules,
): Input[] {
  const annotated = new Set<string>();
  const imports = new Map<string, string[]>();
  const importers = new Map<string, string[]>();
  // Texts are not kept: holding a whole repository's costs more than reading a few again.
  closure(
    inputs.filter(({ named }) => !named).map(({ file }) => file),
    (file) => {
      const text = workspace.peek(file);
      if (MENTION.test(text)) annotated.add(file);
      // Tests are half of many repositories, and no client ever lists their tools.
if (annotated.has(file) || isTest(file)) return [];
      const found = seenImports(file, modules, text).map((each) => each.file);
      for (const imported of found) append(importers, imported, file);
      imports.set(file, found);
      return found;
    },
  );

  const related = closure(annotated, (file) => importers.get(file) ?? []);
  const registers = (file: string): boolean => REGISTERS.test(modules.peek(file));
  // A project's own decorator or helper can have any name.
  const mayRegister = (file: string): boolean =>
    registers(file) || imports.get(file)!.some(registers);
  return inputs.filter(
    ({ file, named }) => named || annotated.has(file) || (related.has(file) && mayRegister(file)),
  );
}

/** An import as a text search sees it. One in a string is taken too. */
export interface SeenImport {
  readonly level: number;
  /** The folder that the name starts from. */
  readonly root: string;
  readonly file: string;
}

const WORD = /[^\s,()\\]+/g;
const LIST = /[ \t]*(\([^)]{0,20000}\)|(?:\\\r?\n|[^\r\n#;]){1,2000})/y;
const HEAD = /(?:^|[:;\r\n\uFEFF])[ \t]*(?:from[ \t]+(\S+)[ \t]+)?$/;

export function seenImports(
  file: string,
  modules: Modules,
  text = modules.peek(file),
): SeenImport[] {
  const seen: SeenImport[] = [];
  const add = (dotted: string, members: readonly string[]): void => {
    const name = parseModuleName(dotted);
    const root = modules.rootOf(file, name, members);
    if (root === undefined) return;
    const module = inside(root, name.parts);
    const own = modules.fileOf(module);
    const isPackage = !own || own.endsWith('__init__.py');
    const submodules = isPackage
      ? members.filter((member) => !/[A-Z*]/.test(member)).map((member) => modules.fileOf(inside(module, [member])))
      : [];
    for (const found of [own, ...submodules]) {
      if (found) seen.push({ level: name.level, root, file: found });
    }
  };

  // Most of a walk's time goes here, and a search for the word is far faster than a pattern.
  for (let at = text.indexOf('import '); at >= 0; at = text.indexOf('import ', at + 1)) {
    const before = text.slice(Math.max(0, at - 300), at);
    const head = HEAD.exec(before.slice(before.lastIndexOf('\n') + 1));
    const from = head?.[1];
    if (!head || (from && isKnownLibrary(from.split('.', 1)[0]!))) continue;
    LIST.lastIndex = at + 'import '.length;
    const members =
      LIST.exec(text)?.[1]!
        .replace(/#.*|\bas\s+\w+/g, '')
        .match(WORD) ?? [];
    if (from) add(from, members);
    else for (const member of members) add(member, []);
  }
  return seen;
}
