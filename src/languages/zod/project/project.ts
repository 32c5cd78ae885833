import { dirname } from 'node:path';
import { memoize } from '../../../memo.js';
import type { Input, ReadOptions, Workspace } from '../../language.js';
import { dependencies, dependents, scanImports } from './graph.js';
import { enterPackages } from './installed.js';
import { declarationOf, isInNodeModules } from './packages.js';
import { relevantFiles } from './relevance.js';
import { createResolver, type Resolver } from './resolve.js';
import { rolesIn } from './roles.js';

/** What is known of a run's files before any is parsed. */
export interface Project extends Resolver {
  readonly workspace: Workspace;
  readonly inputs: readonly Input[];
  /** Whether every tool is wanted, and not only those that an annotation can reach. */
  readonly every: boolean;
  /** The inputs that are evaluated: the relevant ones, and those whose tools were asked for. */
  readonly entries: ReadonlySet<string>;
  readonly named: ReadonlySet<string>;
  /** The other inputs that seem to register tools. */
  readonly passedOver: readonly string[];
  /** Whether an annotation can reach this file, be it an input or not. */
  isRelevant(file: string): boolean;
  /** Whether the file belongs to an installed package. */
  isInstalled(file: string): boolean;
  /** Whether the file holds tests or serves them. The tools that it makes up are no part of a server. */
  isTest(file: string): boolean;
  /** The file, and all that import it however indirectly. */
  dependentsOf(file: string): ReadonlySet<string>;
  /** Tells whether a file, or any that it imports however indirectly, matches. */
  leadsTo(pattern: RegExp): (file: string) => boolean;
  /** The version range that the nearest manifest which names the package gives it. */
  declared(name: string, from: string): string | undefined;
}

/** `holders` are files that have been seen to keep an annotation, although their text shows none. */
export function openProject(
  inputs: readonly Input[],
  workspace: Workspace,
  { every = false }: ReadOptions = {},
  holders: readonly string[] = [],
): Project {
  const files = new Set(inputs.map(({ file }) => file));
  const named = new Set(inputs.filter((input) => input.named).map(({ file }) => file));
  const resolver = createResolver(files, workspace);
  const graph = scanImports(files, resolver, workspace);
  const { textOf } = graph;
  const roles = rolesIn(graph);
  const { isTest, mayServe, mayHoldTools, registers } = roles;
  const own = [...graph.files];
  /** The files that match, and those that import them, short of the tests. */
  const around = (matches: (file: string) => boolean): string[] => {
    const start = own.filter((file) => !isTest(file) && matches(file));
    return [...dependents(graph, start)].filter((file) => !isTest(file));
  };

  enterPackages(graph, roles, dependencies(graph, around(mayServe)));
  const relevant = relevantFiles(graph, workspace, holders);
  const withTools = new Set(every ? around(mayHoldTools) : []);
  const isEntry = (file: string): boolean =>
    !isTest(file) &&
    (relevant.has(file) || withTools.has(file) || (named.has(file) && mayHoldTools(file)));
  const entries = new Set([...files].filter(isEntry));
  const isInstalled = (file: string): boolean => !files.has(file) && isInNodeModules(file);
  return {
    workspace,
    inputs,
    every,
    entries,
    named,
    passedOver: [...files].filter((file) => !entries.has(file) && !isTest(file) && registers(file)),
    tsconfigs: resolver.tsconfigs,
    resolve(specifier, from, loader) {
      const target = resolver.resolve(specifier, from, loader);
      return target.kind === 'package' && target.file !== undefined && relevant.has(target.file)
        ? { kind: 'source', file: target.file }
        : target;
    },
    isRelevant: (file) => relevant.has(file),
    isInstalled,
    isTest,
    dependentsOf: memoize((file: string) => dependents(graph, [file])),
    leadsTo: memoize((pattern: RegExp) => {
      const found = dependents(
        graph,
        [...graph.files].filter((file) => pattern.test(textOf(file))),
      );
      return (file: string) => found.has(file);
    }),
    declared: (name, from) => declarationOf(name, dirname(from), workspace)?.range,
  };
}
