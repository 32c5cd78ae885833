import { InputError } from '../../language.js';
import type { Project } from '../project/project.js';
import { call } from './calls.js';
import { evaluate } from './expressions.js';
import { newBudget } from './limits.js';
import type { Machine } from './machine.js';
import { member } from './members.js';
import { runMissed } from './missed.js';
import { importNamespace, loadModule } from './modules.js';
import type { Observer } from './observer.js';
import { newProber } from './probes.js';
import { execute } from './statements.js';

/**
 * Evaluates files as far as their text allows: their top levels, then the functions that nothing was
 * seen to call, then the code that even this has passed over.
 */
export function evaluateFiles(machine: Machine, files: ReadonlySet<string>): void {
  const modules = [...files]
    .map((file) => loadModule(machine, file))
    .flatMap((module) => (module instanceof InputError ? [] : module));
  const probeAll = newProber(machine);
  do probeAll(files);
  while (modules.filter((module) => runMissed(machine, module)).length > 0);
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
