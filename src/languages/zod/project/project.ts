import { normalize } from 'node:path';
import { globSync } from 'tinyglobby';
import type { Input, Workspace } from '../../language.js';
import { memoize } from './config.js';
import { dependents, MENTION, relevantFiles, scanImports } from './relevance.js';
import { createResolver, EXTENSIONS, type Resolver } from './resolve.js';

/** What is known of a run's files before any is parsed. */
export interface Project extends Resolver {
  readonly workspace: Workspace;
  readonly inputs: readonly Input[];
  /** The inputs that are evaluated: the named ones, and those that can hold an annotation. */
  readonly entries: ReadonlySet<string>;
  readonly named: ReadonlySet<string>;
  /** Whether an annotation can come out of this file, be it an input or not. */
  isRelevant(file: string): boolean;
  dependentsOf(files: Iterable<string>): Set<string>;
  /** Whether the installed package in this folder mentions the annotation's key. */
  packageAnnotates(folder: string): boolean;
}

export function openProject(inputs: readonly Input[], workspace: Workspace): Project {
  const files = new Set(inputs.map(({ file }) => file));
  const resolver = createResolver(files, workspace);
  const graph = scanImports(files, resolver, workspace);
  const relevant = relevantFiles(graph);
  const named = new Set(inputs.filter((input) => input.named).map(({ file }) => file));
  return {
    ...resolver,
    workspace,
    inputs,
    entries: new Set([...files].filter((file) => named.has(file) || relevant.has(file))),
    named,
    isRelevant: (file) => relevant.has(file),
    dependentsOf: (some) => dependents(graph, some),
    packageAnnotates: memoize((folder: string) =>
      sourcesIn(folder).some((file) => MENTION.test(workspace.peek(file))),
    ),
  };
}

export function sourcesIn(folder: string, ignore: readonly string[] = []): string[] {
  return globSync(`**/*{${EXTENSIONS.join(',')}}`, {
    cwd: folder,
    absolute: true,
    followSymbolicLinks: false,
    ignore: ['**/node_modules', '**/*.d.ts', ...ignore],
  })
    .map(normalize)
    .sort();
}
