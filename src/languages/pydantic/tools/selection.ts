import { closure } from '../../../collections.js';
import type { Input } from '../../language.js';
import type { Modules } from '../python/modules.js';
import type { Survey } from '../survey.js';
import type { Reach } from './reach.js';

/** What one reading is asked for. */
export interface Request {
  readonly inputs: readonly Input[];
  /** Files of the project that are only read for the tools that use a named file's annotations. */
  readonly context: readonly string[];
  readonly every: boolean;
}

/** A decorator, a call or a subclass at the top of a module may put a tool into a registry. */
const HAS_EFFECTS = /^@(?!dataclass|pytest|overload)|^[a-z_][\w.]*\(|^class \w+\(\w*Tool\w*[[)]/m;
const STARTS = /__main__|MCP(Server)?\(/;

/** The files whose tools are read whether or not an annotation reaches them. */
export function wantedFiles(
  { inputs, every }: Request,
  survey: Survey,
  modules: Modules,
): string[] {
  if (!every) return inputs.flatMap(({ file, named }) => (named ? file : []));
  const registering = inputs
    .map(({ file }) => file)
    .filter((file) => survey.registers(file) && !survey.isTest(file));
  const imported = closure(registering, (file) => survey.importsOf(file));
  const isNear = (file: string): boolean =>
    imported.has(file) ||
    survey.importsOf(file).some((other) => survey.registers(other) || survey.importsMcp(other));
  return inputs.flatMap(({ file, named }) =>
    named ||
    (!survey.isTest(file) &&
      (survey.registers(file) || (HAS_EFFECTS.test(modules.peek(file)) && isNear(file))))
      ? file
      : [],
  );
}

/**
 * The files that are run for their own sake, entry points first, so that imports run the rest in
 * Python's order. The packages on the way to them are among them.
 */
export function filesToRun(
  own: ReadonlySet<string>,
  wanted: readonly string[],
  reach: Reach,
  survey: Survey,
  modules: Modules,
): Set<string> {
  const bearing = [...reach.files].filter((file) => own.has(file) || survey.registers(file));
  const files = closure([...bearing, ...wanted], (file) =>
    survey.importersOf(file).filter((importer) => importer.endsWith('__init__.py')),
  );
  const rank = (file: string): number => {
    if (!own.has(file)) return 3;
    if (!survey.importersOf(file).some((importer) => files.has(importer) && importer !== file))
      return 0;
    return STARTS.test(modules.peek(file)) ? 1 : 2;
  };
  const ranks = new Map([...files].sort().map((file) => [file, rank(file)]));
  return new Set([...ranks.keys()].sort((a, b) => ranks.get(a)! - ranks.get(b)!));
}
