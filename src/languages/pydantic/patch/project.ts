import { join } from 'node:path';
import type { Workspace } from '../../language.js';
import type { Interpreter } from '../evaluate/interpreter.js';
import { isMarkerFile } from '../marker.js';
import type { Modules } from '../python/modules.js';
import { createHomeFinder, type Home } from './homes.js';

export interface Project {
  readonly machine: Interpreter;
  readonly workspace: Workspace;
  readonly modules: Modules;
  /** Where `file` gets the marker from. */
  markerFor(file: string): Home & { readonly module: string; readonly exists: boolean };
}

const MODULE_NAMES = ['inline_headers', 'mcp_inline_headers'] as const;

/** `toolFiles` may all come to need the marker, so it goes where most of them can import it. */
export function createProject(
  machine: Interpreter,
  workspace: Workspace,
  modules: Modules,
  files: ReadonlySet<string>,
  toolFiles: ReadonlySet<string>,
): Project {
  // Only the imports at the top level are sure to have run.
  const homesOf = createHomeFinder(workspace, modules, files, (file) =>
    (machine.load(file)?.body ?? []).filter((each) => each.kind === 'import'),
  );
  let votes: Map<string, number> | undefined;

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
    markerFor(file) {
      const homes = homesOf(file);
      for (const home of homes) {
        const textOf = (name: string): string => modules.peek(join(home.folder, `${name}.py`));
        const module = MODULE_NAMES.find((name) => isMarkerFile(textOf(name)));
        if (module) return { ...home, module, exists: true };
      }
      const counts = (votes ??= countVotes());
      const score = ({ folder, prefix }: Home): number =>
        prefix === undefined ? -1 : (counts.get(folder) ?? 0);
      const best = homes.reduce((a, b) => (score(b) > score(a) ? b : a));
      const isFree = (name: string): boolean =>
        workspace.read(join(best.folder, `${name}.py`)) === undefined &&
        !modules.fileOf(join(best.folder, name));
      let module: string = MODULE_NAMES.find(isFree) ?? MODULE_NAMES[0];
      while (!isFree(module)) module += '_';
      return { ...best, module, exists: false };
    },
  };
}
