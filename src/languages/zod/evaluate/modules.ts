import { closure } from '../../../collections.js';
import { InputError } from '../../language.js';
import type { Project } from '../project/project.js';
import { plainSpecifier } from '../project/resolve.js';
import { fileOf, parseFile, ts, type TS } from '../syntax.js';
import { keysOf, partOf, recordOf } from './containers.js';
import { importName, link } from './link.js';
import { bounded, LIMITS } from './limits.js';
import {
  newRecord,
  outdateSearches,
  within,
  type Machine,
  type Module,
  type Scope,
} from './machine.js';
import { referencedBy } from './reach.js';
import {
  containerOf,
  Deferred,
  force,
  isRecord,
  Namespace,
  Native,
  Unknown,
  unreadable,
  type Value,
} from './values.js';

/** Evaluates a file once. One that cannot be read stays an error, for the run to report. */
export function loadModule(machine: Machine, file: string): Module | InputError {
  const loaded = machine.modules.get(file);
  if (loaded) return loaded;
  const source = parseFile(file, machine.project.workspace);
  if (source instanceof InputError) {
    machine.modules.set(file, source);
    return source;
  }
  machine.budget.total += source.text.length * LIMITS.stepsPerCharacter;

  // Declaring names takes few steps, and must not be left half done.
  const { budget } = machine;
  const left = budget.deadline - budget.spent;
  budget.deadline = Infinity;
  const commonJs = atTopLevel(machine, () =>
    recordOf(machine, source, [['exports', newRecord(machine, source)]]),
  );
  const module: Module = { file, source, exports: new Map(), stars: [], commonJs };
  machine.modules.set(file, module);
  const scope = atTopLevel(machine, () => link(machine, module));

  // In an import cycle, a module would find the importer's names without values. So it only gives
  // the names that are asked for, and runs as a whole when the importer is done.
  const importer = machine.running.find((one) => machine.project.dependentsOf(one.file).has(file));
  if (importer) importer.waiting.push(scope);
  else run(machine, scope);
  // What was put off in it is now at hand.
  if (machine.observer.seeks(source)) outdateSearches(machine);
  budget.deadline = budget.spent + left;
  return module;
}

function atTopLevel<T>(machine: Machine, work: () => T): T {
  return within(machine, { region: machine.modules, probe: undefined, stack: [] }, work);
}

function run(machine: Machine, scope: Scope): void {
  const { file, source } = scope.module;
  const waiting: Scope[] = [];
  machine.running.push({ file, waiting });
  for (const statement of file.endsWith('.json') ? [] : source.statements) {
    // An import for its effects alone may attach an annotation, or fill a registry.
    if (ts.isImportDeclaration(statement) && !statement.importClause) {
      const imported = importNamespace(machine, statement.moduleSpecifier as TS.StringLiteral);
      if (imported instanceof Deferred && machine.observer.needsEffects(imported.file))
        force(imported);
    }
    // Even a statement that throws or returns does not hide those after it.
    atTopLevel(machine, () =>
      bounded(
        machine,
        statement,
        () => machine.execute([statement], scope),
        () => referencedBy(machine, statement, scope),
      ),
    );
  }
  machine.running.pop();
  for (const other of waiting) run(machine, other);
}

/** What `import * as x` gives, or with `isRequire` what `require` does. */
export function importNamespace(
  machine: Machine,
  node: TS.StringLiteralLike,
  isRequire = false,
): Value {
  const { project, observer } = machine;
  const from = plainSpecifier(node.text);
  const target = project.resolve(node.text, fileOf(node), isRequire ? 'require' : 'import');
  const outside = (reason: string, isBlind: boolean): Unknown =>
    new Unknown({ node, reason, isBlind, kind: 'import', from, target });
  if (target.kind === 'missing')
    return outside(`comes from "${from}", which cannot be found`, true);
  if (/^(?:node:)?module$/.test(from))
    return nodeModule(machine, outside(`comes from "${from}"`, true));
  if (target.kind === 'platform')
    return observer.library(from, node, outside(`comes from "${from}"`, true));

  const load = (file: string): Value => {
    const module = loadModule(machine, file);
    if (module instanceof InputError)
      return outside(`comes from "${from}", which cannot be read`, true);
    const isCommonJs = module.exports.size === 0 && module.stars.length === 0;
    return isRequire && isCommonJs ? module.commonJs.exports : namespaceOf(machine, module);
  };
  const putOff = (file: string): Deferred =>
    new Deferred(
      file,
      () => load(file),
      () => machine.modules.has(file),
    );
  if (target.kind === 'source')
    return isWanted(machine, target.file) ? load(target.file) : putOff(target.file);
  const behind = target.file === undefined ? undefined : putOff(target.file);
  if (behind && observer.adopts(target)) return behind;
  return Object.assign(outside(`comes from the package "${from}"`, false), { behind });
}

/** `createRequire(import.meta.url)` gives a `require` under any name. */
function nodeModule(machine: Machine, outside: Unknown): Namespace {
  const require = new Native(({ node, argNodes: [specifier] = [] }) =>
    specifier && ts.isStringLiteralLike(specifier)
      ? importNamespace(machine, specifier, true)
      : unreadable(node),
  );
  const self: Namespace = new Namespace((name) => {
    if (name === 'createRequire') return new Native(() => require);
    return name === 'default' ? self : partOf(outside, name);
  });
  return self;
}

function isWanted({ project }: Machine, file: string): boolean {
  return project.isRelevant(file) || project.entries.has(file);
}

export function isImportedBy(project: Project, file: string, files: ReadonlySet<string>): boolean {
  return [...project.dependentsOf(file)].some((other) => other !== file && files.has(other));
}

/** The values of a module's own top-level names. */
export function keptBy(machine: Machine, { source }: Module): Value[] {
  const bindings = [...machine.scopes.get(source)!.names.values()];
  return bindings.filter(({ isImport }) => !isImport).map(({ value }) => value);
}

/** The values that a module exports, but for those that it passes on from files which are put off. */
export function exportsOf(machine: Machine, module: Module): Value[] {
  const isAtHand = (file: string): boolean => isWanted(machine, file) || machine.modules.has(file);
  const modules = closure([module], (one) => starModules(machine, one, isAtHand));
  return [...modules].flatMap(({ exports, commonJs }) => [
    ...[...exports.values()].map((read) => read()),
    commonJs.exports,
  ]);
}

function namespaceOf(machine: Machine, module: Module): Namespace {
  return (module.namespace ??= new Namespace(
    (name, node) => {
      const found = findExport(machine, module, name, node, new Set());
      if (found) return found();
      // A promise of the module, from `import()`.
      if (name === 'then') return undefined;
      return name === 'default' ? module.commonJs.exports : unreadable(node, [], 'is not exported');
    },
    () => [...new Set(exportNames(machine, module, new Set()))],
    () => exportsOf(machine, module),
    true,
  ));
}

function starModules(
  machine: Machine,
  module: Module,
  wanted: (file: string) => boolean,
): Module[] {
  return module.stars.flatMap((star) => {
    const target = machine.project.resolve(star.text, module.file);
    const loaded =
      target.kind === 'source' && wanted(target.file) && loadModule(machine, target.file);
    return loaded && !(loaded instanceof InputError) ? [loaded] : [];
  });
}

function exportNames(machine: Machine, module: Module, seen: Set<Module>): string[] {
  if (seen.has(module)) return [];
  seen.add(module);
  return [
    ...module.exports.keys(),
    ...(keysOf(module.commonJs.exports) ?? []),
    ...starModules(machine, module, () => true).flatMap((inner) =>
      exportNames(machine, inner, seen),
    ),
  ];
}

const EXPORT_WORDS = /[\p{ID_Continue}$]+|\*(?<=export\s*\*)/gu;

function findExport(
  machine: Machine,
  module: Module,
  name: string,
  node: TS.Node,
  seen: Set<Module>,
): (() => Value) | undefined {
  if (seen.has(module)) return undefined;
  seen.add(module);
  const own = module.exports.get(name);
  if (own || name === 'default') return own;
  const assigned = force(module.commonJs.exports);
  if (isRecord(assigned) && name in assigned) return () => machine.member(assigned, name, node);
  // As after `module.exports = require('./other')`, or a `__exportStar` that could not be followed.
  if (
    module.exports.size + module.stars.length === 0 &&
    (!isRecord(assigned) || containerOf(assigned)!.gaps.length > 0)
  )
    return () => machine.member(assigned, name, node);

  // An index file can pass on hundreds of modules, of which the text tells the few to parse.
  const mayExport = (file: string): boolean => {
    const { workspace } = machine.project;
    const text = workspace.peek(file);
    const words = workspace.cached('words', file, text, () => new Set(text.match(EXPORT_WORDS)));
    return words.has(name) || words.has('*');
  };
  for (const inner of starModules(machine, module, mayExport)) {
    const found = findExport(machine, inner, name, node, seen);
    if (found) return found;
  }
  const foreign = module.stars.filter(
    (star) => machine.project.resolve(star.text, module.file).kind !== 'source',
  );
  const star = foreign.find(({ text }) => /^zod\b/.test(text) && name === 'z') ?? foreign[0];
  return star && seen.size === 1 ? () => importName(machine, star, name, node) : undefined;
}

export function exportOf(machine: Machine, module: Module, name: string): Value {
  return namespaceOf(machine, module).get(name, module.source);
}
