import { memoize } from '../../../memo.js';
import type { Edge, ImportGraph } from './graph.js';
import { aliasesIn, clauseOf, type Alias, type Clause } from './imports.js';
import { moduleOf } from './resolve.js';
import { SCHEMA_WORDS, type Roles } from './roles.js';

/** Stands for all the names of a module. */
const EVERY = '*';
/** How much text is searched behind one import of the project, with no sign of a schema on the way. */
const BLIND_SEARCH = 100_000;
/** What it costs to find and open a module, in characters. */
const OPENING = 5000;
/** A module this long is a bundle, which has its helpers in itself. */
const BUNDLE = 200_000;

/** A module of a package, and how it was reached. */
interface Visit {
  readonly file: string;
  readonly names: readonly string[];
  /** Whether its package needs zod or an MCP SDK. */
  readonly isKindred: boolean;
  /** Shared by all that one import of the project leads to. */
  readonly allowance: { left: number };
}

/**
 * Adds the modules of installed packages that the project may get an annotation from. Packages can
 * be a thousand times the size of a project, so this goes where the imported names may come from:
 *
 *     import { Zone } from 'fields';         // leads to fields/index.js
 *     export { Zone } from './zone.js';      // followed
 *     export { Client } from './client.js';  // not followed
 *
 * Where they are declared, every import is followed if the module or its package deals in schemas,
 * and else the nearest few are. A file that is not `serving` only leads into packages of MCP tools.
 */
export function enterPackages(
  graph: ImportGraph,
  { isTest, mayServe }: Roles,
  serving: ReadonlySet<string>,
): void {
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

  // A file that only sets up a database or a logger is an unlikely way for a schema.
  const allowanceOf = (edge: Edge): number =>
    mayServe(edge.importer) || isReExport(clauseAt(edge)) ? BLIND_SEARCH : BLIND_SEARCH / 8;

  const queue: Visit[] = [];
  const want = (edge: Edge, names: readonly string[], from?: Visit): void => {
    const file = names.length > 0 ? follow(edge) : undefined;
    if (file === undefined || own.has(file)) return;
    const target = graph.targetOf(edge);
    const isKindred =
      target.kind === 'package' ? target.usesZod || target.servesMcp : from!.isKindred;
    queue.push({
      file,
      names,
      isKindred,
      allowance: from?.allowance ?? { left: allowanceOf(edge) },
    });
  };
  for (const importer of own) {
    for (const edge of graph.importsIn(importer)) {
      const target = graph.targetOf(edge);
      if (target.kind !== 'package') continue;
      if (serving.has(importer) || (!isTest(importer) && target.servesMcp))
        want(edge, taken(clauseAt(edge)));
    }
  }

  const seen = memoize((_file: string) => new Set<string>());
  const opened = new Set<Edge>();
  for (const visit of queue) {
    const { file, allowance } = visit;
    const wanted = visit.names.filter((name) => !seen(file).has(name));
    if (wanted.length === 0) continue;
    for (const name of wanted) seen(file).add(name);
    const edges = graph.importsIn(file);
    const forwarded = new Set<string>();
    for (const edge of edges) {
      const names = passedOn(clauseAt(edge), wanted, forwardedBy(file));
      want(edge, names, visit);
      if (clauseAt(edge).kind !== 'star') for (const name of names) forwarded.add(name);
    }
    if (wanted.every((name) => forwarded.has(name))) continue;
    for (const edge of edges) {
      const clause = clauseAt(edge);
      if (isReExport(clause) || opened.has(edge)) continue;
      const isBlind = !visit.isKindred && !dealsInSchemas(file);
      if (isBlind && (allowance.left < 0 || textOf(file).length > BUNDLE)) break;
      opened.add(edge);
      want(edge, taken(clause), visit);
      const target = isBlind ? moduleOf(graph.targetOf(edge)) : undefined;
      if (target !== undefined) allowance.left -= OPENING + textOf(target).length;
    }
  }
}

function isReExport(clause: Clause): boolean {
  return clause.kind === 'star' || (clause.kind === 'names' && clause.isPassedOn);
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
