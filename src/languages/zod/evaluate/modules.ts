import { InputError } from '../../language.js';
import { libraryExports } from '../builders/exports.js';
import { plainSpecifier } from '../project/resolve.js';
import { fileOf, parseFile, ts, type TS } from '../syntax.js';
import { defer } from './calls.js';
import { keysOf, recordOf } from './containers.js';
import { importName, link } from './link.js';
import { LIMITS, newRecord, type Machine, type Module, type Scope } from './machine.js';
import {
  always,
  force,
  isRecord,
  Namespace,
  never,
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
  machine.steps += source.text.length * LIMITS.stepsPerCharacter;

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
  return module;
}

function atTopLevel<T>(machine: Machine, work: () => T): T {
  const outer = { region: machine.region, sweep: machine.sweep, stack: machine.stack };
  Object.assign(machine, { region: machine.modules, sweep: undefined, stack: [] });
  const result = work();
  Object.assign(machine, outer);
  return result;
}

function run(machine: Machine, scope: Scope): void {
  const { file, source } = scope.module;
  const waiting: Scope[] = [];
  machine.running.push({ file, waiting });
  for (const statement of file.endsWith('.json') ? [] : source.statements) {
    // An import for its effects alone may be the one that attaches an annotation.
    if (ts.isImportDeclaration(statement) && !statement.importClause) {
      importNamespace(machine, statement.moduleSpecifier as TS.StringLiteral);
    }
    // Even a statement that throws or returns does not hide those after it.
    atTopLevel(machine, () => machine.execute([statement], scope));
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
  const { project } = machine;
  const from = plainSpecifier(node.text);
  const outside = (reason: string, isBlind: () => boolean): Unknown =>
    new Unknown({ node, reason, isBlind, kind: 'import', from });
  const target = project.resolve(node.text, fileOf(node));
  if (target.kind === 'missing')
    return outside(`comes from "${from}", which cannot be found`, always);
  if (target.kind === 'package') {
    return outside(`comes from the package "${from}"`, () =>
      project.packageAnnotates(target.folder),
    );
  }
  if (target.kind === 'platform') {
    // Node's modules read files and the network, which is where a schema can come from.
    const unknown = outside(
      `comes from "${from}"`,
      from.includes('modelcontextprotocol') ? never : always,
    );
    return libraryExports(machine, from, node, unknown);
  }

  const load = (): Value => {
    const module = loadModule(machine, target.file);
    if (module instanceof InputError)
      return outside(`comes from "${from}", which cannot be read`, always);
    const isCommonJs = module.exports.size === 0 && module.stars.length === 0;
    return isRequire && isCommonJs ? module.commonJs.exports : namespaceOf(machine, module);
  };
  const isUnrelated = !project.isRelevant(target.file) && !project.entries.has(target.file);
  return isUnrelated ? defer(machine, load) : load();
}

function namespaceOf(machine: Machine, module: Module): Namespace {
  return new Namespace(
    (name, node) => {
      const found = findExport(machine, module, name, node, new Set());
      if (found) return found();
      return name === 'default' ? module.commonJs.exports : unreadable(node, [], 'is not exported');
    },
    () => [...new Set(exportNames(machine, module, new Set()))],
  );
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
    ...starModules(machine, module, always).flatMap((inner) => exportNames(machine, inner, seen)),
  ];
}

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
  if (isRecord(assigned) && name in assigned) return () => assigned[name];

  // An index file can pass on hundreds of modules, of which the text tells the few to parse.
  const mayExport = (file: string): boolean => {
    const text = machine.project.workspace.peek(file);
    return text.includes(name) || /export\s*\*/.test(text);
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
