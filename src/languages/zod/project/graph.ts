import { append, closure } from '../../../collections.js';
import { memoize } from '../../../memo.js';
import type { Workspace } from '../../language.js';
import { importsIn, type Import } from './imports.js';
import { isSource, type Resolver, type Target } from './resolve.js';

export interface Edge extends Import {
  readonly importer: string;
}

/** Who imports whom, by the text alone. */
export interface ImportGraph {
  readonly files: ReadonlySet<string>;
  readonly textOf: (file: string) => string;
  /** The imports that a file has. */
  readonly importsIn: (file: string) => readonly Edge[];
  readonly targetOf: (edge: Edge) => Target;
  /** Notes that an import leads to a file, and takes that in. */
  readonly connect: (edge: Edge, file: string) => void;
  /** The imports that lead to a file. */
  readonly importsOf: (file: string) => readonly Edge[];
}

/** The given files, and all the project's own that they lead to. */
export function scanImports(
  inputs: Iterable<string>,
  { resolve }: Resolver,
  workspace: Workspace,
): ImportGraph {
  const files = new Set(inputs);
  const textOf = memoize((file: string) => workspace.peek(file));
  const incoming = new Map<string, Edge[]>();
  const graph: ImportGraph = {
    files,
    textOf,
    importsIn: memoize((importer: string) => {
      if (!isSource(importer)) return [];
      const text = textOf(importer);
      const imports = workspace.cached('imports', importer, text, () => importsIn(text));
      return imports.map(({ specifier, loader, offset, end }) => ({
        specifier,
        loader,
        offset,
        end,
        importer,
      }));
    }),
    targetOf: memoize((edge: Edge) => resolve(edge.specifier, edge.importer, edge.loader)),
    connect(edge, file) {
      files.add(file);
      append(incoming, file, edge);
    },
    importsOf: (file) => incoming.get(file) ?? [],
  };

  for (const file of files) {
    for (const edge of graph.importsIn(file)) {
      const target = graph.targetOf(edge);
      if (target.kind === 'source') graph.connect(edge, target.file);
    }
  }
  return graph;
}

/** The files, and all that import them however indirectly. */
export function dependents(graph: ImportGraph, start: Iterable<string>): Set<string> {
  return closure(start, (file) => graph.importsOf(file).map(({ importer }) => importer));
}

/** The files, and all the project's own that they import however indirectly. */
export function dependencies(graph: ImportGraph, start: Iterable<string>): Set<string> {
  return closure(start, (file) =>
    graph
      .importsIn(file)
      .map(graph.targetOf)
      .flatMap((target) => (target.kind === 'source' ? target.file : [])),
  );
}
