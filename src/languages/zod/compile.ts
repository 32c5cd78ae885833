import { append } from '../../collections.js';
import { memoize } from '../../memo.js';
import { labelOf } from '../../project/top.js';
import { overlay } from '../../run/workspace.js';
import type { Workspace } from '../language.js';
import { acceptsPlainMeta, differsApartFrom, isMeta, isPlainMeta } from './meta-calls.js';
import { removeUnused } from './patch/unused.js';
import { dependents, scanImports } from './project/graph.js';
import { compilerOptions, createProgram } from './project/program.js';
import { createResolver, isSource } from './project/resolve.js';
import type { Tsconfig } from './project/tsconfig.js';
import { ts, type TS } from './syntax.js';

const DECLARATIONS = /\.d\.[cm]?ts$/;

/**
 * The first error that the edits bring about in the edited files or their importers, each under its
 * own tsconfig.json. The files as they were are checked only where there is an error afterwards.
 */
export function newDiagnostic(
  edited: readonly string[],
  before: Workspace,
  spelled: Workspace,
): string | undefined {
  const sources = edited.filter(isSource);
  const after = tidied(sources, before, spelled);
  const known = new Set([...sources, ...projectSources(sources, after)]);
  const resolver = createResolver(known, after);
  // `.meta()` gives the type that it is called on, so importers cannot tell an edit of such calls alone.
  const retyped = sources.filter((file) => differsApartFrom(isMeta, file, before, after));
  const importers =
    retyped.length > 0
      ? dependents(scanImports(known, resolver, after), retyped)
      : new Set<string>();

  const isEdited = new Set(sources);
  const groups = new Map<Tsconfig | undefined, string[]>();
  for (const file of new Set([...sources, ...importers])) {
    const tsconfig = resolver.tsconfigs.of(file);
    if (isEdited.has(file) || (tsconfig?.includes(file) ?? true)) append(groups, tsconfig, file);
  }

  for (const [tsconfig, files] of groups) {
    const options = compilerOptions(tsconfig?.file, files[0]!, after);
    const ambient = [...known].filter(
      (file) => DECLARATIONS.test(file) && tsconfig?.includes(file),
    );
    const checked = files.filter((file) => isChecked(file, options, after));
    const programOf = memoize((workspace: Workspace) =>
      createProgram([...ambient, ...checked], options, resolver, workspace),
    );
    for (const file of checked) {
      const isPlain =
        isEdited.has(file) &&
        !importers.has(file) &&
        !differsApartFrom(isPlainMeta, file, before, after);
      if (isPlain && acceptsPlainMeta(programOf(after), file)) continue;
      const errors = errorsIn(programOf(after), file);
      const added =
        errors.length > 0 && addedTo(errorsIn(programOf(before), file), errors, isEdited.has(file));
      if (added) return describe(added, file, after.root);
    }
  }
  return undefined;
}

/** The files as they will be written, without what the edits leave unused. */
function tidied(files: readonly string[], before: Workspace, after: Workspace): Workspace {
  const texts = files.map((file): [string, string] => {
    const [was, is] = [before.read(file), after.peek(file)];
    return [file, was === undefined ? is : removeUnused(file, was, is)];
  });
  return overlay(after, new Map(texts));
}

function projectSources(files: readonly string[], workspace: Workspace): Set<string> {
  const found = new Set<string>();
  for (const file of files) {
    if (found.has(file)) continue;
    for (const other of workspace.projectFiles(file)) if (isSource(other)) found.add(other);
  }
  return found;
}

function isChecked(file: string, options: TS.CompilerOptions, workspace: Workspace): boolean {
  if (/\.[cm]?tsx?$/.test(file)) return !DECLARATIONS.test(file);
  return options.checkJs === true || workspace.peek(file).includes('@ts-check');
}

function errorsIn(program: TS.Program, file: string): TS.Diagnostic[] {
  const source = program.getSourceFile(file);
  if (!source) return [];
  const { isolatedDeclarations } = program.getCompilerOptions();
  return [
    ...program.getSemanticDiagnostics(source),
    ...(isolatedDeclarations ? program.getDeclarationDiagnostics(source) : []),
  ].filter(({ category }) => category === ts.DiagnosticCategory.Error);
}

/** An old error may name a type that has changed, and in an edited file it may have moved. */
function addedTo(
  old: readonly TS.Diagnostic[],
  errors: readonly TS.Diagnostic[],
  isEdited: boolean,
): TS.Diagnostic | undefined {
  const isAlike = (a: TS.Diagnostic, b: TS.Diagnostic): boolean =>
    a.code === b.code && (isEdited || a.start === b.start);
  const grown = errors.filter(
    (error) =>
      errors.filter((one) => isAlike(one, error)).length >
      old.filter((one) => isAlike(one, error)).length,
  );
  return grown.find((error) => !old.some((one) => headOf(one) === headOf(error))) ?? grown[0];
}

function headOf({ messageText }: TS.Diagnostic): string {
  return typeof messageText === 'string' ? messageText : messageText.messageText;
}

function describe(error: TS.Diagnostic, file: string, root: string): string {
  const { line } = error.file!.getLineAndCharacterOfPosition(error.start ?? 0);
  const place = `${labelOf(root, file)}:${line + 1}`;
  return `TypeScript would reject ${place} with TS${error.code}, "${headOf(error).replace(/\.$/, '')}"`;
}
