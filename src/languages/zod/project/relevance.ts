import { basename, dirname } from 'node:path';
import { append } from '../../../collections.js';
import { memoize } from '../../../memo.js';
import type { Workspace } from '../../language.js';
import type { Edge, ImportGraph } from './graph.js';
import { clauseOf } from './imports.js';
import { isInNodeModules } from './packages.js';
import { mayWrite, statementsIn, wordsIn, type Statement } from './statements.js';
import { unseenIn } from './unseen.js';

/** Offered by a module of which anything may hold an annotation. */
const WHOLE = '*';

/**
 * The files that an annotation can reach. It starts at the statements that may write the key, and
 * spreads to each statement that uses a name which they declare, in that file and in its importers:
 *
 *     export const routed = (schema) => schema.meta({ 'x-mcp-header': 'Zone' });
 *     export const isRouted = (json) => 'x-mcp-header' in json;
 *
 * A file that calls `routed` is relevant, and one that only calls `isRouted` is not. This works on
 * text alone and errs towards too many, so that a repository is parsed only where it matters.
 */
export function relevantFiles(
  graph: ImportGraph,
  workspace: Workspace,
  holders: readonly string[],
): Set<string> {
  const { files, textOf, importsOf } = graph;
  const statementsOf = (file: string): Statement[] => {
    const text = textOf(file);
    return workspace.cached('statements', file, text, () => statementsIn(text));
  };
  /** For each file, its statements by the words that they use. */
  const byUse = memoize((file: string) => {
    const byWord = new Map<string, Statement[]>();
    for (const statement of statementsOf(file))
      for (const word of statement.uses) append(byWord, word, statement);
    return byWord;
  });
  const clauses = memoize((edge: Edge) => clauseOf(textOf(edge.importer), edge));
  const reached = new Set<Statement>();
  const offered = new Map<string, Set<string>>();
  /** Files with names that their importers have yet to be told of. */
  const news = new Map<string, Set<string>>();

  function offer(file: string, names: readonly string[]): void {
    const known = offered.get(file) ?? new Set();
    offered.set(file, known);
    for (const name of names.filter((one) => !known.has(one))) {
      known.add(name);
      news.set(file, (news.get(file) ?? new Set<string>()).add(name));
    }
  }

  function reach(file: string, start: readonly Statement[]): void {
    const queue = new Set(start);
    for (const statement of queue) {
      if (reached.has(statement)) continue;
      reached.add(statement);
      for (const name of statement.changes) changeAtHome(file, name);
      if (!statement.gives) reachAll(file);
      offer(file, statement.gives ?? []);
      // The export `default` is not the word in `.default(…)`.
      const locals = statement.gives?.filter((name) => name !== 'default') ?? [];
      for (const user of usersOf(file, locals)) queue.add(user);
    }
  }

  const reachAll = memoize((file: string): void => {
    offer(file, ['default', WHOLE, ...wordsIn(textOf(file))]);
  });

  /** After `registry.add(Zone, …)`, an imported `Zone` has the annotation for all who import it. */
  function changeAtHome(file: string, local: string): void {
    for (const edge of graph.importsIn(file)) {
      const clause = clauses(edge);
      const name = clause.kind === 'names' && clause.names.find(([, one]) => one === local)?.[0];
      const target = graph.targetOf(edge);
      if (!name || target.kind !== 'source') continue;
      offer(target.file, [name]);
      reach(target.file, usersOf(target.file, [name]));
    }
  }

  function usersOf(file: string, words: readonly string[]): Statement[] {
    return words.flatMap((word) => byUse(file).get(word) ?? []);
  }

  function take(edge: Edge, names: ReadonlySet<string>): void {
    const { importer, offset } = edge;
    const clause = clauses(edge);
    if (clause.kind === 'star') return offer(importer, [...names]);
    if (clause.kind === 'names') {
      const locals = clause.names.filter(([name]) => names.has(name)).map(([, local]) => local);
      if (locals.length === 0) return;
      return clause.isPassedOn
        ? offer(importer, locals)
        : reach(importer, usersOf(importer, locals));
    }
    if (clause.kind === 'namespace') {
      const members = membersOf(clause.local, textOf(importer));
      // After `module.exports = schema`, a member is one of the schema's, as in `zone.nullish()`.
      const isWhole = !members || (edge.loader === 'require' && names.has(WHOLE));
      const words = isWhole ? [clause.local] : members.filter((name) => names.has(name));
      return reach(importer, usersOf(importer, words));
    }
    const around = statementsOf(importer).find(({ end }) => end > offset);
    return around?.gives?.length ? reach(importer, [around]) : reachAll(importer);
  }

  for (const file of files) {
    reach(file, usersOf(file, unseenIn(graph, file)));
    if (!mayWrite(textOf(file))) continue;
    const writers = statementsOf(file).filter((statement) => statement.mayWrite);
    reach(file, writers);
  }
  for (const file of holders) reachAll(file);

  // An import that leads nowhere, as through a bundler's alias, may mean any module with that name.
  const astray = memoize(() =>
    [...files]
      .filter((file) => !isInNodeModules(file))
      .flatMap(graph.importsIn)
      .filter((edge) => graph.targetOf(edge).kind === 'missing' && clauses(edge).kind === 'names'),
  );
  for (const [file, names] of news) {
    news.delete(file);
    for (const edge of importsOf(file)) take(edge, names);
    const stem = basename(basename(file).startsWith('index.') ? dirname(file) : file).split('.')[0];
    for (const edge of astray(undefined))
      if (basename(edge.specifier).split('.')[0] === stem) take(edge, names);
  }
  return new Set(offered.keys());
}

/** The names after `local.` in a text, unless `local` is also used as a whole. */
function membersOf(local: string, text: string): string[] | undefined {
  const uses = text.matchAll(
    new RegExp(`(?<![\\w$/'"-])${local.replaceAll('$', '\\$')}(?![\\w$])(?:\\.([\\w$]+))?`, 'g'),
  );
  const members = [...uses].map(([, member]) => member);
  const named = members.filter((member) => member !== undefined);
  // It stands alone once, where it is declared.
  return members.length - named.length > 1 ? undefined : named;
}
