import { append, closure } from '../../../collections.js';
import type { Workspace } from '../../language.js';
import type { Resolver } from './resolve.js';

/** The key however it is misspelled, or the start of one that is put together from parts. */
export const MENTION = /mcp[-_]?header|x-mcp-['"`$]/i;

const SPECIFIER = /\b(?:from|import|require)\s*\(?\s*['"]([^'"\n]+)['"]/g;
const CLAUSE = /\b(import|export)\s+(type\s+)?(?:\{([^{}]*)\}|(\*))\s*$/;
const CLAUSE_REACH = 2000;
const COMMENT = /\/\/.*|\/\*[^]*?\*\//g;

interface Import {
  readonly importer: string;
  /** Where the `from`, `import` or `require` stands in the importer's text. */
  readonly offset: number;
}

export interface ImportGraph {
  /** The text of every file that the given ones lead to. */
  readonly texts: ReadonlyMap<string, string>;
  readonly importsOf: ReadonlyMap<string, readonly Import[]>;
}

export function scanImports(
  files: Iterable<string>,
  resolver: Resolver,
  workspace: Workspace,
): ImportGraph {
  const texts = new Map<string, string>();
  const importsOf = new Map<string, Import[]>();
  const reached = new Set(files);
  for (const file of reached) {
    const text = workspace.peek(file);
    texts.set(file, text);
    for (const match of text.matchAll(SPECIFIER)) {
      const target = resolver.resolve(match[1]!, file);
      if (target.kind !== 'source') continue;
      reached.add(target.file);
      append(importsOf, target.file, { importer: file, offset: match.index });
    }
  }

  return { texts, importsOf };
}

export function dependents({ importsOf }: ImportGraph, start: string): Set<string> {
  return closure([start], (file) => importsOf.get(file)?.map(({ importer }) => importer) ?? []);
}

/**
 * The files that can hold an annotated schema: those that mention the key, and those that import a
 * name from one of them. It works on text alone and errs towards too many, so that a repository is
 * parsed only where it matters.
 */
export function relevantFiles({ texts, importsOf }: ImportGraph): Set<string> {
  const relevant = new Set<string>();
  const tainted = new Set<string>();
  const offered = new Map<string, Set<string>>();
  const queue: [file: string, names: ReadonlySet<string>][] = [];

  /** An index file offers only the names that it passes on, or all its importers would matter. */
  function offer(file: string, names: Iterable<string>): void {
    const before = offered.get(file) ?? new Set();
    const added = new Set([...names].filter((name) => !before.has(name)));
    if (added.size === 0) return;
    for (const name of added) before.add(name);
    offered.set(file, before);
    relevant.add(file);
    queue.push([file, added]);
  }
  function taint(file: string): void {
    if (tainted.has(file)) return;
    tainted.add(file);
    offer(file, ['default', ...(texts.get(file)!.match(/[\p{ID_Continue}$]+/gu) ?? [])]);
  }

  for (const [file, text] of texts) if (MENTION.test(text)) taint(file);
  for (const [file, names] of queue) {
    for (const { importer, offset } of importsOf.get(file) ?? []) {
      if (tainted.has(importer)) continue;
      const before = texts.get(importer)!.slice(Math.max(0, offset - CLAUSE_REACH), offset);
      const [clause, keyword, typeOnly, list, star] = CLAUSE.exec(before) ?? [];
      if (typeOnly) continue;
      const taken = star ? names : takenNames(list ?? '', names);
      if (keyword === 'export') offer(importer, taken);
      else if (!clause || [...taken].length > 0) taint(importer);
    }
  }
  return relevant;
}

/** The local names that `a, b as c` gives to those of `names`. */
function takenNames(list: string, names: ReadonlySet<string>): string[] {
  return list
    .replace(COMMENT, '')
    .split(',')
    .map((item) => item.trim().split(/\s+as\s+/))
    .filter(([name]) => names.has(name!))
    .map((pair) => pair.at(-1)!);
}
