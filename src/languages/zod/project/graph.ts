import { append, closure } from '../../../collections.js';
import type { Workspace } from '../../language.js';
import { clauseOf, importsIn, type Clause, type Import } from './imports.js';
import { isInNodeModules } from './packages.js';
import type { Resolver } from './resolve.js';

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
): ImportGraph {
  const texts = new Map<string, string>();
  const importsOf = new Map<string, Edge[]>();
  const isInstalled = (file: string): boolean => !inputs.has(file) && isInNodeModules(file);
  const scanned = new Map<string, { edges: Edge[]; wanted: Set<string>; isComposed: boolean }>();
  const targets = new Map<Edge, string | undefined>();
  const queue: [file: string, names: readonly string[]][] = [...inputs].map((file) => [
    file,
    [EVERY],
  ]);

  function scan(file: string) {
    const text = workspace.peek(file);
    texts.set(file, text);
    const found = {
      edges: file.endsWith('.json')
        ? []
        : importsIn(text).map((one) => ({ ...one, importer: file })),
      wanted: new Set<string>(),
      isComposed: !isInstalled(file) || text.length < GLUE_LENGTH || SCHEMA_WORDS.test(text),
    };
    scanned.set(file, found);
    return found;
  }

  function follow(edge: Edge): string | undefined {
    if (targets.has(edge)) return targets.get(edge);
    const target = resolve(edge.specifier, edge.importer, edge.loader);
    const file = 'file' in target ? target.file : undefined;
    targets.set(edge, file);
    if (file !== undefined) append(importsOf, file, edge);
    return file;
  }

  for (const [file, names] of queue) {
    const { edges, wanted, isComposed } = scanned.get(file) ?? scan(file);
    const added = wanted.has(EVERY) ? [] : names.filter((name) => !wanted.has(name));
    if (added.length === 0) continue;
    for (const name of added) wanted.add(name);
    const text = texts.get(file)!;
    for (const edge of edges) {
      if (!isInstalled(file)) {
        const target = follow(edge);
        if (target === undefined || inputs.has(target)) continue;
        const taken = isInstalled(target)
          ? namesTaken(clauseOf(text, edge), [EVERY], true)
          : [EVERY];
        if (taken.length > 0) queue.push([target, taken]);
        continue;
      }
      const taken = namesTaken(clauseOf(text, edge), added, isComposed);
      const target = taken.length > 0 ? follow(edge) : undefined;
      if (target !== undefined) queue.push([target, isInstalled(target) ? taken : [EVERY]]);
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
