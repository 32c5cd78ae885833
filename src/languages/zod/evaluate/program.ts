import { InputError } from '../../language.js';
import type { Project } from '../project/project.js';
import { descendants, ts, type TS } from '../syntax.js';
import { bind, hoist } from './bindings.js';
import { call, invoke, parameter, parametersOf } from './calls.js';
import { constructorOf, instantiate } from './classes.js';
import { evaluate } from './expressions.js';
import { LIMITS, newScope, type Machine, type Scope, type Sweep } from './machine.js';
import { member } from './members.js';
import { importNamespace, loadModule } from './modules.js';
import { execute } from './statements.js';
import type { Closure } from './values.js';

export interface Evaluation {
  readonly machine: Machine;
  readonly errors: InputError[];
}

/**
 * Evaluates the entries as far as their text allows: their top levels, then the functions that
 * nothing was seen to call, then each piece of `isWanted` syntax that even this did not reach.
 */
export function evaluateProgram(
  project: Project,
  isWanted: (node: TS.Node) => boolean,
): Evaluation {
  const evaluation: Evaluation = { machine: createMachine(project), errors: [] };
  const { machine } = evaluation;
  for (const file of project.entries) guard(evaluation, file, () => loadModule(machine, file));
  sweepFunctions(evaluation);

  for (const file of project.entries) {
    const module = machine.modules.get(file);
    if (!module || module instanceof InputError) continue;
    const missed = [...descendants(module.source)].filter(isWanted).sort((a, b) => a.pos - b.pos);
    for (const node of missed) {
      if (machine.trace.visited.has(node)) continue;
      guard(evaluation, file, () => evaluate(machine, node, scopeAround(machine, node.parent)));
    }
  }
  return evaluation;
}

/** Runs one part of the work. If it passes a limit, that is its file's error and the rest goes on. */
export function guard<T>(
  { machine, errors }: Evaluation,
  file: string,
  run: () => T,
): T | undefined {
  if (errors.some((error) => error.file === file)) return undefined;
  Object.assign(machine, { region: {}, sweep: undefined, stack: [], running: [] });
  try {
    return run();
  } catch (error) {
    if (error instanceof InputError) errors.push(error);
    else if (error instanceof RangeError)
      errors.push(new InputError('It is nested too deeply to be evaluated.', file));
    else throw error;
    // The other files get a little more, and less with each failure, so that the total stays bounded.
    machine.steps = Math.max(machine.steps, machine.spent + LIMITS.steps / 4 / errors.length ** 2);
    return undefined;
  }
}

/** Whether what a sweep found still counts: a call with real arguments has not replaced it. */
export function isCurrent(machine: Machine, sweep: Sweep | undefined): boolean {
  return !sweep || (!machine.trace.called.has(sweep.node) && isCurrent(machine, sweep.outer));
}

function sweepFunctions(evaluation: Evaluation): void {
  const { machine } = evaluation;
  const { closures, called } = machine.trace;
  const swept = new Map<TS.Node, Sweep>();
  // Callers tend to come after what they call, so the latest function goes first.
  for (let closure = closures.pop(); closure; closure = closures.pop()) {
    const { node, sweep: outer } = closure;
    const { file } = closure.scope.module;
    const isSwept = swept.has(node) && isCurrent(machine, swept.get(node));
    if (
      called.has(node) ||
      isSwept ||
      !machine.project.entries.has(file) ||
      !isCurrent(machine, outer)
    )
      continue;
    const current = closure;
    swept.set(node, { node, outer });
    guard(evaluation, file, () => {
      machine.sweep = swept.get(node);
      callBlindly(machine, current);
    });
  }
}

function callBlindly(machine: Machine, closure: Closure): void {
  const { node } = closure;
  const signature = ts.isClassLike(node) ? constructorOf(closure) : node;
  const args = signature
    ? parametersOf(signature).map(({ name }) => parameter(name))
    : Array.from({ length: INHERITED_PARAMETERS }, () => parameter(node));
  if (ts.isClassLike(node)) instantiate(machine, closure, { node, args });
  else invoke(machine, closure, { node, args });
}

/** A class with no constructor of its own passes on whatever its base takes. */
const INHERITED_PARAMETERS = 8;

function scopeAround(machine: Machine, node: TS.Node): Scope {
  const known = machine.trace.scopes.get(node);
  if (known) return known;
  const outer = scopeAround(machine, node.parent);
  const scope = newScope(machine, node, outer);
  if (ts.isBlock(node) || ts.isCaseOrDefaultClause(node)) hoist(machine, node.statements, scope);
  if (ts.isFunctionLike(node)) {
    for (const { name } of node.parameters) bind(machine, name, parameter(name), scope);
  }
  if (
    (ts.isForOfStatement(node) || ts.isForInStatement(node)) &&
    ts.isVariableDeclarationList(node.initializer)
  ) {
    for (const { name } of node.initializer.declarations)
      bind(machine, name, parameter(name), scope);
  }
  return scope;
}

function createMachine(project: Project): Machine {
  const machine: Machine = {
    project,
    modules: new Map(),
    trace: {
      records: [],
      schemas: [],
      outsideCalls: new Map(),
      converted: [],
      closures: [],
      parsed: new Map(),
      unwrapped: new Set(),
      called: new Set(),
      idle: new Map(),
      sightings: 0,
      visited: new Set(),
      scopes: new Map(),
      labels: new Map(),
      stringified: new Map(),
    },
    stack: [],
    running: [],
    region: {},
    sweep: undefined,
    spent: 0,
    steps: LIMITS.steps,
    iterations: LIMITS.iterations,
    recursiveCalls: LIMITS.recursiveCalls,
    evaluate: (node, scope) => evaluate(machine, node, scope),
    execute: (statements, scope) => execute(machine, statements, scope),
    call: (callee, site) => call(machine, callee, site),
    importModule: (specifier, isRequire) => importNamespace(machine, specifier, isRequire),
    member: (value, key, node) => member(machine, value, key, node),
  };
  return machine;
}
