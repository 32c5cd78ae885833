import { memoize } from '../../../memo.js';
import type { Edge, ImportGraph } from './graph.js';
import { aliasesIn, clauseOf, localsOf, type Alias, type Clause } from './imports.js';
import { moduleOf } from './resolve.js';
import { wordsIn } from './statements.js';

/** Stands for all the names of a module. */
const EVERY = '*';
const SCHEMA_WORDS = /['"]zod\b|\.meta\(|\binputSchema\b|\bproperties['"]?:\s*\{|\bx-mcp-/;
/** Code this short may only put together what it imports, as in `export const ZONE = header('Zone')`. */
const GLUE_LENGTH = 2000;
/** How many such pieces in a row are looked through. */
const GLUE_DEPTH = 2;

/**
 * Adds the modules of installed packages that the `importers` may get an annotation from. Packages
 * can be a thousand times the size of a project, so this goes only where the imported names may come
 * from: through the re-exports that can give them, through every import of a module that deals in
 * schemas, and through the imports that the start of their declarations uses.
 *
 *     import { Zone } from 'fields';         // leads to fields/index.js
 *     export { Zone } from './zone.js';      // followed
 *     export { Client } from './client.js';  // not followed
 */
export function enterPackages(graph: ImportGraph, importers: Iterable<string>): void {
  const own = new Set(graph.files);
  const { textOf } = graph;
  const clauseAt = memoize((edge: Edge) => clauseOf(textOf(edge.importer), edge));
  const dealsInSchemas = memoize((file: string) => SCHEMA_WORDS.test(textOf(file)));
  const forwardedBy = memoize((file: string) => forwardedIn(textOf(file)));
  const follow = memoize((edge: Edge): string | undefined => {
    const file = moduleOf(graph.targetOf(edge));
    if (file !== undefined) graph.connect(edge, file);
    return file;
  });

  /** The names that are wanted of a module, behind `depth` pieces of glue. */
  const queue: [file: string, names: readonly string[], depth: number][] = [];
  const want = (edge: Edge, names: readonly string[], depth: number): void => {
    const file = names.length > 0 ? follow(edge) : undefined;
    if (file !== undefined && !own.has(file)) queue.push([file, names, depth]);
  };
  for (const importer of importers) {
    for (const edge of graph.importsIn(importer)) {
      if (graph.targetOf(edge).kind !== 'package') continue;
      if (!isLazy(textOf(importer), edge) || dealsInSchemas(importer))
        want(edge, taken(clauseAt(edge)), 0);
    }
  }

  const seen = memoize((_file: string) => new Set<string>());
  for (const [file, names, depth] of queue) {
    const wanted = names.filter((name) => !seen(file).has(`${depth} ${name}`));
    if (wanted.length === 0) continue;
    for (const name of wanted) seen(file).add(`${depth} ${name}`);
    const edges = graph.importsIn(file);
    const isGlue = depth < GLUE_DEPTH && edges.length > 0 && !dealsInSchemas(file);
    const glue = new Set(isGlue ? wordsIn(declarationsIn(textOf(file), wanted)) : []);
    const isUsed = (clause: Clause): boolean =>
      textOf(file).length < GLUE_LENGTH || localsOf(clause).some((local) => glue.has(local));
    for (const edge of edges) {
      const clause = clauseAt(edge);
      want(edge, passedOn(clause, wanted, forwardedBy(file)), depth);
      if (clause.kind === 'star' || (clause.kind === 'names' && clause.isPassedOn)) continue;
      if (dealsInSchemas(file)) want(edge, taken(clause), 0);
      else if (isGlue && isUsed(clause)) want(edge, taken(clause), depth + 1);
    }
  }
}

/** The start of each wanted name's declaration. */
function declarationsIn(text: string, wanted: readonly string[]): string {
  const names = wanted.filter((name) => /^\w+$/.test(name)).join('|');
  const heads = names
    ? text.matchAll(new RegExp(`(?:const |var |function |exports\\.)(?:${names})(?: =|\\()`, 'g'))
    : [];
  return Array.from(heads, ({ index }) => text.slice(index, index + GLUE_LENGTH / 4)).join('\n');
}

/** Whether it is an `import()` inside a function, which is how heavy libraries are loaded. */
function isLazy(text: string, { offset }: Edge): boolean {
  return text.startsWith('import(', offset) && /\s/.test(text[text.lastIndexOf('\n', offset) + 1]!);
}

function taken(clause: Clause): string[] {
  return clause.kind === 'names' ? clause.names.map(([name]) => name) : [EVERY];
}

/**
 * The exports that only rename something. Compilers write `export { Zone } from './a.js'` as
 * `export { a as Zone }`, `Zone: () => import_a.Zone` or `return a_1.Zone`.
 */
function forwardedIn(text: string): Alias[] {
  const lists = text.matchAll(/\bexport\s*\{([^{}]*)\}(?!\s*from)/g);
  const getters = text.matchAll(
    /(?:\(\)\s*=>|get: function \(\) \{ return|\bexports\.[\w$]+ =)\s*([\w$]+\.([\w$]+))\s*[,;}]/g,
  );
  return [
    ...[...lists].flatMap(([, list]) => aliasesIn(list!)),
    ...[...getters].map(([, member, name]): Alias => [member!, name!]),
  ];
}

/** The names of an import that may be the very ones that are `wanted` of its importer. */
function passedOn(
  clause: Clause,
  wanted: readonly string[],
  forwarded: readonly Alias[],
): readonly string[] {
  if (clause.kind === 'star') return wanted;
  if (clause.kind === 'other') return [];
  const isWanted = (name: string): boolean => wanted.includes(name) || wanted.includes(EVERY);
  if (clause.kind === 'namespace')
    return forwarded.flatMap(([from, name]) =>
      from === `${clause.local}.${name}` && isWanted(name) ? name : [],
    );
  const isGiven = (local: string): boolean =>
    clause.isPassedOn
      ? isWanted(local)
      : wanted.includes(local) ||
        forwarded.some(([from, name]) => from === local && isWanted(name));
  return clause.names.filter(([, local]) => isGiven(local)).map(([name]) => name);
}
