import { append, closure } from '../../collections.js';
import type { Input, Workspace } from '../language.js';
import { isMarkerFile } from './marker.js';
import { isTest, MENTION, REGISTERS } from './python/libraries.js';
import type { Modules } from './python/modules.js';
import { createImportFinder } from './python/seen-imports.js';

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
  const seenImports = createImportFinder(modules);
  const annotated = new Set<string>();
  const imports = new Map<string, string[]>();
  const importers = new Map<string, string[]>();
  // Texts are not kept: holding a whole repository's costs more than reading a few again.
  closure(
    inputs.filter(({ named }) => !named).map(({ file }) => file),
    (file) => {
      const text = workspace.peek(file);
      if (MENTION.test(text) && !isMarkerFile(text)) annotated.add(file);
      // Tests are half of many repositories, and no client ever lists their tools.
      if (annotated.has(file) || isTest(file)) return [];
      const found = seenImports(file, text).map((each) => each.file);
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
