import { normalize, relative } from 'node:path';
import { globSync } from 'tinyglobby';
import type { Input, Workspace } from '../../language.js';
import { memoize } from '../../../memo.js';
import { dependents, MENTION, relevantFiles, scanImports } from './relevance.js';
import { createResolver, EXTENSIONS, type Resolver } from './resolve.js';

/** What is known of a run's files before any is parsed. */
export interface Project extends Resolver {
  readonly workspace: Workspace;
  readonly inputs: readonly Input[];
  /** The inputs that are evaluated: those that can hold an annotation, and named ones that can hold a tool. */
  readonly entries: ReadonlySet<string>;
  readonly named: ReadonlySet<string>;
  /** Whether an annotation can come out of this file, be it an input or not. */
  isRelevant(file: string): boolean;
  /** The file, and all that import it however indirectly. */
  dependentsOf(file: string): ReadonlySet<string>;
  /** Whether the installed package in this folder mentions the annotation's key. */
  packageAnnotates(folder: string): boolean;
}

const TEST_FILE = /\.(?:test|spec)\.\w+$/;
const TEST_FOLDER = /(?:^|[\\/])(?:__tests__|(?:\w+-)?tests?)[\\/]/;
const TOOL_WORDS = /input_?schema|(?:register|add)\w*Tool|\.tool\(/i;

export function openProject(inputs: readonly Input[], workspace: Workspace): Project {
  const files = new Set(inputs.map(({ file }) => file));
  const resolver = createResolver(files, workspace);
  const graph = scanImports(files, resolver, workspace);
  const relevant = relevantFiles(graph);
  const named = new Set(inputs.filter((input) => input.named).map(({ file }) => file));
  const isEntry = (file: string): boolean => {
    const text = graph.texts.get(file)!;
    if (MENTION.test(text)) return true;
    // Tests register the project's tools again and again, with mocks, and add none that clients see.
    if (TEST_FILE.test(file)) return false;
    if (named.has(file))
      return (
        relevant.has(file) || TOOL_WORDS.test(text) || (text.includes('zod') && /tool/i.test(text))
      );
    return relevant.has(file) && !TEST_FOLDER.test(relative(workspace.root, file));
  };
  return {
    ...resolver,
    workspace,
    inputs,
    entries: new Set([...files].filter(isEntry)),
    named,
    isRelevant: (file) => relevant.has(file),
    dependentsOf: memoize((file: string) => dependents(graph, file)),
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
