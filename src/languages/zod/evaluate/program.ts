import { InputError } from '../../language.js';
import type { Project } from '../project/project.js';
import { call } from './calls.js';
import { evaluate } from './expressions.js';
import { newBudget } from './limits.js';
import type { Machine, Module } from './machine.js';
import { member } from './members.js';
import { runMissed } from './missed.js';
import { importNamespace, isImportedBy, loadModule } from './modules.js';
import type { Observer } from './observer.js';
import { newProber } from './probes.js';
import { execute } from './statements.js';
import { Closure, isRecord } from './values.js';

/**
 * Evaluates files as far as their text allows: their top levels, then the functions that nothing was
 * seen to call, then the code that even this has passed over.
 */
export function evaluateFiles(machine: Machine, files: ReadonlySet<string>): void {
  const modules = [...files]
    .map((file) => loadModule(machine, file))
    .flatMap((module) => (module instanceof InputError ? [] : module));
  for (const module of modules) handOverDefault(machine, module, files);
  const probeAll = newProber(machine);
  do probeAll(files);
  while (modules.filter((module) => runMissed(machine, module)).length > 0);
}

/**
 * A host calls what a module that nothing imports gives as its default, even if a package wrote it.
 *
 *     export { default } from 'a-server'; // { fetch(request) { … } }
 */
function handOverDefault(machine: Machine, module: Module, files: ReadonlySet<string>): void {
  const read = module.exports.get('default');
  if (!read || isImportedBy(machine.project, module.file, files)) return;
  const value = read();
  for (const one of isRecord(value) ? Object.values(value) : [value]) {
    if (one instanceof Closure && machine.project.isInstalled(one.scope.module.file))
      one.isHandedOver = true;
  }
}

export function createMachine(project: Project, observe: (machine: Machine) => Observer): Machine {
  let observer: Observer | undefined;
  const machine: Machine = {
    project,
    get observer() {
      return (observer ??= observe(machine));
    },
    modules: new Map(),
    unprobed: new Set(),
    probes: new Map(),
    visited: new Set(),
    scopes: new Map(),
    stringified: new Map(),
    parsed: new Map(),
    sometimes: new Set(),
    idle: new Map(),
    costly: new Set(),
    searched: new WeakSet(),
    searches: [],
    stack: [],
    running: [],
    region: {},
    probe: undefined,
    budget: newBudget(),
    evaluate: (node, scope) => evaluate(machine, node, scope),
    execute: (statements, scope) => execute(machine, statements, scope),
    call: (callee, site) => call(machine, callee, site),
    importModule: (specifier, isRequire) => importNamespace(machine, specifier, isRequire),
    member: (value, key, node) => member(machine, value, key, node),
  };
  return machine;
}
