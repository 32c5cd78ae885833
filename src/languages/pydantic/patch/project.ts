import { join } from 'node:path';
import { memoize } from '../../../memo.js';
import type { EditScope, Workspace } from '../../language.js';
import type { Source } from '../../literal/tree.js';
import type { Interpreter } from '../evaluate/interpreter.js';
import type { UserFunction } from '../evaluate/values.js';
import { markerIn } from '../marker.js';
import type { FunctionDefinition, Span } from '../python/ast.js';
import type { Modules } from '../python/modules.js';
import type { Described } from '../tools/describe.js';
import { createHomeFinder, type Home } from './homes.js';
import type { ImporterAt } from './imports.js';
import { lacksPydantic } from './packaging.js';
import { createReferences, type References } from './references.js';
import { keyOf } from './syntax.js';
import { createUseFinder, type Uses } from './uses.js';

export interface Project {
  readonly machine: Interpreter;
  readonly workspace: Workspace;
  readonly modules: Modules;
  readonly references: References;
  /** For each file that a fix has asked an import for. */
  readonly importers: Map<string, ImporterAt>;
  /** Where whatever is written at `span` ends up, in the whole repository. */
  usesOf(span: Span): Uses;
  /** The handler of a tool that was read. */
  handlerAt(definition: FunctionDefinition): UserFunction;
  /** An import of Pydantic may not work in this file. */
  readonly lacksPydantic: (source: Source) => boolean;
  markerAt(file: string): ReturnType<typeof markerIn>;
  /** Where `file` gets the marker from, and whether it is there yet. */
  markerFor(
    file: string,
    scope: EditScope,
  ): Home & { readonly module: string; readonly found: boolean };
}

const MODULE_NAMES = ['inline_headers', 'mcp_inline_headers'] as const;

/** What the fixes of one reading share. Nothing is worked out until a fix asks for it. */
export function createProject(
  machine: Interpreter,
  workspace: Workspace,
  modules: Modules,
  files: ReadonlySet<string>,
  tools: readonly Described[],
): Project {
  // Only the imports at the top level are sure to have run.
  const homesOf = createHomeFinder(workspace, modules, files, (file) =>
    (machine.load(file)?.body ?? []).filter((each) => each.kind === 'import'),
  );
  let votes: Map<string, number> | undefined;

  const references = createReferences(machine, workspace, modules);
  let usesOf: Project['usesOf'] | undefined;
  let handlers: Map<string, UserFunction> | undefined;
  const markerAt = memoize((file: string) => markerIn(modules.peek(file)));
  const toolFiles = [...new Set(tools.map(({ span }) => span.source.file))];

  /** Every tool's file may come to need the marker, so it goes where most of them can import it. */
  function countVotes(): Map<string, number> {
    const counts = new Map<string, number>();
    for (const file of toolFiles) {
      const sure = homesOf(file).filter(({ prefix }) => prefix !== undefined);
      for (const folder of new Set(sure.map((home) => home.folder))) {
        counts.set(folder, (counts.get(folder) ?? 0) + 1);
      }
    }
    return counts;
  }

  return {
    machine,
    workspace,
    modules,
    references,
    importers: new Map(),
    usesOf: (span) => (usesOf ??= createUseFinder(references, tools))(span),
    handlerAt: (definition) => (handlers ??= handlersOf(tools)).get(keyOf(definition))!,
    lacksPydantic: memoize((source: Source) => lacksPydantic(workspace, source, toolFiles)),
    markerAt,
    markerFor(file, { forbids }) {
      const homes = homesOf(file);
      for (const home of homes) {
        for (const module of MODULE_NAMES) {
          const found = markerAt(join(home.folder, `${module}.py`));
          if (found && found !== 'edited') return { ...home, module, found: true };
        }
      }
      const counts = (votes ??= countVotes());
      const score = ({ folder, prefix }: Home): number => {
        if (forbids(join(folder, `${MODULE_NAMES[0]}.py`)) !== undefined) return -2;
        return prefix === undefined ? -1 : (counts.get(folder) ?? 0);
      };
      const best = homes.reduce((a, b) => (score(b) > score(a) ? b : a));
      const isFree = (name: string): boolean =>
        workspace.read(join(best.folder, `${name}.py`)) === undefined &&
        !modules.fileOf(join(best.folder, name));
      let module: string = MODULE_NAMES.find(isFree) ?? MODULE_NAMES[0];
      while (!isFree(module)) module += '_';
      return { ...best, module, found: false };
    },
  };
}

function handlersOf(tools: readonly Described[]): Map<string, UserFunction> {
  const handlers = tools.flatMap((tool) =>
    tool.kind === 'read' && tool.origin.kind === 'parameters' ? [tool.origin.handler] : [],
  );
  return new Map(handlers.map((handler) => [keyOf(handler.definition), handler]));
}
