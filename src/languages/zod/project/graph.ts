import { append, closure } from '../../../collections.js';
import { memoize } from '../../../memo.js';
import type { Workspace } from '../../language.js';
import { clauseOf, importsIn, type Clause, type Import } from './imports.js';
import { isInNodeModules } from './packages.js';
import { isSource, type Resolver } from './resolve.js';

export interface Edge extends Import {
  readonly importer: string;
}

export interface ImportGraph {
  /** The text of every file that the given ones lead to. */
  readonly texts: ReadonlyMap<string, string>;
  /** For each file, the imports that lead to it. */
  readonly importsOf: ReadonlyMap<string, readonly Edge[]>;
}

/** Stands for all the names of a module. */
const EVERY = '*';
/** A module of a package that is longer than this, and has none of these words, builds no schema. */
const GLUE_LENGTH = 2000;
const SCHEMA_WORDS = /zod|mcp|\.meta\(|inputSchema|\bproperties['"]?:/i;

/**
 * Follows all imports of the project's own files. In installed packages, which can be a thousand
 * times as large, it goes only where the imported names may come from: through the re-exports that
 * can give them, and through all imports of a module that is short or deals in schemas.
 */
export function scanImports(
  inputs: ReadonlySet<string>,
  { resolve }: Resolver,
  workspace: Workspace,
  entersPackages = true,
): ImportGraph {
  const texts = new Map<string, string>();
  const importsOf = new Map<string, Edge[]>();
  const isInstalled = (file: string): boolean => !inputs.has(file) && isInNodeModules(file);
  const edgesOf = (importer: string): Edge[] => {
    const text = workspace.peek(importer);
    texts.set(importer, text);
    if (!isSource(importer)) return [];
    const imports = workspace.cached('imports', importer, text, () => importsIn(text));
    return imports.map((one) => ({ ...one, importer }));
  };
  const follow = (edge: Edge): string | undefined => {
    const target = resolve(edge.specifier, edge.importer, edge.loader);
    const file = 'file' in target ? target.file : undefined;
    if (file !== undefined) append(importsOf, file, edge);
    return file;
  };

  const own = new Set(inputs);
  const wishes: [file: string, names: readonly string[]][] = [];
  for (const file of own) {
    for (const edge of edgesOf(file)) {
      const target = follow(edge);
      if (target === undefined) continue;
      if (!isInstalled(target)) own.add(target);
      else if (entersPackages)
        wishes.push([target, namesTaken(clauseOf(texts.get(file)!, edge), [EVERY], true)]);
    }
  }

  const followOnce = memoize(follow);
  const moduleAt = memoize((file: string) => {
    const edges = edgesOf(file);
    const text = texts.get(file)!;
    return {
      imports: edges.map((edge) => ({ edge, clause: clauseOf(text, edge) })),
      isComposed: edges.length > 0 && (text.length < GLUE_LENGTH || SCHEMA_WORDS.test(text)),
      wanted: new Set<string>(),
    };
  });
  for (const [file, names] of wishes) {
    if (names.length === 0 || own.has(file)) continue;
    const { imports, isComposed, wanted } = moduleAt(file);
    const added = wanted.has(EVERY) ? [] : names.filter((name) => !wanted.has(name));
    for (const name of added) wanted.add(name);
    for (const { edge, clause } of added.length > 0 ? imports : []) {
      const taken = namesTaken(clause, added, isComposed);
      const target = taken.length > 0 ? followOnce(edge) : undefined;
      if (target !== undefined) wishes.push([target, taken]);
    }
  }
  return { texts, importsOf };
}

/** The names that a module may need of an import in order to give the `wanted` ones. */
function namesTaken(
  clause: Clause,
  wanted: readonly string[],
  isComposed: boolean,
): readonly string[] {
  if (clause.kind === 'star') return wanted;
  if (clause.kind !== 'names') return isComposed ? [EVERY] : [];
  const isNeeded = (local: string): boolean =>
    wanted.includes(local) || (clause.isPassedOn ? wanted.includes(EVERY) : isComposed);
  return clause.names.filter(([, local]) => isNeeded(local)).map(([name]) => name);
}

/** The files, and all that import them however indirectly. */
export function dependents({ importsOf }: ImportGraph, start: Iterable<string>): Set<string> {
  return closure(start, (file) => importsOf.get(file)?.map(({ importer }) => importer) ?? []);
}
